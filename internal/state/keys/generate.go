package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/signing"
)

// Generate writes a new private key to path, for the user alone, and its
// public half in PEM form to path+".pub". It replaces neither file.
func Generate(path string, algorithm signing.Algorithm, encrypt bool) (*signing.PublicKey, error) {
	var secret []byte
	if encrypt {
		var err error
		if secret, err = newPassphrase(path); err != nil {
			return nil, err
		}
	}
	key, file, err := signing.GenerateKey(algorithm, secret)
	if err != nil {
		return nil, err
	}
	if err := create(path, file, 0o600); err != nil {
		return nil, err
	}
	if err := create(path+".pub", key.Public().PEM(), 0o644); err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return key.Public(), nil
}

func create(path string, data []byte, perm fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if errors.Is(err, fs.ErrExist) {
		return hint.Wrap(fmt.Errorf("%s exists, and a key is never replaced", path), "choose another name")
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
