// Package gitstate gives the content of a work tree an identity: a SHA-256
// Merkle root over the path, type, executable bit and raw bytes of its inputs.
// Commits and times play no part, so the identity survives a commit, a squash
// or a clone, and changes with any edit, even one that git status hides.
//
// Inputs are the tracked and the untracked, unignored files, including those of
// submodules and nested repositories. Ignored files are left out, so editing
// one changes nothing unless a Scope names it.
//
// Paths are slash-separated and relative to the root. Nothing here writes to
// the repository.
package gitstate

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/internal/tree/git"
)

// claimpin's own files at the root, which are never inputs.
const (
	stateDir   = ".claimpin"
	configFile = "claimpin.toml"
)

// Digest is a SHA-256 digest in lowercase hex.
type Digest string

// Worktree is a directory tree, usually a checkout. Its paths are absolute and
// free of symlinks.
type Worktree struct {
	Root      string
	GitDir    string // "" outside a repository
	CommonDir string // shared by all worktrees of the repository
}

// Open returns the work tree that dir lies in. Outside a repository, its root
// is the nearest directory that holds .claimpin/, else dir. Open starts no
// process, and is not misled by the variables that git hands to its hooks.
func Open(dir string) (*Worktree, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open the work tree: %w", err)
	}
	if !isDir(dir) {
		return nil, fmt.Errorf("open the work tree: %s is not a directory", dir)
	}
	if loc, ok := git.Find(dir); ok {
		return (*Worktree)(&loc), nil
	}
	for root := dir; ; root = filepath.Dir(root) {
		if isDir(filepath.Join(root, stateDir)) {
			return &Worktree{Root: root}, nil
		}
		if root == filepath.Dir(root) {
			return &Worktree{Root: dir}, nil
		}
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Head is what a work tree has checked out.
type Head struct {
	Commit string // "" before the first commit, and outside a repository
	Branch string // without refs/heads/; "" when detached
}

// Head reads the present HEAD. It starts git only where refs are not plain
// files, as in a reftable repository.
func (w *Worktree) Head() (Head, error) {
	if w.GitDir == "" {
		return Head{}, nil
	}
	commit, branch, err := git.Location(*w).Head()
	if err != nil {
		return Head{}, fmt.Errorf("read HEAD: %w", err)
	}
	return Head{Commit: commit, Branch: branch}, nil
}
