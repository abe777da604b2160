//go:build !nokeyless

package signing

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/claimpin/claimpin/internal/dev/sigstoretest"
)

const email = "ci@example.com"

func token(context.Context) (string, error) { return sigstoretest.Token(email), nil }

func start(t *testing.T) *sigstoretest.Instance {
	t.Helper()
	s, err := sigstoretest.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func trustRoot(t *testing.T, s *sigstoretest.Instance, listing sigstoretest.Listing) string {
	t.Helper()
	root, err := s.TrustRoot(listing)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func sealKeyless(t *testing.T, options KeylessOptions) *Envelope {
	t.Helper()
	options.Token = token
	signer, trusted, err := NewKeyless(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if want := (Trusted{Identity: email, Issuer: sigstoretest.Issuer}); trusted != want || signer.ID() != email {
		t.Fatalf("signs as %+v", trusted)
	}
	return stored(t, seal(t, signer))
}

func TestAKeylessSignatureNeedsEveryProofThatTheTrustRootAllows(t *testing.T) {
	s := start(t)
	for name, test := range map[string]struct {
		options KeylessOptions
		logged  bool
	}{
		"timestamp":          {KeylessOptions{FulcioURL: s.URL, TimestampURL: s.TimestampURL}, false},
		"rekor 1":            {KeylessOptions{FulcioURL: s.URL + "/", RekorURL: s.URL + "/"}, true},
		"rekor 2, timestamp": {KeylessOptions{FulcioURL: s.URL, RekorURL: s.URL, RekorVersion: 2, TimestampURL: s.TimestampURL}, true},
	} {
		e := sealKeyless(t, test.options)
		for listing, want := range map[sigstoretest.Listing]bool{
			{}:                                  test.options.TimestampURL != "",
			{Rekor: true}:                       test.logged,
			{Rekor: true, CertificateLog: true}: false,
		} {
			if got := accepts(t, e, Trusted{Identity: email, Issuer: sigstoretest.Issuer, TrustRoot: trustRoot(t, s, listing)}); got != want {
				t.Errorf("%s under %+v: accepted is %v", name, listing, got)
			}
		}
	}
}

func TestAKeylessSignatureCountsOnlyForItsIdentityAndContent(t *testing.T) {
	s := start(t)
	e := sealKeyless(t, KeylessOptions{FulcioURL: s.URL, RekorURL: s.URL})
	root, issuer := trustRoot(t, s, sigstoretest.Listing{Rekor: true}), sigstoretest.Issuer
	for identity, want := range map[string]bool{
		email: true, "*@example.com": true, "i@example.com": false, "ci@example.co": false, "c.@example.com": false, "*@other.example": false,
	} {
		if got := accepts(t, e, Trusted{Identity: identity, Issuer: issuer, TrustRoot: "\ufeff" + root}); got != want {
			t.Errorf("identity %s: accepted is %v", identity, got)
		}
	}
	if accepts(t, e, Trusted{Identity: email, Issuer: issuer + "/other", TrustRoot: root}) {
		t.Error("accepted under another issuer")
	}
	if accepts(t, e, Trusted{Identity: email, Issuer: issuer, TrustRoot: trustRoot(t, start(t), sigstoretest.Listing{Rekor: true})}) {
		t.Error("accepted under another instance's root")
	}
	if ids, err := e.Verify(); err != nil || slices.Contains(ids, email) {
		t.Errorf("without a policy it must be intact and nameless: %v, %v", ids, err)
	}
	listed := Trusted{Identity: email, Issuer: issuer, TrustRoot: root}
	borrowed := seal(t, generate(t, ECDSA))
	borrowed.Signatures[0].VerificationMaterial = e.Signatures[0].VerificationMaterial
	if accepts(t, borrowed, listed) {
		t.Error("accepted another key's signature under this certificate")
	}
	if e.Payload = append(e.Payload, ' '); accepts(t, e, listed) {
		t.Error("accepted an altered payload")
	}
}

func TestASignatureMadeAfterItsCertificateExpiredIsRefused(t *testing.T) {
	s := start(t)
	s.CertificateAge = 11 * time.Minute
	e := sealKeyless(t, KeylessOptions{FulcioURL: s.URL, TimestampURL: s.TimestampURL})
	if accepts(t, e, Trusted{Identity: email, Issuer: sigstoretest.Issuer, TrustRoot: trustRoot(t, s, sigstoretest.Listing{})}) {
		t.Error("accepted")
	}
}

func TestOneCertificateServesUntilItNearsItsEnd(t *testing.T) {
	for age, want := range map[time.Duration]int32{time.Minute: 1, 9*time.Minute + time.Second: 3} {
		s := start(t)
		s.CertificateAge = age
		signer, _, err := NewKeyless(t.Context(), KeylessOptions{Token: token, FulcioURL: s.URL, TimestampURL: s.TimestampURL})
		if err != nil {
			t.Fatal(err)
		}
		seal(t, signer)
		seal(t, signer)
		if got := s.Issued.Load(); got != want {
			t.Errorf("age %v: %d certificates, want %d", age, got, want)
		}
	}
}

func TestKeylessSettingsThatCannotWorkAreNamed(t *testing.T) {
	s := start(t)
	badToken := func(context.Context) (string, error) { return "nonsense", nil }
	for want, options := range map[string]KeylessOptions{
		"identity token":     {FulcioURL: s.URL, RekorURL: s.URL},
		"URL of a Fulcio":    {Token: token, RekorURL: s.URL},
		"nothing would show": {Token: token, FulcioURL: s.URL, RekorURL: s.URL, RekorVersion: 2},
		"no Rekor version 3": {Token: token, FulcioURL: s.URL, RekorURL: s.URL, RekorVersion: 3},
		"returned 404":       {Token: token, FulcioURL: s.URL + "/elsewhere", RekorURL: s.URL},
		"subject from":       {Token: badToken, FulcioURL: s.URL, RekorURL: s.URL},
	} {
		_, _, err := NewKeyless(t.Context(), options)
		wantError(t, err, want)
	}
	wantError(t, checkServiceURL("http://fulcio.example"), "must use https")
	wantError(t, checkServiceURL("fulcio.example"), "not a URL")
	root := trustRoot(t, s, sigstoretest.Listing{})
	for want, signer := range map[string]Trusted{
		"both an identity and an issuer": {Identity: email, TrustRoot: root},
		"matches everyone":               {Identity: "*", Issuer: "i", TrustRoot: root},
		"needs a trust root":             {Identity: email, Issuer: "i"},
		"read the trust root":            {Identity: email, Issuer: "i", TrustRoot: "trusted_root.json"},
	} {
		_, err := NewPolicy([]Trusted{signer})
		wantError(t, err, want)
	}
}

func TestOneServerErrorOfEachServiceDoesNotAbortSigning(t *testing.T) {
	for _, version := range []uint32{1, 2} {
		t.Run(fmt.Sprint("Rekor ", version), func(t *testing.T) {
			t.Parallel()
			s := start(t)
			var failed sync.Map
			flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, before := failed.LoadOrStore(r.URL.Path, true); before {
					s.Config.Handler.ServeHTTP(w, r)
					return
				}
				http.Error(w, "try later", http.StatusServiceUnavailable)
			}))
			defer flaky.Close()
			envelope := sealKeyless(t, KeylessOptions{FulcioURL: flaky.URL, RekorURL: flaky.URL, RekorVersion: version, TimestampURL: flaky.URL + "/timestamp"})
			root := trustRoot(t, s, sigstoretest.Listing{Rekor: true})
			if !accepts(t, envelope, Trusted{Identity: email, Issuer: sigstoretest.Issuer, TrustRoot: root}) {
				t.Error("the signature is not accepted")
			}
		})
	}
}
