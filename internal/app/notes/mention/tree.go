package mention

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/claimpin/claimpin/internal/tree/git"
)

// Presence is what became of a mentioned file.
type Presence int

const (
	// Elsewhere means that the word is not known to name a file of the tree.
	Elsewhere Presence = iota
	// Present means that the file exists.
	Present
	// Gone means that the word names a file of the tree that does not exist.
	Gone
)

// Tree looks mentions up in a work tree. People shorten paths, so a mention
// matches every file whose path ends with it.
type Tree struct {
	root          string
	present, past func() map[string]bool
}

// NewTree returns the tree at root. It lists files and asks git about deleted
// ones only when a mention is not found as written.
func NewTree(ctx context.Context, root string) *Tree {
	return &Tree{
		root:    root,
		present: sync.OnceValue(func() map[string]bool { return endings(walk(root)) }),
		past:    sync.OnceValue(func() map[string]bool { return endings(deleted(ctx, root)) }),
	}
}

// Look returns the mention's path relative to the root, and its presence.
func (t *Tree) Look(m Mention) (string, Presence) {
	name := m.Path
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		relative, err := filepath.Rel(t.root, native)
		if err != nil {
			return name, Elsewhere
		}
		name = filepath.ToSlash(relative)
	}
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, ":") {
		return name, Elsewhere
	}
	_, err := os.Lstat(filepath.Join(t.root, filepath.FromSlash(name)))
	switch {
	case err == nil || t.present()[name]:
		return name, Present
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
		return name, Elsewhere
	case m.Sure || strings.ContainsAny(name, "./") && t.past()[name]:
		return name, Gone
	default:
		return name, Elsewhere
	}
}

// walk lists ignored files too: a note may well name one.
func walk(root string) []string {
	var paths []string
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		paths = append(paths, name)
		return nil
	})
	return paths
}

// deleted lists what the last commits and the work tree removed. Without git
// it is empty, and only sure mentions are reported.
func deleted(ctx context.Context, root string) []string {
	var paths []string
	for _, args := range [][]string{
		{"log", "-n", "2000", "--format=", "--name-only", "--no-renames", "--diff-filter=D", "-z"},
		{"diff-index", "--name-only", "--no-renames", "--diff-filter=D", "-z", "HEAD", "--"},
	} {
		if out, err := git.Output(ctx, root, args...); err == nil {
			paths = append(paths, strings.Split(string(out), "\x00")...)
		}
	}
	return paths
}

// endings holds every path and directory, and every tail of one.
func endings(paths []string) map[string]bool {
	set, done := map[string]bool{}, map[string]bool{}
	for _, name := range paths {
		for ; name != "." && name != "/" && !done[name]; name = path.Dir(name) {
			done[name] = true
			for tail, more := name, true; more; _, tail, more = strings.Cut(tail, "/") {
				set[tail] = true
			}
		}
	}
	return set
}
