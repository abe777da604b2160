package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxPointer bounds a file that holds one path or one ref.
const maxPointer = 64 << 10

// Location says where a work tree and its repository are. The paths are
// absolute and free of symlinks. Outside a repository only Root is set.
type Location struct{ Root, GitDir, CommonDir string }

// Find returns the repository that dir, an absolute path free of symlinks,
// belongs to.
func Find(dir string) (Location, bool) {
	if gitDir, workTree, ok := separate(dir); ok {
		if loc, ok := check(workTree, gitDir); ok {
			return loc, true
		}
	}
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for i, ceiling := range ceilings {
		ceilings[i], _ = filepath.EvalSymlinks(ceiling)
	}
	for {
		if loc, ok := At(dir); ok {
			return loc, true
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return Location{}, false
		}
		dir = parent
	}
}

// At returns the repository whose work tree starts exactly at root. As for
// git, a .git that leads to no repository makes none.
func At(root string) (Location, bool) {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Location{}, false
	}
	if !info.IsDir() {
		target, ok := strings.CutPrefix(readPointer(gitDir), "gitdir: ")
		if !ok {
			return Location{}, false
		}
		gitDir = relativeTo(root, target)
	}
	return check(root, gitDir)
}

func check(root, gitDir string) (Location, bool) {
	gitDir, err := filepath.EvalSymlinks(gitDir)
	if err != nil {
		return Location{}, false
	}
	common := gitDir
	if target := readPointer(filepath.Join(gitDir, "commondir")); target != "" {
		if common, err = filepath.EvalSymlinks(relativeTo(gitDir, target)); err != nil {
			return Location{}, false
		}
	}
	for _, part := range []string{filepath.Join(gitDir, "HEAD"), filepath.Join(common, "objects"), filepath.Join(common, "refs")} {
		if _, err := os.Lstat(part); err != nil {
			return Location{}, false
		}
	}
	return Location{Root: root, GitDir: gitDir, CommonDir: common}, true
}

// readPointer returns the line in a small regular file, or "".
func readPointer(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxPointer {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimRight(string(data), "\r\n")
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
