package signing

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// KeylessOptions names the Sigstore services to sign with. None has a default:
// a log is public for good, so only a service that is named hears anything.
// URLs must be https, or http on a loopback address.
type KeylessOptions struct {
	// Token returns an OIDC identity token for the audience "sigstore". It is
	// called again whenever the certificate is about to expire.
	Token func(ctx context.Context) (string, error)
	// FulcioURL is the base URL of the certificate authority.
	FulcioURL string
	// RekorURL is the base URL of a transparency log.
	RekorURL string
	// RekorVersion is the log's API version: 1 (the default), which is sent the
	// whole statement and keeps its digest, or 2, which is sent only a digest.
	RekorVersion uint32
	// TimestampURL is the full URL of an RFC 3161 timestamp authority. It is
	// optional only beside a version 1 log, which tells the time itself.
	TimestampURL string
}

// NewKeyless returns a Signer whose key lives only in memory, under a
// short-lived certificate, and the identity and issuer that the certificate
// names. Each signature asks the log and the timestamp authority. A service that
// fails is asked up to three times.
//
// The build tag nokeyless leaves Sigstore's verifier and clients out of the
// program. NewKeyless and keyless entries in a Policy are then errors.
func NewKeyless(ctx context.Context, options KeylessOptions) (Signer, Trusted, error) {
	if err := options.check(); err != nil {
		return nil, Trusted{}, err
	}
	return newCertifiedSigner(ctx, options)
}

func (o KeylessOptions) check() error {
	switch {
	case o.Token == nil:
		return errors.New("keyless signing needs an identity token")
	case o.FulcioURL == "":
		return errors.New("keyless signing needs the URL of a Fulcio certificate authority")
	case o.RekorVersion > 2:
		return fmt.Errorf("there is no Rekor version %d, only 1 and 2", o.RekorVersion)
	case o.TimestampURL == "" && (o.RekorURL == "" || o.RekorVersion == 2):
		return hint.Wrap(errors.New("nothing would show that the signature was made while its certificate was valid"),
			"name a timestamp authority, or a Rekor log of version 1")
	}
	return errors.Join(checkServiceURL(o.FulcioURL), checkServiceURL(o.RekorURL), checkServiceURL(o.TimestampURL))
}

// checkServiceURL keeps tokens and statements off unencrypted networks.
func checkServiceURL(raw string) error {
	if raw == "" {
		return nil
	}
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" {
		return fmt.Errorf("%q is not a URL like https://HOST", raw)
	}
	address, _ := netip.ParseAddr(u.Hostname())
	local := u.Hostname() == "localhost" || address.IsLoopback()
	if u.Scheme != "https" && (u.Scheme != "http" || !local) {
		return fmt.Errorf("%s must use https", u.Redacted())
	}
	return nil
}
