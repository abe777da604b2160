package signing

import (
	"bytes"
	"context"
	"crypto"
	"errors"
	"fmt"
	"strings"

	"github.com/sigstore/sigstore/pkg/signature/kms"
	"github.com/sigstore/sigstore/pkg/signature/options"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// KMSKey returns the key that ref, written "SCHEME://KEY", names in a key
// service. The program sigstore-kms-SCHEME on PATH does the talking, unless
// the caller has linked in one of sigstore's providers for that scheme.
func KMSKey(ctx context.Context, ref string) (*Key, error) {
	scheme, _, found := strings.Cut(ref, "://")
	if !found || scheme == "" || strings.ContainsAny(scheme, `/\`) {
		return nil, fmt.Errorf("%q is not of the form SCHEME://KEY", ref)
	}
	service, err := kms.Get(ctx, ref, crypto.SHA256)
	if _, absent := errors.AsType[*kms.ProviderNotFoundError](err); absent {
		return nil, hint.Wrap(fmt.Errorf("no program handles %s:// keys", scheme), "install the plugin sigstore-kms-"+scheme+" on PATH")
	} else if err != nil {
		return nil, err
	}
	var public *PublicKey
	err = guardPlugin(scheme, func() error {
		key, err := service.PublicKey(options.WithContext(ctx))
		if err == nil {
			public, err = newPublicKey(key)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if hash := public.hash(); hash != crypto.SHA256 {
		if service, err = kms.Get(ctx, ref, hash); err != nil {
			return nil, err
		}
	}
	return &Key{public, func(ctx context.Context, message []byte) (sig []byte, err error) {
		err = guardPlugin(scheme, func() error {
			sig, err = service.SignMessage(bytes.NewReader(message), options.WithContext(ctx))
			return err
		})
		return sig, err
	}}, nil
}

// guardPlugin names the plugin in its errors. It recovers because sigstore's
// client follows a nil pointer when a plugin's answer lacks the result.
func guardPlugin(scheme string, call func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("its answer holds no result")
		}
		if err != nil {
			err = fmt.Errorf("sigstore-kms-%s: %w", scheme, err)
		}
	}()
	return call()
}
