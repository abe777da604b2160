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
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxPathspecs is the number of changed paths past which asking git about the
// whole tree is no slower than asking about each.
const maxPathspecs = 32

// largeTree is the number of files from which git's answer is kept between processes.
const largeTree = 2000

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
		case ok, !pathglob.Within(path, s.options.Omit...) && s.worktree.lacks(path): // a directory took its place, or nothing did
			files = append(files, DirtyFile{Path: path})
		}
	}
	return files, nil
}

func (w *Worktree) lacks(path string) bool {
	_, err := os.Lstat(filepath.Join(w.Root, path))
	return fsdir.Gone(err)
}

// baseline is an answer of git's: the paths at which a tree differed from a commit.
type baseline struct {
	tree   *filetree.Dir
	commit string
	paths  []string
}

const baselinePart = "dirty"

// dirtyPaths starts from a baseline where it can. Git is then asked only about
// the paths at which the tree or HEAD has moved since.
func (s *Snapshot) dirtyPaths(ctx context.Context) ([]string, error) {
	loc := git.Location(*s.worktree)
	head, err := s.worktree.Head()
	if err != nil {
		return nil, err
	}
	base := s.lastBaseline()
	moved, usable := s.movedSince(ctx, base, head.Commit)
	var paths []string
	if usable {
		paths = slices.DeleteFunc(slices.Clone(base.paths), func(path string) bool { return pathglob.Within(path, moved...) })
	}
	if !usable || len(moved) > 0 {
		found, err := loc.Uncommitted(ctx, moved)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	if !usable || base.commit != head.Commit {
		s.baseline.Store(&baseline{s.tree, head.Commit, slices.Clone(paths)})
	}
	return paths, nil
}

// lastBaseline returns that of an earlier scan or the cache, or nil.
func (s *Snapshot) lastBaseline() *baseline {
	if known := s.shared.baseline.Load(); known != nil || s.tree.Files < largeTree {
		return known
	}
	tree, note := filetree.Decode(s.options.Cache.Part(baselinePart).Read())
	if tree == nil {
		return nil
	}
	fields := strings.Split(note, "\x00")
	known := &baseline{tree, fields[0], fields[1:]}
	s.shared.baseline.Store(known)
	return known
}

// movedSince returns the paths at which the tree or HEAD has moved since a
// baseline. It is not usable if there are too many, or if they cannot be told.
func (s *Snapshot) movedSince(ctx context.Context, base *baseline, commit string) (moved []string, usable bool) {
	if base == nil {
		return nil, false
	}
	if base.commit != commit {
		var err error
		if moved, err = git.Location(*s.worktree).Between(ctx, base.commit, commit); err != nil {
			return nil, false // the old commit may be gone
		}
	}
	moved = slices.AppendSeq(moved, filetree.Differences(base.tree, s.tree))
	slices.Sort(moved)
	moved = slices.Compact(moved)
	if len(moved) > maxPathspecs {
		return nil, false
	}
	return moved, true
}

// keepBaseline keeps git's answer for s if the later snapshot shows that
// nothing changed while git was looking.
func (s *Snapshot) keepBaseline(later *Snapshot) {
	b := s.baseline.Swap(nil)
	if b == nil || later.tree.Sum != s.tree.Sum {
		return
	}
	if head, err := s.worktree.Head(); err != nil || head.Commit != b.commit {
		return
	}
	s.shared.baseline.Store(b)
	if s.tree.Files >= largeTree {
		note := strings.Join(append([]string{b.commit}, b.paths...), "\x00")
		s.options.Cache.Part(baselinePart).Write(s.tree.Encode(note)...)
	}
}
