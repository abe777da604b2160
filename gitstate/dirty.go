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

	"github.com/claimpin/claimpin/internal/filetree"
	"github.com/claimpin/claimpin/internal/fsdir"
	"github.com/claimpin/claimpin/internal/gitrepo"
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

// dirtyPaths keeps git's answer for a whole large tree in the cache, with the
// tree that it was given for. While HEAD stays, git is then asked only about
// the paths that differ from that tree.
func (s *Snapshot) dirtyPaths(ctx context.Context) ([]string, error) {
	loc := gitrepo.Location(*s.worktree)
	if s.tree.Files < worthCaching || s.options.Cache.Path == "" {
		return loc.Uncommitted(ctx, nil)
	}
	head, err := s.worktree.Head()
	if err != nil {
		return nil, err
	}
	cache := s.options.Cache.Part("dirty")
	base, note := filetree.Decode(cache.Read())
	if known := strings.Split(note, "\x00"); base != nil && known[0] == head.Commit {
		if changed := slices.Collect(filetree.Differences(base, s.tree)); len(changed) == 0 {
			return known[1:], nil
		} else if len(changed) <= maxPathspecs {
			paths, err := loc.Uncommitted(ctx, changed)
			return append(paths, slices.DeleteFunc(known[1:], func(path string) bool { return within(path, changed) })...), err
		}
	}
	paths, err := loc.Uncommitted(ctx, nil)
	if err != nil {
		return nil, err
	}
	// The answer belongs to this tree only if nothing changed while git looked.
	if after, err := s.Rescan(ctx); err == nil && after.tree.Sum == s.tree.Sum {
		cache.Write(s.tree.Encode(strings.Join(append([]string{head.Commit}, paths...), "\x00")))
	}
	return paths, nil
}

// within reports whether path is one of roots, or lies below one.
func within(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}
