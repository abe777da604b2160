package signing

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"
	"golang.org/x/crypto/ssh"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/keyid"
	"github.com/claimpin/claimpin/internal/base/textfile"
)

// RSA keys below the first size are breakable; those above the second make a
// stranger's signature slow to check.
const (
	minRSABits = 2048
	maxRSABits = 8192
)

// KeyID is a key's fingerprint as "ssh-keygen -l" prints it ("SHA256:…"), or
// the identity of a keyless signer.
type KeyID = keyid.KeyID

// PublicKey is an Ed25519, ECDSA (P-256, P-384, P-521) or RSA public key.
type PublicKey struct {
	key crypto.PublicKey
	ssh ssh.PublicKey
	der []byte
}

// ParsePublicKey reads one key, as an OpenSSH line or in PEM form.
func ParsePublicKey(data []byte) (*PublicKey, error) {
	text, err := keyText(data)
	if err != nil {
		return nil, err
	}
	switch {
	case strings.Contains(text, "PRIVATE KEY-----"):
		return nil, hint.Wrap(errors.New("this is a private key"), "list its public half, which `claimpin key show --key FILE` prints")
	case strings.Count(text, "-----BEGIN ") > 1:
		return nil, errSeveralKeys
	case strings.Contains(text, "-----BEGIN "):
		key, err := cryptoutils.UnmarshalPEMToPublicKey([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("not a PEM public key: %w", err)
		}
		return newPublicKey(key)
	}
	key, _, _, rest, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return nil, hint.Wrap(errors.New("not a public key"), `give the key itself: a whole line like "ssh-ed25519 AAAA…", or a PEM "PUBLIC KEY" block`)
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(rest); err == nil {
		return nil, errSeveralKeys
	}
	return publicKeyFromSSH(key)
}

var errSeveralKeys = errors.New("there are several keys where one is expected")

// keyText undoes what editors, shells and indented TOML strings do to a key.
func keyText(data []byte) (string, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return "", hint.Wrap(errors.New("not a key in text form"), "convert a DER key with `openssl pkey -inform DER`")
	}
	var clean strings.Builder
	for line := range strings.Lines(text) {
		clean.WriteString(strings.TrimSpace(line) + "\n")
	}
	return clean.String(), nil
}

func publicKeyFromSSH(key ssh.PublicKey) (*PublicKey, error) {
	plain, ok := key.(ssh.CryptoPublicKey)
	if !ok || strings.HasPrefix(key.Type(), "sk-") {
		// Security keys sign a wrapper of their own, which no DSSE reader checks.
		return nil, unsupportedKey(key.Type())
	}
	return newPublicKey(plain.CryptoPublicKey())
}

func publicKeyFromDER(der []byte) (*PublicKey, error) {
	key, err := x509.ParsePKIXPublicKey(der)
	if err != nil {
		return nil, err
	}
	return checkPublicKey(key, der)
}

func newPublicKey(key crypto.PublicKey) (*PublicKey, error) {
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return nil, unsupportedKey(fmt.Sprintf("%T", key))
	}
	return checkPublicKey(key, der)
}

func checkPublicKey(key crypto.PublicKey, der []byte) (*PublicKey, error) {
	switch key := key.(type) {
	case ed25519.PublicKey, *ecdsa.PublicKey:
	case *rsa.PublicKey:
		if bits := key.N.BitLen(); bits < minRSABits || bits > maxRSABits {
			return nil, unsupportedKey(fmt.Sprintf("%d-bit RSA", bits))
		}
	default:
		return nil, unsupportedKey(fmt.Sprintf("%T", key))
	}
	sshKey, err := ssh.NewPublicKey(key)
	if err != nil {
		return nil, unsupportedKey("this curve's")
	}
	return &PublicKey{key: key, ssh: sshKey, der: der}, nil
}

func unsupportedKey(kind string) error {
	return hint.Wrap(fmt.Errorf("%s keys are not supported", kind),
		fmt.Sprintf("use Ed25519, ECDSA on P-256, P-384 or P-521, or RSA of %d to %d bits", minRSABits, maxRSABits))
}

// ID returns the key's fingerprint.
func (k *PublicKey) ID() KeyID { return KeyID(ssh.FingerprintSHA256(k.ssh)) }

// String returns the key as one OpenSSH line, which ParsePublicKey reads back.
func (k *PublicKey) String() string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(k.ssh)))
}

// PEM returns the key in the form that openssl and cosign read.
func (k *PublicKey) PEM() []byte { return cryptoutils.PEMEncode(cryptoutils.PublicKeyPEMType, k.der) }

// hash follows from the key alone, so that an envelope has no say in it. The
// pairing of curves and hashes is the one that ssh-agent and Sigstore use.
func (k *PublicKey) hash() crypto.Hash {
	switch k.ssh.Type() {
	case ssh.KeyAlgoECDSA384:
		return crypto.SHA384
	case ssh.KeyAlgoECDSA521:
		return crypto.SHA512
	default:
		return crypto.SHA256
	}
}

func (k *PublicKey) verify(message, sig []byte) bool {
	holds := func(v signature.Verifier, err error) bool {
		return err == nil && v.VerifySignature(bytes.NewReader(sig), bytes.NewReader(message)) == nil
	}
	if holds(signature.LoadVerifier(k.key, k.hash())) {
		return true
	}
	// A key service fixes the padding when it creates the key, and may choose PSS.
	key, isRSA := k.key.(*rsa.PublicKey)
	return isRSA && holds(signature.LoadRSAPSSVerifier(key, k.hash(), nil))
}
