// Package project joins a work tree with its config, its store and this
// machine's key. These stay the same once a Project is open. What changes from
// moment to moment is in package observe.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/signing"
)

// Options says which project to open.
type Options struct {
	// Dir is the caller's directory; empty means the current one.
	Dir string
	// Task overrides CLAIMPIN_TASK and the task that the worktree is on.
	Task string
	// Config replaces the work tree's claimpin.toml, which is then not read.
	Config *config.Config
	// ReadFile reads a file that the config names; nil reads the work tree.
	ReadFile func(path string) ([]byte, error)
	// Rehash believes no cache.
	Rehash bool
	// Agent overrides the coding agent that the environment shows.
	Agent string
}

// Project is a work tree with its config and store. It is not safe for
// concurrent use.
type Project struct {
	// Options has Config set, and a Dir that is absolute and free of symlinks.
	Options
	Tree  *gitstate.Worktree
	Store *store.Store

	// These are read when they are first needed.
	key     *keys.Machine
	signers *signing.Policy
	choice  *Choice
}

// Open finds the work tree and reads its config. It creates nothing.
func Open(options Options) (*Project, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("cannot work in %q: %w", options.Dir, err), "name a directory that exists")
	}
	p := &Project{Options: options}
	p.Dir = dir
	if p.Tree, err = gitstate.Open(dir); err != nil {
		return nil, err
	}
	if p.Config == nil {
		if p.Config, err = LoadConfig(p.Tree.Root); err != nil {
			return nil, fault.Mark(fault.ErrConfig, err)
		}
	}
	if p.Store, err = store.Open(p.Tree); err != nil {
		return nil, err
	}
	p.Store.NoCache = p.Rehash
	return p, nil
}

// OpenWithoutConfig is Open for work that a broken config must not prevent.
func OpenWithoutConfig(options Options) (*Project, error) {
	options.Config = &config.Config{}
	return Open(options)
}

// WithConfig returns the same work tree and store under another config, whose
// files readFile reads.
func (p *Project) WithConfig(other *config.Config, readFile func(path string) ([]byte, error)) *Project {
	options := p.Options
	options.Config, options.ReadFile = other, readFile
	return &Project{Options: options, Tree: p.Tree, Store: p.Store, key: p.key, choice: p.choice}
}

// Key returns this machine's key, or nil if it has none yet.
func (p *Project) Key() (*keys.Machine, error) {
	if p.key == nil {
		key, err := keys.LoadMachine(p.Store.Home())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		p.key = key
	}
	return p.key, nil
}

// KeyID is empty if the machine has no key.
func (p *Project) KeyID() (signing.KeyID, error) {
	key, err := p.Key()
	if key == nil {
		return "", err
	}
	return key.ID(), nil
}

// EnsureKey returns this machine's key, and makes it and the store on first use.
func (p *Project) EnsureKey() (*keys.Machine, error) {
	dir, err := p.Store.Dir()
	if err == nil && p.key == nil {
		p.key, err = keys.EnsureMachine(dir)
	}
	return p.key, err
}

// ListedSigners returns the signers that the config lists.
func (p *Project) ListedSigners() (*signing.Policy, error) {
	if p.signers != nil || len(p.Config.Signers) == 0 {
		return p.signers, nil
	}
	var signers []signing.Trusted
	for _, s := range p.Config.Signers {
		signer := signing.Trusted{Name: s.Name, Key: s.Key, Identity: s.Identity, Issuer: s.Issuer, TrustRoot: s.TrustRoot}
		if s.TrustRoot != "" && !strings.HasPrefix(strings.TrimSpace(s.TrustRoot), "{") {
			root, err := p.Read(s.TrustRoot)
			if err != nil {
				return nil, fmt.Errorf("%s: signer %q: trust root: %w", config.FileName, s.Name, err)
			}
			signer.TrustRoot = string(root)
		}
		signers = append(signers, signer)
	}
	policy, err := signing.NewPolicy(signers)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.FileName, err)
	}
	p.signers = policy
	return policy, nil
}

// Read returns a file that the config names. It cannot leave the work tree.
func (p *Project) Read(path string) ([]byte, error) {
	if p.ReadFile != nil {
		return p.ReadFile(path)
	}
	root, err := os.OpenRoot(p.Tree.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > config.MaxSize) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d KiB", path, config.MaxSize>>10)
	}
	return root.ReadFile(path)
}

// WorktreeID names this worktree's files in the store. It survives a move of
// the repository, unless the store is elsewhere.
func (p *Project) WorktreeID() string {
	name := p.Tree.Root
	if rel, err := filepath.Rel(p.Tree.CommonDir, p.Tree.GitDir); err == nil && os.Getenv("CLAIMPIN_DIR") == "" {
		name = rel
	}
	return digest.Short(name)
}
