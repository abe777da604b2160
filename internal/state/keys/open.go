// Package keys keeps the key with which this machine signs its records, and
// turns what a user types after --key into a key.
package keys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/signing"
)

// Forms lists the references for a flag's help.
const Forms = "FILE, env://VARIABLE, ssh-agent[:FINGERPRINT] or a key service's SCHEME://KEY"

// maxKeyFile is many times the size of the largest supported key.
const maxKeyFile = 256 << 10

// Key is a key that can sign until it is closed.
type Key struct {
	*signing.Key
	agent io.Closer
}

// Close ends the connection to ssh-agent, if there is one.
func (k Key) Close() error {
	if k.agent == nil {
		return nil
	}
	return k.agent.Close()
}

// Open returns the key that ref names; a path starts at dir. As in git's
// user.signingKey, a public key stands for its private half in ssh-agent.
func Open(ctx context.Context, ref, dir string) (Key, error) {
	key, err := open(ctx, ref, dir, func(public *signing.PublicKey) (Key, error) {
		key, err := fromAgent(ctx, public.ID())
		if err != nil {
			return Key{}, fmt.Errorf("it is a public key, so ssh-agent must hold the private one: %w", err)
		}
		return key, nil
	})
	if err != nil {
		return Key{}, fmt.Errorf("key %s: %w", shown(ref), err)
	}
	return key, nil
}

// Public returns the public half of the key that ref names.
func Public(ctx context.Context, ref, dir string) (*signing.PublicKey, error) {
	var public *signing.PublicKey
	key, err := open(ctx, ref, dir, func(found *signing.PublicKey) (Key, error) {
		public = found
		return Key{}, nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("key %s: %w", shown(ref), err)
	case public != nil:
		return public, nil
	default:
		return key.Public(), key.Close()
	}
}

func inAgent(ref string) bool { return ref == "ssh-agent" || strings.HasPrefix(ref, "ssh-agent:") }

func inService(ref string) bool {
	return strings.Contains(ref, "://") && !strings.HasPrefix(ref, "env://") && !pasted(ref)
}

// pasted catches `--key "$KEY"`, whose value must not reach an error message.
func pasted(ref string) bool { return strings.Contains(ref, "PRIVATE KEY") }

func shown(ref string) string {
	if ref == "" || pasted(ref) {
		return "on the command line"
	}
	return ref
}

// open leaves it to ifPublic what becomes of a file with only a public key.
func open(ctx context.Context, ref, dir string, ifPublic func(*signing.PublicKey) (Key, error)) (Key, error) {
	switch {
	case ref == "":
		return Key{}, hint.Wrap(errors.New("none is named"), "check the variable or the quotes that it came from")
	case inAgent(ref):
		_, id, _ := strings.Cut(ref, ":")
		return fromAgent(ctx, signing.KeyID(id))
	case inService(ref):
		key, err := signing.KMSKey(ctx, ref)
		return Key{Key: key}, err
	}
	data, err := read(ref, dir)
	if err != nil {
		return Key{}, err
	}
	if public, err := signing.ParsePublicKey(data); err == nil {
		return ifPublic(public)
	}
	key, err := signing.ParsePrivateKey(data, func() ([]byte, error) { return passphrase(ref) })
	return Key{Key: key}, err
}

func read(ref, dir string) ([]byte, error) {
	if pasted(ref) {
		return nil, hint.Wrap(errors.New("other users can read a command line"), "name the variable instead: --key env://VARIABLE")
	}
	if name, ok := strings.CutPrefix(ref, "env://"); ok {
		if os.Getenv(name) == "" {
			return nil, fmt.Errorf("the variable %s is empty or not set", name)
		}
		return []byte(os.Getenv(name)), nil
	}
	if !filepath.IsAbs(ref) {
		ref = filepath.Join(dir, ref)
	}
	file, err := os.Open(ref)
	if err != nil {
		return nil, hint.Wrap(err, "a key is "+Forms)
	}
	defer file.Close()
	data, err := limit.ReadAll(file, maxKeyFile)
	if errors.Is(err, limit.ErrTooLarge) {
		return nil, fmt.Errorf("the file is over the limit of %s for a key", limit.Size(maxKeyFile))
	}
	return data, err
}

func fromAgent(ctx context.Context, id signing.KeyID) (Key, error) {
	conn, err := dialAgent(ctx)
	if err != nil {
		return Key{}, hint.Wrap(fmt.Errorf("reach ssh-agent: %w", err), "start ssh-agent and add the key with ssh-add, or give the private key's file")
	}
	key, err := signing.AgentKey(conn, id)
	if err != nil {
		return Key{}, errors.Join(err, conn.Close())
	}
	return Key{key, conn}, nil
}

func dialAgent(ctx context.Context) (io.ReadWriteCloser, error) {
	socket := os.Getenv("SSH_AUTH_SOCK")
	switch {
	case socket != "":
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	case runtime.GOOS == "windows":
		return os.OpenFile(`\\.\pipe\openssh-ssh-agent`, os.O_RDWR, 0)
	default:
		return nil, errors.New("SSH_AUTH_SOCK is not set")
	}
}
