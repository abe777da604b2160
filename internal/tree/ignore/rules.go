// Package ignore says which paths of a work tree git ignores and which it
// tracks, and whether earlier answers still hold. It asks the git program, as
// late and as little as it can, and applies the ignore files itself only where
// there is no repository or no git.
package ignore

import (
	"context"
	"os/exec"
	"sync"
	"time"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// FileName is the name of the ignore file that any directory may hold. Callers
// watch those; this package watches every other source of the rules.
const FileName = ".gitignore"

// Rules answers for one work tree during one scan. It is safe for concurrent
// use, and must be closed.
type Rules struct {
	// Stamp describes the sources of the answers. Pass it to the next Open.
	Stamp Stamp
	// Changed says that earlier answers of Ignored are void.
	Changed bool
	// IndexChanged says that earlier answers of Tracked are void.
	IndexChanged bool

	ctx     context.Context
	loc     git.Location
	git     string // the program's path; "" if it cannot be used
	tracked func() (pathList, error)

	mu      sync.Mutex
	matcher matcher
}

type matcher interface {
	ignored(dir string, names []fsdir.Name) ([]bool, error)
	close()
}

// Open prepares the rules of the work tree at loc for a scan that began at
// start. If nothing changed since the earlier stamp, it starts no process.
func Open(ctx context.Context, loc git.Location, earlier Stamp, start time.Time) (*Rules, error) {
	r := &Rules{ctx: ctx, loc: loc}
	if loc.GitDir != "" {
		if path, err := exec.LookPath("git"); err == nil {
			r.git = path
		}
	}
	old := earlier.parse()
	now, err := r.watch(old, start)
	if err != nil {
		return nil, err
	}
	r.Stamp = now.stamp()
	r.Changed = now.rules == unsettled || now.rules != old.rules
	r.IndexChanged = now.index == unsettled || now.index != old.index
	r.tracked = sync.OnceValues(func() (pathList, error) { return r.readIndex(now.foldCase) })
	if r.git != "" {
		r.matcher = &gitMatcher{rules: r}
	} else {
		r.matcher = &ownMatcher{root: loc.Root, excludes: r.excludeFiles(now)}
	}
	return r, nil
}

// Ignored reports for each name in dir whether the rules ignore it, tracked or
// not. The directory is "" or ends in a slash, and must not be ignored itself.
func (r *Rules) Ignored(dir string, names []fsdir.Name) ([]bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.matcher.ignored(dir, names)
}

// Tracked reports whether the index holds path or, for a directory, anything below it.
func (r *Rules) Tracked(path string, isDir bool) (bool, error) {
	list, err := r.tracked()
	return list.holds(path, isDir), err
}

// Close ends the git process that Ignored may have started.
func (r *Rules) Close() { r.matcher.close() }

// command names the work tree, so that core.worktree or core.bare cannot make
// git answer for another one.
func (r *Rules) command(args ...string) *exec.Cmd {
	return git.Command(r.ctx, r.loc.Root, append([]string{"--work-tree=" + r.loc.Root}, args...)...)
}
