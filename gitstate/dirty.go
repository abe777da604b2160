package gitstate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// maxPathspecs is the number of changed paths past which asking git about the
// whole tree is no slower than asking about each.
const maxPathspecs = 32

// DirtyFile is an input that differs from HEAD. A submodule or nested
// repository is one DirtyFile, with the Merkle root of its inputs.
type DirtyFile struct {
	Path   string `json:"path"`
	Digest Digest `json:"digest,omitempty"` // "" if it was deleted; zeros if it is unreadable
}

// Dirty returns the inputs that differ from HEAD, untracked ones included,
// sorted by path. Git decides, since only it knows what filters and line-end
// conversion make of a file; call Dirty before the tree may have changed. The
// result describes a state and proves nothing: identity is [Manifest.Root].
// Without a repository or the git program it is empty.
func (s *Snapshot) Dirty(ctx context.Context) ([]DirtyFile, error) {
	if s.worktree.GitDir == "" {
		return nil, nil
	}
	paths, err := s.dirtyPaths(ctx)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("compare the work tree with HEAD: %w", err)
	}
	slices.Sort(paths)
	var files []DirtyFile
	for _, path := range slices.Compact(paths) {
		child, ok := s.tree.Lookup(path)
		switch {
		case ok && (child.Dir == nil || child.Dir.IsWorkTree()):
			files = append(files, DirtyFile{Path: path, Digest: Digest(child.Sum.String())})
		case ok, !within(path, s.options.Omit) && s.worktree.lacks(path): // a directory took its place, or nothing did
			files = append(files, DirtyFile{Path: path})
		}
	}
	return files, nil
}

func (w *Worktree) lacks(path string) bool {
	_, err := os.Lstat(filepath.Join(w.Root, path))
	return fsdir.Gone(err)
}

// dirtyPaths starts from a baseline in the cache where it can: an earlier tree
// and commit, with the paths at which they differed. Git is then asked only
// about the paths at which the tree or HEAD has moved since.
func (s *Snapshot) dirtyPaths(ctx context.Context) ([]string, error) {
	loc := git.Location(*s.worktree)
	if s.tree.Files < worthCaching || s.options.Cache.Path == "" {
		return loc.Uncommitted(ctx, nil)
	}
	head, err := s.worktree.Head()
	if err != nil {
		return nil, err
	}
	base, note := filetree.Decode(s.options.Cache.Part(baselinePart).Read())
	known := strings.Split(note, "\x00")
	commit, known := known[0], known[1:]
	var moved []string
	usable := base != nil
	if usable && commit != head.Commit {
		moved, err = loc.Between(ctx, commit, head.Commit)
		usable = err == nil // the old commit may be gone
	}
	if usable {
		moved = slices.AppendSeq(moved, filetree.Differences(base, s.tree))
		slices.Sort(moved)
		moved = slices.Compact(moved)
	}
	if !usable || len(moved) > maxPathspecs {
		known, moved, usable = nil, nil, false
	}
	paths := slices.DeleteFunc(known, func(path string) bool { return within(path, moved) })
	if !usable || len(moved) > 0 {
		found, err := loc.Uncommitted(ctx, moved)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	if !usable || commit != head.Commit {
		s.baseline.Store(&baseline{head, slices.Clone(paths)})
	}
	return paths, nil
}

const baselinePart = "dirty"

// baseline is an answer of git's that waits for a rescan to confirm it.
type baseline struct {
	head  Head
	paths []string
}

// keepBaseline caches git's answer for s if the later snapshot shows that
// nothing changed while git was looking.
func (s *Snapshot) keepBaseline(later *Snapshot) {
	b := s.baseline.Swap(nil)
	if b == nil || later.tree.Sum != s.tree.Sum {
		return
	}
	if head, err := s.worktree.Head(); err == nil && head == b.head {
		note := strings.Join(append([]string{head.Commit}, b.paths...), "\x00")
		s.options.Cache.Part(baselinePart).Write(s.tree.Encode(note)...)
	}
}

// within reports whether path is one of roots, or lies below one.
func within(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}
