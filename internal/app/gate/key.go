package gate

import (
	"path/filepath"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// keyInCheckout reports whether a commit could have put this machine's key where
// it is, or a link on the way to it.
func (g *gate) keyInCheckout() bool {
	key, _ := g.project.Key()
	if key == nil {
		return false
	}
	start, err := filepath.Abs(key.Path())
	if err != nil {
		return true
	}
	// Ever fewer of the path's links are followed, so that one inside the
	// checkout is seen even if it leads out again.
	tree, rest := g.project.Tree, ""
	for start != filepath.Dir(start) {
		resolved, err := filepath.EvalSymlinks(start)
		if err != nil {
			return true
		}
		path := filepath.Join(resolved, rest)
		_, inCheckout := fsdir.Within(tree.Root, path)
		_, inGitDir := fsdir.Within(tree.CommonDir, path)
		if inCheckout && !inGitDir {
			return true
		}
		start, rest = filepath.Dir(start), filepath.Join(filepath.Base(start), rest)
	}
	return false
}
