package evidence

import (
	"errors"
	"io/fs"
	"os"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
)

func (c *capture) digestArtifacts(snapshot *gitstate.Snapshot, patterns []string) []Artifact {
	var artifacts []Artifact
	for _, pattern := range list.SortedSet(patterns) {
		paths := []string{pattern}
		tree := os.DirFS(c.tree.Root)
		if _, err := fs.Lstat(tree, pattern); err != nil {
			if matches, _ := doublestar.Glob(tree, pattern, doublestar.WithNoFollow()); len(matches) > 0 {
				paths = matches
			}
		}
		for _, path := range paths {
			sum, err := snapshot.DigestPath(path)
			artifact := Artifact{Path: path, Digest: sum}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				artifact = Artifact{Path: path, Error: err.Error()}
			}
			artifacts = append(artifacts, artifact)
		}
	}
	return artifacts
}
