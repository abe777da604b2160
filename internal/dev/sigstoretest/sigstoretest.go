// Package sigstoretest is a Sigstore instance on a loopback port, for tests:
// Fulcio, a timestamp authority and both versions of Rekor. Its certificates
// and version 1 log entries come from sigstore-go's offline authority.
package sigstoretest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/digitorus/timestamp"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/testing/ca"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
)

// Issuer is the OIDC issuer in every certificate.
const Issuer = "https://issuer.example"

// Instance is a running Sigstore with keys of its own.
type Instance struct {
	// The server's URL is the base of Fulcio and of both logs.
	*httptest.Server
	// TimestampURL is the timestamp authority.
	TimestampURL string
	// CertificateAge backdates the ten-minute certificates.
	CertificateAge time.Duration
	// Issued counts certificates.
	Issued atomic.Int32

	offline                      *ca.VirtualSigstore
	fulcio                       root.FulcioCertificateAuthority
	tsa                          root.SigstoreTimestampingAuthority
	fulcioKey, tsaKey, rekor2Key *ecdsa.PrivateKey
}

// New starts an instance, which the caller must close.
func New() (*Instance, error) {
	s := &Instance{CertificateAge: time.Minute}
	if err := s.makeKeys(); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("POST /api/v2/signingCert", endpoint(http.StatusOK, s.certify))
	mux.Handle("POST /timestamp", endpoint(http.StatusOK, s.stamp))
	mux.Handle("POST /api/v1/log/entries", endpoint(http.StatusCreated, s.logV1))
	mux.Handle("POST /api/v2/log/entries", endpoint(http.StatusCreated, s.logV2))
	s.Server = httptest.NewServer(mux)
	s.TimestampURL = s.URL + "/timestamp"
	return s, nil
}

func (s *Instance) makeKeys() error {
	top, topKey, err := ca.GenerateRootCa()
	if err != nil {
		return err
	}
	fulcio, fulcioKey, err := ca.GenerateFulcioIntermediate(top, topKey)
	if err != nil {
		return err
	}
	tsa, tsaKey, err := ca.GenerateTSAIntermediate(top, topKey)
	if err != nil {
		return err
	}
	// The offline authority has no other way to hand out a bare key.
	_, s.tsaKey, _ = ca.GenerateRootCa()
	_, s.rekor2Key, _ = ca.GenerateRootCa()
	leaf, err := ca.GenerateTSALeafCert(time.Now().Add(-time.Minute), s.tsaKey, tsa, tsaKey)
	if err != nil {
		return err
	}
	since := time.Now().Add(-time.Hour)
	s.fulcioKey = fulcioKey
	s.fulcio = root.FulcioCertificateAuthority{Root: top, Intermediates: []*x509.Certificate{fulcio}, ValidityPeriodStart: since}
	s.tsa = root.SigstoreTimestampingAuthority{Root: top, Intermediates: []*x509.Certificate{tsa}, Leaf: leaf, ValidityPeriodStart: since}
	s.offline, err = ca.NewVirtualSigstore()
	return err
}

// Listing says which logs a trust root lists, beside the two authorities.
type Listing struct{ Rekor, CertificateLog bool }

// TrustRoot returns the instance's trusted_root.json.
func (s *Instance) TrustRoot(listing Listing) (string, error) {
	rekor, certificateLogs := map[string]*root.TransparencyLog{}, map[string]*root.TransparencyLog{}
	list := func(logs map[string]*root.TransparencyLog, key crypto.PublicKey) {
		logs[hex.EncodeToString(logID(key))] = &root.TransparencyLog{
			BaseURL: s.URL, ID: logID(key), PublicKey: key, ValidityPeriodStart: time.Now().Add(-time.Hour),
			HashFunc: crypto.SHA256, SignatureHashFunc: crypto.SHA256,
		}
	}
	if listing.Rekor {
		list(rekor, s.rekor2Key.Public())
		for _, log := range s.offline.RekorLogs() {
			list(rekor, log.PublicKey)
		}
	}
	if listing.CertificateLog {
		for _, log := range s.offline.CTLogs() {
			list(certificateLogs, log.PublicKey)
		}
	}
	trusted, err := root.NewTrustedRoot(root.TrustedRootMediaType01, []root.CertificateAuthority{&s.fulcio},
		certificateLogs, []root.TimestampingAuthority{&s.tsa}, rekor)
	if err != nil {
		return "", err
	}
	data, err := trusted.MarshalJSON()
	return string(data), err
}

// Token returns an identity token that the instance accepts.
func Token(email string) string {
	claims := `{"email":"` + email + `","email_verified":true}`
	return "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".c2ln"
}

func endpoint(status int, answer func(*http.Request, []byte) ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err == nil {
			body, err = answer(r, body)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("ETag", entryID)
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
}

// publicOnly lets the offline authority certify a key that it does not hold.
type publicOnly struct {
	crypto.Signer
	key crypto.PublicKey
}

func (p publicOnly) Public() crypto.PublicKey { return p.key }

func (s *Instance) certify(r *http.Request, body []byte) ([]byte, error) {
	var claims struct{ Email string }
	if parts := strings.Split(r.Header.Get("Authorization"), "."); len(parts) == 3 {
		text, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(text, &claims)
	}
	if claims.Email == "" {
		return nil, errors.New("the token is not valid")
	}
	var request struct {
		PublicKeyRequest struct{ PublicKey struct{ Content string } }
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	key, err := cryptoutils.UnmarshalPEMToPublicKey([]byte(request.PublicKeyRequest.PublicKey.Content))
	if err != nil {
		return nil, err
	}
	leaf, err := ca.GenerateLeafCert(claims.Email, Issuer, time.Now().Add(-s.CertificateAge), publicOnly{key: key}, s.fulcio.Intermediates[0], s.fulcioKey)
	if err != nil {
		return nil, err
	}
	s.Issued.Add(1)
	chain := []string{string(cryptoutils.PEMEncode(cryptoutils.CertificatePEMType, leaf.Raw))}
	return json.Marshal(object{"signedCertificateDetachedSct": object{"chain": object{"certificates": chain}}})
}

func (s *Instance) stamp(_ *http.Request, body []byte) ([]byte, error) {
	request, err := timestamp.ParseRequest(body)
	if err != nil {
		return nil, err
	}
	stamp := timestamp.Timestamp{
		HashAlgorithm: request.HashAlgorithm, HashedMessage: request.HashedMessage,
		Time: time.Now(), Policy: asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 57264, 2},
	}
	return stamp.CreateResponseWithOpts(s.tsa.Leaf, s.tsaKey, crypto.SHA256)
}

type object map[string]any

func logID(key crypto.PublicKey) []byte {
	der, _ := x509.MarshalPKIXPublicKey(key)
	id := sha256.Sum256(der)
	return id[:]
}
