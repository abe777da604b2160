//go:build !nokeyless

package signing

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/verify"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/textfile"
)

const bundleMediaType = "application/vnd.dev.sigstore.bundle.v0.3+json"

// identityRule accepts a keyless signature that carries every proof which the
// trust root makes possible: a trusted time always, a log entry if it lists a
// transparency log, and a logged certificate if it lists a certificate log.
func identityRule(t Trusted) (rule, error) {
	identity, err := certificateIdentity(t)
	if err != nil {
		return rule{}, err
	}
	material, err := parseTrustRoot(t.TrustRoot)
	if err != nil {
		return rule{}, err
	}
	demands := []verify.VerifierOption{verify.WithObserverTimestamps(1)}
	if len(material.RekorLogs()) > 0 {
		demands = append(demands, verify.WithTransparencyLog(1))
	}
	if len(material.CTLogs()) > 0 {
		demands = append(demands, verify.WithSignedCertificateTimestamps(1))
	}
	verifier, err := verify.NewVerifier(material, demands...)
	if err != nil {
		return rule{}, err
	}
	return rule{t.Identity, func(e *Envelope, sig Signature) bool {
		if len(sig.VerificationMaterial) == 0 {
			return false
		}
		entity, err := sigstoreBundle(e, sig)
		if err != nil {
			return false
		}
		// The statement's subject is for the caller to compare with the work tree.
		_, err = verifier.Verify(entity, verify.NewPolicy(verify.WithoutArtifactUnsafe(), verify.WithCertificateIdentity(identity)))
		return err == nil
	}}, nil
}

func certificateIdentity(t Trusted) (verify.CertificateIdentity, error) {
	switch {
	case t.Identity == "" || t.Issuer == "":
		return verify.CertificateIdentity{}, errors.New("a keyless signer needs both an identity and an issuer")
	case strings.Trim(t.Identity, "*") == "":
		return verify.CertificateIdentity{}, hint.Wrap(errors.New("this identity matches everyone who has an account with the issuer"),
			"name the workflow or the e-mail domain")
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Identity), `\*`, ".*") + "$"
	return verify.NewShortCertificateIdentity(t.Issuer, "", "", pattern)
}

func parseTrustRoot(content string) (*root.TrustedRoot, error) {
	const way = "give the trusted_root.json of the Sigstore instance that issues the certificates"
	if content == "" {
		return nil, hint.Wrap(errors.New("a keyless signer needs a trust root"), way)
	}
	text, err := textfile.Decode([]byte(content))
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("read the trust root: %w", err), way)
	}
	material, err := root.NewTrustedRootFromJSON([]byte(text))
	switch {
	case err != nil:
		return nil, hint.Wrap(fmt.Errorf("read the trust root: %w", err), way)
	case len(material.FulcioCertificateAuthorities()) == 0:
		return nil, hint.Wrap(errors.New("the trust root lists no certificate authority"), way)
	case len(material.RekorLogs())+len(material.TimestampingAuthorities()) == 0:
		return nil, hint.Wrap(errors.New("the trust root lists neither a transparency log nor a timestamp authority"), way)
	}
	return material, nil
}

// sigstoreBundle puts one signature in the standard form, which allows no second.
func sigstoreBundle(e *Envelope, sig Signature) (*bundle.Bundle, error) {
	data, err := json.Marshal(struct {
		MediaType string          `json:"mediaType"`
		Material  json.RawMessage `json:"verificationMaterial"`
		Envelope  Envelope        `json:"dsseEnvelope"`
	}{bundleMediaType, sig.VerificationMaterial, Envelope{e.PayloadType, e.Payload, []Signature{{Sig: sig.Sig}}}})
	if err != nil {
		return nil, err
	}
	entity := &bundle.Bundle{}
	return entity, entity.UnmarshalJSON(data)
}
