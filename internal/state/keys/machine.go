package keys

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/signing"
)

// MachineFile is the key's name in its directory.
const MachineFile = "machine.key"

const (
	pemType = "PRIVATE KEY"
	// maxFileSize is far above the 119 bytes that the key takes.
	maxFileSize = 16 << 10
)

// Machine is an Ed25519 signing.Signer. Public().String() is its ssh-ed25519 line.
type Machine struct {
	*signing.Key
	path   string
	secret []byte
}

// LoadMachine returns the key from the user's config directory, else from
// fallbackDir, which may be empty. It creates nothing: where there is no key
// the error is fs.ErrNotExist. Where there is one that this process may not
// read, the error is sandbox.ErrHidden.
//
// A key in fallbackDir is only as trustworthy as that directory. Whoever must
// not believe a key that came with a checkout passes "".
func LoadMachine(fallbackDir string) (*Machine, error) {
	failure := fmt.Errorf("this machine has no signing key yet: %w", fs.ErrNotExist)
	for _, dir := range directories(fallbackDir) {
		path := filepath.Join(dir, MachineFile)
		key, err := readMachineKey(path)
		switch {
		case err == nil:
			return key, nil
		case isHidden(path, err) && sandbox.Detect() != "":
			// A second key would make this machine's earlier runs look foreign.
			return nil, hidden(path)
		case isHidden(path, err):
			failure = hidden(path) // unless the store has a key already
		case !unreachable(err):
			return nil, err
		}
	}
	return nil, failure
}

// EnsureMachine is LoadMachine, but makes the key where there is none, in the first of the
// two directories that can be written. Racing processes all get the same key.
func EnsureMachine(fallbackDir string) (*Machine, error) {
	key, err := LoadMachine(fallbackDir)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	var failures []error
	for _, dir := range directories(fallbackDir) {
		if key, err = createMachineKey(dir); err == nil {
			return key, nil
		}
		failures = append(failures, err)
	}
	if len(failures) == 0 {
		failures = append(failures, errors.New("the user has no config directory"))
	}
	return nil, hint.Wrap(fmt.Errorf("make this machine's signing key: %w", errors.Join(failures...)),
		"set HOME (on Windows, AppData) to a directory that you can write")
}

// Path returns the file that holds the key.
func (k *Machine) Path() string { return k.path }

// MAC returns a hex digest of data that only this key's holder can compute, so
// that publishing it gives nothing to test guesses against.
func (k *Machine) MAC(data []byte) string { return hex.EncodeToString(mac(k.secret, data)) }

func mac(secret, data []byte) []byte {
	h := hmac.New(sha256.New, secret)
	h.Write(data)
	return h.Sum(nil)
}

func directories(fallbackDir string) []string {
	var dirs []string
	// A relative HOME would find a key that came with the checkout.
	if config, err := os.UserConfigDir(); err == nil && filepath.IsAbs(config) {
		dirs = append(dirs, filepath.Join(config, "claimpin"))
	}
	if fallbackDir != "" {
		dirs = append(dirs, fallbackDir)
	}
	return dirs
}

// isHidden reports whether a key that could not be read is likely to be there.
func isHidden(path string, readErr error) bool {
	info, err := os.Stat(path)
	switch {
	case err == nil:
		return info.Mode()&fs.ModeCharDevice != 0 || errors.Is(readErr, fs.ErrPermission)
	case errors.Is(err, syscall.EPERM): // macOS's sandbox; file permissions give EACCES
		return true
	}
	return sandbox.Detect() != "" && sandbox.Covered(filepath.Dir(path))
}

func hidden(path string) error {
	return hint.Wrap(fmt.Errorf("the signing key %s cannot be read: its permissions forbid that, or %w", path, sandbox.ErrHidden),
		"keep the key, and let commands read it: take out what hides it ("+sandbox.Suspect().Settings().Hiding+")")
}

// unreachable covers a home directory that is another user's, or is set to /dev/null.
func unreachable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR)
}

func readMachineKey(path string) (*Machine, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, damaged(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	block, _ := pem.Decode(data)
	if block == nil {
		return nil, damaged(path)
	}
	parsed, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	private, ok := parsed.(ed25519.PrivateKey)
	if err != nil || !ok {
		return nil, damaged(path)
	}
	key, err := signing.NewKey(private)
	if err != nil {
		return nil, err
	}
	return &Machine{Key: key, path: path, secret: mac(private.Seed(), []byte("claimpin keyed digest v1"))}, nil
}

func damaged(path string) error {
	return hint.Wrap(fmt.Errorf("the signing key %s is damaged: it is not an unencrypted Ed25519 key in PKCS #8 PEM form", path),
		"restore it, or move it away to get a new key; earlier records then count as foreign")
}

// createMachineKey never replaces a key: records signed with it would turn foreign.
func createMachineKey(dir string) (*Machine, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, MachineFile)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	if key, err := readMachineKey(path); !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	_, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Write(path, pem.EncodeToMemory(&pem.Block{Type: pemType, Bytes: der}), 0o600); err != nil {
		return nil, err
	}
	return readMachineKey(path)
}
