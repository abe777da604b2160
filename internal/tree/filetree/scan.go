package filetree

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/ignore"
)

// Options says what to scan.
type Options struct {
	Location git.Location
	// Only, if set, is the one name in the root to scan. No ignore rules apply.
	Only string
	// Omit lists paths that are never inputs.
	Omit []string
	// Cache keeps the tree between processes. Its owner must cover the fields above.
	Cache cachefile.File
	// Progress, if set, is told how many bytes of the total have been hashed.
	Progress func(done, total int64)
}

// Rough costs, by which a scan decides whether what it learned is worth
// rewriting the cache for. After a small edit in a large tree it is not.
const (
	costOfGit     = 2 * time.Millisecond
	costOfOpen    = 15 * time.Microsecond
	costOfName    = 500 * time.Nanosecond // to list it
	costOfByte    = time.Nanosecond       // to hash it
	costOfSave    = 200 * time.Microsecond
	costOfSaving  = 50 * time.Nanosecond // one entry
	expectedScans = 4                    // that will profit from a save
)

type scanner struct {
	Options
	ctx   context.Context
	start time.Time
	slots chan struct{} // bounds the goroutines, and with them the open directories
	spent atomic.Int64  // the time that a saved cache would spare the next scan

	mu     sync.Mutex // guards the rest, and every Dir's errs
	jobs   []job
	queued int64 // the size of the jobs' files
}

// Scan returns the present tree. It starts from earlier, a result of the same
// options, or if that is nil from the cache.
func Scan(ctx context.Context, opts Options, earlier *Dir) (*Dir, error) {
	s := &scanner{Options: opts, ctx: ctx, start: time.Now(), slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	if earlier == nil {
		earlier, _ = Decode(opts.Cache.Read())
	}
	root, err := fsdir.Open(opts.Location.Root)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", opts.Location.Root, err)
	}
	defer root.Close()
	tree := s.walk(root, "", earlier, inherited{})
	if tree.Err == nil {
		s.hash(root)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if tree.Err != nil {
		return nil, fmt.Errorf("scan %s: %w", opts.Location.Root, tree.Err)
	}
	tree.summarize(nil)
	worthIt := expectedScans*time.Duration(s.spent.Load()) > costOfSave+time.Duration(tree.Files)*costOfSaving
	if opts.Cache.Path != "" && (worthIt || opts.Cache.Fresh) {
		opts.Cache.Write(tree.Encode("")...)
	}
	return tree, nil
}

func (s *scanner) spend(cost time.Duration) { s.spent.Add(int64(cost)) }

// spawn runs work on another goroutine if one is free, else on this one.
func (s *scanner) spawn(wg *sync.WaitGroup, work func()) {
	select {
	case s.slots <- struct{}{}:
		wg.Go(func() {
			work()
			<-s.slots
		})
	default:
		work()
	}
}

// inherited is what a directory inherits from those above it.
type inherited struct {
	tree       *workTree
	ignored    bool // so only tracked files count
	reclassify bool // ignore rules have changed
	retrack    bool // an index has changed
}

// workTree is the top work tree, a submodule or a nested repository.
type workTree struct {
	*ignore.Rules
	prefix string
	outer  *workTree
}

// walk scans the open directory at prefix, which is "" or ends in a slash.
func (s *scanner) walk(handle fsdir.Dir, prefix string, old *Dir, at inherited) *Dir {
	if err := s.ctx.Err(); err != nil {
		return failed(err)
	}
	if old == nil {
		old = &Dir{}
	}
	d, err := s.list(handle, prefix, old)
	if err != nil {
		return failed(err)
	}
	if s.Only == "" {
		loc, starts := s.workTreeAt(prefix, d)
		if starts && prefix != "" && loc.CommonDir == s.Location.CommonDir {
			return &Dir{stale: true} // another worktree of this repository
		}
		if starts {
			rules, err := ignore.Open(s.ctx, loc, old.stamp, s.start)
			if err != nil {
				return failed(err)
			}
			defer rules.Close()
			d.stamp = rules.Stamp
			if d.stamp != old.stamp {
				s.spend(costOfGit + time.Duration(old.Files)*costOfName)
			}
			at = inherited{tree: &workTree{rules, prefix, at.tree}, reclassify: rules.Changed, retrack: at.retrack || rules.IndexChanged}
		}
		if d.Len() == 0 && at.tree.hidesDir(s.Location.Root, prefix) {
			return failed(sandbox.ErrHidden)
		}
		at.reclassify = s.rulesChanged(handle, d, old, at) || at.reclassify
		if err := s.classify(handle, prefix, d, at); err != nil {
			return failed(err)
		}
	}
	s.visit(handle, prefix, d, old, at)
	return d
}

func failed(err error) *Dir { return &Dir{Err: err, stale: true} }

// visit stats the files of d and walks its directories.
func (s *scanner) visit(handle fsdir.Dir, prefix string, d, old *Dir, at inherited) {
	count := 0
	for i := range d.entries {
		if e := &d.entries[i]; e.kind == fsdir.Directory && e.counts() {
			count++
		}
	}
	if count > 0 {
		s.descend(handle, prefix, d, old, at, count)
	}
	s.statFiles(handle, prefix, d, at.tree)
	d.stale = d.stale || len(d.subs) != len(old.subs)
}

func (s *scanner) descend(handle fsdir.Dir, prefix string, d, old *Dir, at inherited, count int) {
	var wg sync.WaitGroup
	d.subs = make([]*Dir, 0, count)
	for i := range d.entries {
		e := &d.entries[i]
		if e.kind != fsdir.Directory || !e.counts() {
			continue
		}
		d.subs = append(d.subs, nil)
		result, name, below := &d.subs[len(d.subs)-1], d.nameOf(e), at
		below.ignored = e.flags&ignored != 0
		s.spawn(&wg, func() {
			sub, err := handle.Sub(d.nameNUL(e))
			if err == nil {
				*result = s.walk(sub, prefix+name+"/", old.sub(name), below)
				sub.Close()
			} else {
				*result = failed(err)
			}
			if fsdir.Gone((*result).Err) {
				*result = &Dir{stale: true}
			}
			(*result).name = name
		})
	}
	wg.Wait()
	for _, sub := range d.subs {
		d.stale = d.stale || sub.stale
	}
}
