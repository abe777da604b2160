// Package parts finds the parts of a split check in a work tree.
package parts

import (
	"context"
	"os"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/tree/selection"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// Load splits a check, whose inputs in the work tree at root are given. The
// zero cache keeps nothing.
func Load(root string, inputs *gitstate.Manifest, check evidence.Definition, cache cachefile.File) *split.Graph {
	var tree split.Tree
	(*selection.Selection)(inputs).Walk(tree.Add)
	return split.Load(split.Request{
		Tool: split.Tool(check.Split), Dir: check.Dir, Command: check.Command, Shared: check.ExtraInputs,
		Tree: &tree, Files: os.DirFS(root), Root: root, Cache: cache,
	})
}

// Packages returns the names of the packages that a check in dir would be split
// into. There are none where the tool has no module or workspace there.
func Packages(ctx context.Context, tree *gitstate.Worktree, tool evidence.Split, dir string) ([]string, error) {
	snapshot, err := tree.Scan(ctx, gitstate.ScanOptions{})
	if err != nil {
		return nil, err
	}
	files, err := snapshot.Select(gitstate.Scope{})
	if err != nil {
		return nil, err
	}
	graph := Load(tree.Root, files, evidence.Definition{Split: tool, Dir: dir}, cachefile.File{})
	if graph.Unsplit != nil {
		return nil, nil //nolint:nilerr // A project that cannot be split has no packages.
	}
	var names []string
	for _, part := range graph.Parts {
		names = append(names, part.Name)
	}
	return names, nil
}
