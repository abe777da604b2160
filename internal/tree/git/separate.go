package git

import (
	"os"
	"path/filepath"
)

// separate returns the repository that GIT_DIR and GIT_WORK_TREE name together,
// if dir belongs to it: dir lies in that work tree, and no .git is nearer.
// That is how a work tree without a .git of its own is used. GIT_DIR alone, as
// hooks inherit it, is never followed.
func separate(dir string) (gitDir, workTree string, ok bool) {
	gitDir, workTree = os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE")
	if gitDir == "" || workTree == "" {
		return "", "", false
	}
	gitDir, workTree = resolve(gitDir), resolve(workTree)
	for dir = resolve(dir); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return "", "", false
		}
		if dir == workTree {
			return gitDir, workTree, true
		}
		if dir == filepath.Dir(dir) {
			return "", "", false
		}
	}
}

func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
