package signing

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"golang.org/x/crypto/ssh"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// Algorithm is a kind of key that GenerateKey makes.
type Algorithm string

// The kinds of key that GenerateKey makes.
const (
	Ed25519 Algorithm = "ed25519"
	ECDSA   Algorithm = "ecdsa" // on P-256
	RSA     Algorithm = "rsa"   // of 3072 bits
)

// GenerateKey makes a key and returns it with the PEM file that
// ParsePrivateKey reads. With a passphrase the file is encrypted as cosign's
// are; without one it is plain PKCS #8.
func GenerateKey(algorithm Algorithm, passphrase []byte) (*Key, []byte, error) {
	private, err := algorithm.generate()
	if err != nil {
		return nil, nil, err
	}
	key, err := NewKey(private)
	if err != nil {
		return nil, nil, err
	}
	if len(passphrase) == 0 {
		file, err := cryptoutils.MarshalPrivateKeyToPEM(private)
		return key, file, err
	}
	der, err := cryptoutils.MarshalPrivateKeyToEncryptedDER(private, cryptoutils.StaticPasswordFunc(passphrase))
	if err != nil {
		return nil, nil, err
	}
	return key, cryptoutils.PEMEncode(cryptoutils.EncryptedSigstorePrivateKeyPEMType, der), nil
}

func (a Algorithm) generate() (crypto.Signer, error) {
	switch a {
	case Ed25519:
		_, private, err := ed25519.GenerateKey(rand.Reader)
		return private, err
	case ECDSA:
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case RSA:
		return rsa.GenerateKey(rand.Reader, 3072)
	default:
		return nil, hint.Wrap(fmt.Errorf("unknown key type %q", string(a)), "choose ed25519, ecdsa or rsa")
	}
}

// ParsePrivateKey reads a private key file as written by openssl, ssh-keygen,
// cosign or GenerateKey. It calls passphrase, which may be nil, only if the
// key is encrypted.
func ParsePrivateKey(data []byte, passphrase func() ([]byte, error)) (*Key, error) {
	block, err := privateKeyBlock(data)
	if err != nil {
		return nil, err
	}
	asked := false
	var askErr error
	ask := func(bool) ([]byte, error) {
		var secret []byte
		asked, askErr = true, errors.New("no passphrase was given")
		if passphrase != nil {
			secret, askErr = passphrase()
		}
		// To cryptoutils, nil means "not encrypted", and an empty passphrase is common in CI.
		return append([]byte{}, secret...), askErr
	}
	var private crypto.PrivateKey
	if block.Type == "OPENSSH PRIVATE KEY" {
		private, err = parseOpenSSH(pem.EncodeToMemory(block), ask)
	} else {
		private, err = cryptoutils.UnmarshalPEMToPrivateKey(pem.EncodeToMemory(block), ask)
	}
	switch {
	case askErr != nil:
		return nil, fmt.Errorf("the key is encrypted: %w", askErr)
	case err != nil && asked:
		return nil, fmt.Errorf("the passphrase does not open the key: %w", err)
	case err != nil:
		return nil, fmt.Errorf("read the private key: %w", err)
	}
	if pointer, ok := private.(*ed25519.PrivateKey); ok {
		private = *pointer
	}
	signer, ok := private.(crypto.Signer)
	if !ok {
		return nil, unsupportedKey(fmt.Sprintf("%T", private))
	}
	return NewKey(signer)
}

// privateKeyBlock skips what openssl puts in front of a key, such as its curve.
func privateKeyBlock(data []byte) (*pem.Block, error) {
	text, err := keyText(data)
	if err != nil {
		return nil, err
	}
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "PRIVATE KEY") {
			return block, nil
		}
	}
	if strings.HasPrefix(text, "PuTTY-User-Key-File") {
		return nil, hint.Wrap(errors.New("this key is in PuTTY's format"), "convert it with `puttygen KEY -O private-openssh`")
	}
	if strings.Contains(text, "PRIVATE KEY-----") {
		return nil, hint.Wrap(errors.New("the private key is cut off or has lost its line breaks"), "copy it again, from its BEGIN line to its END line")
	}
	return nil, errors.New("there is no private key in PEM or OpenSSH form in it")
}

func parseOpenSSH(file []byte, ask cryptoutils.PassFunc) (crypto.PrivateKey, error) {
	private, err := ssh.ParseRawPrivateKey(file)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); !locked {
		return private, err
	}
	secret, err := ask(false)
	if err != nil {
		return nil, err
	}
	if len(secret) == 0 {
		return nil, x509.IncorrectPasswordError
	}
	return ssh.ParseRawPrivateKeyWithPassphrase(file, secret)
}
