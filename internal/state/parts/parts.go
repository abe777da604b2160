// Package parts finds the parts of a split check in a work tree.
package parts

import (
	"context"
	"os"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// Load splits a check, whose inputs in the work tree at root are given. The
// zero cache keeps nothing.
func Load(root string, inputs *gitstate.Manifest, check evidence.Definition, cache cachefile.File) *split.Graph {
	var tree split.Tree
	var files []split.File
	inputs.Walk(func(dir string, entries []gitstate.Entry) {
		files = files[:0]
		for _, e := range entries {
			item := merkle.Item{Name: e.Name, Type: merkle.Type(e.Type), Sum: e.SHA256}
			files = append(files, split.File{Item: item, Input: e.Input, Ignored: e.Ignored})
		}
		tree.Add(dir, files)
	})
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
	var names []string
	for _, part := range graph.Parts {
		if graph.Unsplit == nil {
			names = append(names, part.Name)
		}
	}
	return names, nil
}
