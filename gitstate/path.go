package gitstate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

var errOutside = errors.New("leads out of the work tree")

// DigestPath returns the plain SHA-256 of a file, or the Merkle root of all
// that is in a directory, ignored or not. It follows symlinks in path only as
// long as they stay in the work tree, and never opens a FIFO. The error for a
// path that does not exist is fs.ErrNotExist.
func (w *Worktree) DigestPath(path string) (Digest, error) {
	return (&Snapshot{worktree: w, shared: &shared{}}).DigestPath(path)
}

// DigestPath is [Worktree.DigestPath] through the snapshot's cache, so that a
// large artifact is read again only when it has changed. It describes the path
// as it is now, not as it was during the scan.
func (s *Snapshot) DigestPath(path string) (Digest, error) {
	digest, err := s.digestPath(path)
	if fsdir.Gone(err) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return "", &fs.PathError{Op: "digest", Path: path, Err: err}
	}
	return digest, nil
}

func (s *Snapshot) digestPath(name string) (Digest, error) {
	resolved, err := s.worktree.resolve(name)
	if err != nil {
		return "", err
	}
	child, err := s.scanPath(resolved)
	switch {
	case err != nil:
		return "", err
	case child.Err != nil:
		return "", child.Err
	case child.Type == 0 && !isDir(resolved):
		return "", fsdir.ErrNotRegular
	case child.Type == 0:
		return digestOf([]byte(merkle.Header)), nil
	case child.Dir != nil && child.Dir.Unreadable > 0:
		all, _ := selection.New(child.Dir, selection.Rules{}, nil) // there is no pattern to refuse
		first := (*Manifest)(all).Unreadable()[0]
		return "", fmt.Errorf("%s: %w", first.Path, first.Err)
	}
	return Digest(child.Sum.String()), nil
}

// resolve returns the absolute path, free of symlinks, of a path in the tree.
func (w *Worktree) resolve(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", errOutside
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(w.Root, name))
	if err != nil {
		return "", err
	}
	if _, inside := fsdir.Within(w.Root, resolved); !inside {
		return "", errOutside
	}
	return resolved, nil
}

// scanPath hashes all at an absolute path, ignored or not. The result has no
// type if there is nothing to hash.
func (s *Snapshot) scanPath(abs string) (filetree.Child, error) {
	parent, name := filepath.Split(abs)
	options := filetree.Options{
		Location: git.Location{Root: parent},
		Only:     name,
		Cache:    s.options.Cache.Part("path " + abs),
		Progress: s.options.Progress,
	}
	if abs == s.worktree.Root {
		options.Omit = []string{name + "/" + stateDir}
	}
	stored, _ := s.shared.paths.Load(abs)
	earlier, _ := stored.(*filetree.Dir)
	tree, err := filetree.Scan(context.Background(), options, earlier)
	if err != nil {
		return filetree.Child{}, err
	}
	s.shared.paths.Store(abs, tree)
	if child, ok := tree.Lookup(name); ok {
		return child, nil
	}
	return filetree.Child{}, nil
}
