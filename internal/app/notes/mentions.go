package notes

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// presence is what became of a file that a note mentions.
type presence int

const (
	neverThere presence = iota // the word is not known to name a file of the work tree
	exists
	gone // the repository had the file, and no longer does
)

// mentions looks up the files that notes mention. People shorten paths, so a
// mention matches every file whose path ends with it.
type mentions struct {
	root string
	// present and past are the endings of the paths that exist, and of those
	// that were deleted. They are listed only when a mention is not found as written.
	present, past func() map[string]string
}

func newMentions(r repo) *mentions {
	return &mentions{
		root:    r.root,
		present: sync.OnceValue(func() map[string]string { return endings(allPaths(r.root)) }),
		past:    sync.OnceValue(func() map[string]string { return endings(deletedPaths(r)) }),
	}
}

// look returns a mention's presence, and its path from the root if only one
// path ends with it.
func (m *mentions) look(name string) (string, presence) {
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		name = pathBelow(m.root, native)
	}
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, ":") {
		return name, neverThere
	}
	_, err := os.Lstat(filepath.Join(m.root, filepath.FromSlash(name)))
	switch {
	case err == nil:
		return name, exists
	case m.present()[name] != "":
		return m.present()[name], exists
	case fsdir.Gone(err) && strings.ContainsAny(name, "./") && m.past()[name] != "":
		return m.past()[name], gone
	default:
		return name, neverThere
	}
}

// allPaths lists ignored files too: a note may well name one.
func allPaths(root string) []string {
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

// deletedPaths lists what the last commits and the work tree removed.
func deletedPaths(r repo) []string {
	return slices.Concat(
		r.fields("log", "-n", "2000", "--format=", "--name-only", "--no-renames", "--diff-filter=D", "-z"),
		r.fields("diff-index", "--name-only", "--no-renames", "--diff-filter=D", "-z", "HEAD", "--"),
	)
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
