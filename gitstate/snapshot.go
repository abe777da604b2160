package gitstate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// ScanOptions tunes a scan. The zero value hashes every input and keeps nothing.
type ScanOptions struct {
	// CacheFile keeps digests between scans; the directory CacheFile+".d" goes
	// with it. Use one for each work tree, where it is not an input. A cache
	// that is missing, damaged, foreign or unwritable costs only time.
	CacheFile string
	// Rehash reads every file whatever the cache says, and renews the cache.
	Rehash bool
	// Omit lists further directories that are never inputs, absolute or
	// relative to the root.
	Omit []string
	// Progress is told how many bytes have been hashed, one call at a time. The
	// last call of each round of hashing has done == total.
	Progress func(done, total int64)
}

// Snapshot holds the digests of a work tree's inputs at one time. It is safe
// for concurrent use.
type Snapshot struct {
	worktree *Worktree
	options  filetree.Options
	tree     *filetree.Dir

	manifests memo[*Manifest]            // by scope
	digested  memo[*selection.Selection] // by rules and tree
	untracked memo[untracked]            // by patterns
	links     memo[[]string]             // by tree
	extras    memo[filetree.Child]       // by path
	baseline  atomic.Pointer[baseline]
	shared    *shared
}

// shared is what a snapshot's rescans learn from it. It is in memory, so it
// holds even where no cache file is believed.
type shared struct {
	summaries memo[*selection.Summaries] // by rules
	paths     sync.Map                   // the last *filetree.Dir of each path that was read by itself
	// baseline is git's last answer on dirty files that a rescan has confirmed.
	baseline atomic.Pointer[baseline]
}

// Scan finds and hashes the inputs. It leaves out .claimpin/, claimpin.toml and
// the repository's other worktrees. A file that cannot be read is no error; see
// [Manifest.Unreadable].
func (w *Worktree) Scan(ctx context.Context, opts ScanOptions) (*Snapshot, error) {
	omit := []string{stateDir, configFile}
	for _, dir := range append([]string{w.GitDir, w.CommonDir}, opts.Omit...) {
		if filepath.IsAbs(dir) {
			dir, _ = filepath.Rel(w.Root, fsdir.Resolve(dir))
		}
		if filepath.IsLocal(dir) {
			omit = append(omit, filepath.ToSlash(filepath.Clean(dir)))
		}
	}
	// Another user may be unable to read what this one has hashed.
	owner := fmt.Sprintf("%q %d %d %q", w.Root, fsdir.Identity(w.Root), os.Geteuid(), omit)
	return w.scan(ctx, nil, filetree.Options{
		Location: git.Location(*w),
		Omit:     omit,
		Cache:    cachefile.File{Path: opts.CacheFile, Owner: owner, Fresh: opts.Rehash},
		Progress: opts.Progress,
	})
}

// Rescan returns the present state of the same tree. It hashes only what has
// changed since s, which stays as it is.
func (s *Snapshot) Rescan(ctx context.Context) (*Snapshot, error) {
	later, err := s.worktree.scan(ctx, s.tree, s.options)
	if err == nil {
		later.shared = s.shared
		s.keepBaseline(later)
	}
	return later, err
}

func (w *Worktree) scan(ctx context.Context, earlier *filetree.Dir, options filetree.Options) (*Snapshot, error) {
	tree, err := filetree.Scan(ctx, options, earlier)
	if err != nil {
		return nil, err
	}
	return &Snapshot{worktree: w, options: options, tree: tree, shared: &shared{}}, nil
}

// memo computes the value of each key once, however many goroutines ask.
type memo[T any] struct{ once sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.once.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}
