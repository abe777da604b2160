package mention

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Presence is what became of a mentioned file.
type Presence int

const (
	// Elsewhere means that the word is not known to name a file of the tree.
	Elsewhere Presence = iota
	// Present means that the file exists.
	Present
	// Gone means that the repository had the file, and no longer does.
	Gone
)

// Tree looks mentions up in a work tree. People shorten paths, so a mention
// matches every file whose path ends with it.
type Tree struct {
	root          string
	present, past func() map[string]string
}

// NewTree returns the tree at root. It lists files and asks git about deleted
// ones only when a mention is not found as written.
func NewTree(ctx context.Context, root string) *Tree {
	return &Tree{
		root:    root,
		present: sync.OnceValue(func() map[string]string { return endings(walk(root)) }),
		past:    sync.OnceValue(func() map[string]string { return endings(deleted(ctx, root)) }),
	}
}

// Look returns a mention's presence, and its path from the root if only one
// path ends with it.
func (t *Tree) Look(name string) (string, Presence) {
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
	case err == nil:
		return name, Present
	case t.present()[name] != "":
		return t.present()[name], Present
	case fsdir.Gone(err) && strings.ContainsAny(name, "./") && t.past()[name] != "":
		return t.past()[name], Gone
	default:
		return name, Elsewhere
	}
}

// Exists reports whether a word names a file or directory of the tree.
func (t *Tree) Exists(word string) bool { return t.present()[word] != "" }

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
// it is empty.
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

// endings maps every tail of a path or directory to the whole path. A tail that
// several have maps to itself.
func endings(paths []string) map[string]string {
	whole, done := map[string]string{}, map[string]bool{}
	for _, name := range paths {
		for ; name != "." && name != "/" && !done[name]; name = path.Dir(name) {
			done[name] = true
			for tail, more := name, true; more; _, tail, more = strings.Cut(tail, "/") {
				if whole[tail] == "" {
					whole[tail] = name
				} else {
					whole[tail] = tail
				}
			}
		}
	}
	return whole
}
