// Package workspace joins a work tree with its config, store, key and current
// task. It does the reading and writing around the pure judge.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/signing"
)

// Options says where and how to work.
type Options struct {
	// Dir is the caller's directory; empty means the current one.
	Dir string
	// Task overrides CLAIMPIN_TASK and the task that the worktree is on.
	Task string
	// Config replaces the work tree's claimpin.toml, which is then not read.
	Config *config.Config
	// ReadFile reads a file that the config names; nil reads the work tree.
	ReadFile func(path string) ([]byte, error)
	// Rehash believes no cache. Offline asks no forge. Trust lets commands run
	// that this machine has not signed. SkipEnvironment is the judge's.
	Rehash, Offline, Trust, SkipEnvironment bool
	// Agent overrides the coding agent that the environment shows.
	Agent string
	// Progress is gitstate.ScanOptions.Progress.
	Progress func(done, total int64)
}

// Workspace is not safe for concurrent use.
type Workspace struct {
	// Dir in Options is absolute and free of symlinks here, and Config is set.
	Options
	Tree  *gitstate.Worktree
	Store *store.Store

	key      *keys.Machine
	policy   *signing.Policy
	task     *Choice
	snapshot *gitstate.Snapshot
	scanned  bool
	scanErr  error
	// dirty lists the dirty files of the snapshot dirtyOf.
	dirty   []gitstate.DirtyFile
	dirtyOf *gitstate.Snapshot
}

// Open finds the work tree and reads its config. It creates nothing.
func Open(options Options) (*Workspace, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("cannot work in %q: %w", options.Dir, err), "name a directory that exists")
	}
	w := &Workspace{Options: options}
	w.Dir = dir
	if w.Tree, err = gitstate.Open(dir); err != nil {
		return nil, err
	}
	if w.Config == nil {
		if w.Config, err = config.Load(w.Tree.Root); err != nil {
			return nil, err
		}
	}
	if w.Store, err = store.Open(w.Tree); err != nil {
		return nil, err
	}
	w.Store.NoCache = w.Rehash
	return w, nil
}

// Load reads the current task as it is now.
func (w *Workspace) Load(ctx context.Context) (*ledger.Task, error) {
	w.Store.Refresh()
	choice, err := w.Choice(ctx)
	if err != nil {
		return nil, err
	}
	return w.Store.Task(choice.Name), nil
}

// Key returns this machine's key, or nil if it has none yet.
func (w *Workspace) Key() (*keys.Machine, error) {
	if w.key == nil {
		key, err := keys.LoadMachine(w.Store.Home())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		w.key = key
	}
	return w.key, nil
}

// KeyID is empty if the machine has no key.
func (w *Workspace) KeyID() (signing.KeyID, error) {
	key, err := w.Key()
	if key == nil {
		return "", err
	}
	return key.ID(), nil
}

// Signer returns this machine's key, and makes it and the store on first use.
func (w *Workspace) Signer() (*keys.Machine, error) {
	dir, err := w.Store.Dir()
	if err == nil && w.key == nil {
		w.key, err = keys.EnsureMachine(dir)
	}
	return w.key, err
}

// Policy returns the signers that the config lists.
func (w *Workspace) Policy() (*signing.Policy, error) {
	if w.policy != nil || len(w.Config.Signers) == 0 {
		return w.policy, nil
	}
	var signers []signing.Trusted
	for _, s := range w.Config.Signers {
		signer := signing.Trusted{Name: s.Name, Key: s.Key, Identity: s.Identity, Issuer: s.Issuer, TrustRoot: s.TrustRoot}
		if s.TrustRoot != "" && !strings.HasPrefix(strings.TrimSpace(s.TrustRoot), "{") {
			root, err := w.Read(s.TrustRoot)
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
	w.policy = policy
	return policy, nil
}

// Read returns a file that the config names. It cannot leave the work tree.
func (w *Workspace) Read(path string) ([]byte, error) {
	if w.ReadFile != nil {
		return w.ReadFile(path)
	}
	root, err := os.OpenRoot(w.Tree.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > config.MaxSize) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d KiB", path, config.MaxSize>>10)
	}
	return root.ReadFile(path)
}

// Snapshot scans the work tree, once until Forget is called.
func (w *Workspace) Snapshot(ctx context.Context) (*gitstate.Snapshot, error) {
	if w.scanErr != nil {
		return nil, w.scanErr
	}
	if w.scanned {
		return w.snapshot, nil
	}
	var snapshot *gitstate.Snapshot
	var err error
	if w.snapshot != nil {
		snapshot, err = w.snapshot.Rescan(ctx)
	} else {
		if w.Store.Home() == "" {
			_, _ = w.Store.Dir() // for the cache, without which a scan still works
		}
		snapshot, err = w.Tree.Scan(ctx, gitstate.ScanOptions{
			CacheFile: w.Store.CachePath("tree-" + w.worktreeID()), Rehash: w.Rehash, Omit: w.Store.Dirs, Progress: w.Progress,
		})
	}
	if w.scanErr = err; err != nil {
		return nil, err
	}
	w.snapshot, w.scanned = snapshot, true
	return snapshot, nil
}

// Forget makes the next Snapshot look at the work tree again.
func (w *Workspace) Forget() { w.scanned, w.scanErr = false, nil }

// worktreeID survives a move of the repository, unless the store is elsewhere.
func (w *Workspace) worktreeID() string {
	name := w.Tree.Root
	if rel, err := filepath.Rel(w.Tree.CommonDir, w.Tree.GitDir); err == nil && os.Getenv("CLAIMPIN_DIR") == "" {
		name = rel
	}
	return digest.Short(name)
}
