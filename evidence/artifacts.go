package evidence

import (
	"errors"
	"io/fs"
	"os"

	"github.com/bmatcuk/doublestar/v4"
)

func (c *capture) pinArtifacts() {
	for _, pattern := range set(c.Definition.Artifacts) {
		paths := []string{pattern}
		tree := os.DirFS(c.tree.Root)
		if _, err := fs.Lstat(tree, pattern); err != nil {
			if matches, _ := doublestar.Glob(tree, pattern, doublestar.WithNoFollow()); len(matches) > 0 {
				paths = matches
			}
		}
		for _, path := range paths {
			sum, err := c.After.DigestPath(path)
			artifact := Artifact{Path: path, Digest: sum}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				artifact = Artifact{Path: path, Error: err.Error()}
			}
			c.Run.Artifacts = append(c.Run.Artifacts, artifact)
		}
	}
}
