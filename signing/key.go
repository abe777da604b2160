package signing

import (
	"bytes"
	"context"
	"crypto"

	"github.com/sigstore/sigstore/pkg/signature"
)

// Key is a Signer with a lasting key pair. Its private half may be in memory,
// in ssh-agent or in a key service.
type Key struct {
	public *PublicKey
	sign   func(ctx context.Context, message []byte) ([]byte, error)
}

// NewKey returns the Signer for an ed25519.PrivateKey, *ecdsa.PrivateKey or
// *rsa.PrivateKey.
func NewKey(private crypto.Signer) (*Key, error) {
	public, err := newPublicKey(private.Public())
	if err != nil {
		return nil, err
	}
	signer, err := signature.LoadSigner(private, public.hash())
	if err != nil {
		return nil, err
	}
	return &Key{public, func(_ context.Context, message []byte) ([]byte, error) {
		return signer.SignMessage(bytes.NewReader(message))
	}}, nil
}

// Public returns the half of the key that a Policy lists.
func (k *Key) Public() *PublicKey { return k.public }

// ID returns the key's fingerprint.
func (k *Key) ID() KeyID { return k.public.ID() }

// Sign implements Signer.
func (k *Key) Sign(ctx context.Context, payloadType string, payload []byte) (Signature, error) {
	sig, err := k.sign(ctx, preAuthEncoding(payloadType, payload))
	if err != nil {
		return Signature{}, err
	}
	return Signature{KeyID: k.ID(), Sig: sig, PublicKey: k.public.der}, nil
}
