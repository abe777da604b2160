//go:build !nokeyless

package signing

import (
	"context"
	"crypto"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	protobundle "github.com/sigstore/protobuf-specs/gen/pb-go/bundle/v1"
	"github.com/sigstore/sigstore-go/pkg/fulcio/certificate"
	"github.com/sigstore/sigstore-go/pkg/sign"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/claimpin/claimpin/internal/base/retry"
)

const (
	// renewalMargin leaves a signature time to be logged and stamped.
	renewalMargin = time.Minute
	// serviceTimeout allows for a version 2 log, which answers once it has integrated the entry.
	serviceTimeout = 45 * time.Second
	// retries is how often Fulcio and the timestamp authority are asked again after a 5xx or a 429.
	retries = 2
)

// certifiedSigner signs many payloads under one certificate, because a task
// has many records and an identity token may serve only once.
type certifiedSigner struct {
	options  KeylessOptions
	keypair  sign.Keypair
	public   *PublicKey
	identity KeyID

	mu   sync.Mutex
	leaf *x509.Certificate
}

func newCertifiedSigner(ctx context.Context, options KeylessOptions) (Signer, Trusted, error) {
	keypair, err := sign.NewEphemeralKeypair(nil)
	if err != nil {
		return nil, Trusted{}, err
	}
	s := &certifiedSigner{options: options, keypair: keypair}
	if s.public, err = newPublicKey(keypair.GetPublicKey()); err != nil {
		return nil, Trusted{}, err
	}
	if _, err := s.GetCertificate(ctx, keypair, nil); err != nil {
		return nil, Trusted{}, err
	}
	summary, err := certificate.SummarizeCertificate(s.leaf)
	if err != nil {
		return nil, Trusted{}, fmt.Errorf("read the certificate: %w", err)
	}
	s.identity = KeyID(summary.SubjectAlternativeName)
	return s, Trusted{Identity: summary.SubjectAlternativeName, Issuer: summary.Issuer}, nil
}

func (s *certifiedSigner) ID() KeyID { return s.identity }

// GetCertificate implements sign.CertificateProvider.
func (s *certifiedSigner) GetCertificate(ctx context.Context, keypair sign.Keypair, _ *sign.CertificateProviderOptions) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leaf != nil && time.Until(s.leaf.NotAfter) > renewalMargin {
		return s.leaf.Raw, nil
	}
	token, err := s.options.Token(ctx)
	if err != nil {
		return nil, err
	}
	fulcio := sign.NewFulcio(&sign.FulcioOptions{BaseURL: strings.TrimRight(s.options.FulcioURL, "/"), Timeout: serviceTimeout, Retries: retries})
	der, err := fulcio.GetCertificate(ctx, keypair, &sign.CertificateProviderOptions{IDToken: strings.TrimSpace(token)})
	if err != nil {
		return nil, fmt.Errorf("get a certificate from %s: %w", s.options.FulcioURL, err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("read the certificate from %s: %w", s.options.FulcioURL, err)
	}
	if key, ok := leaf.PublicKey.(interface{ Equal(crypto.PublicKey) bool }); !ok || !key.Equal(s.public.key) {
		return nil, fmt.Errorf("%s certified another key than the one it was sent", s.options.FulcioURL)
	}
	s.leaf = leaf
	return der, nil
}

func (s *certifiedSigner) Sign(ctx context.Context, payloadType string, payload []byte) (Signature, error) {
	services := sign.BundleOptions{Context: ctx, CertificateProvider: s}
	if url := s.options.TimestampURL; url != "" {
		services.TimestampAuthorities = append(services.TimestampAuthorities,
			sign.NewTimestampAuthority(&sign.TimestampAuthorityOptions{URL: url, Timeout: serviceTimeout, Retries: retries}))
	}
	if url := s.options.RekorURL; url != "" {
		rekor := sign.NewRekor(&sign.RekorOptions{BaseURL: strings.TrimRight(url, "/"), Version: s.options.RekorVersion, Timeout: serviceTimeout})
		services.TransparencyLogs = append(services.TransparencyLogs, retriedLog{rekor})
	}
	signed, err := retry.Do(ctx, func() (*protobundle.Bundle, error) {
		return sign.Bundle(&sign.DSSEData{Data: payload, PayloadType: payloadType}, s.keypair, services)
	})
	if err != nil {
		return Signature{}, err
	}
	loose, err := protojson.Marshal(signed.GetVerificationMaterial())
	if err != nil {
		return Signature{}, err
	}
	// protojson varies its white space; this is the form that storing gives.
	material, err := json.Marshal(json.RawMessage(loose))
	if err != nil {
		return Signature{}, err
	}
	sig := signed.GetDsseEnvelope().GetSignatures()[0].GetSig()
	return Signature{KeyID: s.public.ID(), Sig: sig, PublicKey: s.public.der, VerificationMaterial: material}, nil
}

// retriedLog asks for a new signature when the log fails. Sending the same one
// again would not do: a log that stored it before it failed refuses it as a
// duplicate. The clients of the two versions do not tell one failure from another.
type retriedLog struct{ sign.Transparency }

func (l retriedLog) GetTransparencyLogEntry(ctx context.Context, keyOrCert []byte, signed *protobundle.Bundle) error {
	return retry.Again(l.Transparency.GetTransparencyLogEntry(ctx, keyOrCert, signed))
}
