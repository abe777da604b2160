package exchange

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

const (
	// maxWalk bounds the directories looked at in a manifest from elsewhere,
	// whose few nodes could describe any number of paths.
	maxWalk = 1 << 20
	// maxNamed is how many paths a warning names.
	maxNamed = 5
)

// untrackedWarning names the inputs of runs that are here but not in git's
// index. It is empty if there are none, or no repository.
func untrackedWarning(ctx context.Context, root string, runs []*record.Record, load gitstate.NodeLoader) string {
	if len(runs) == 0 {
		return ""
	}
	out, err := git.Output(ctx, root, "ls-files", "-z")
	if err != nil {
		return ""
	}
	tracked := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		tracked[name] = true
	}
	type place struct {
		dir  string
		node gitstate.Digest
	}
	var open []place
	for _, r := range runs {
		open = append(open, place{"", r.Manifest()})
	}
	var untracked []string
	for seen := map[place]bool{}; len(open) > 0 && len(seen) < maxWalk; open = open[1:] {
		at := open[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		node, _ := load(at.node)
		items, _ := merkle.Parse(node)
		for _, item := range items {
			name := path.Join(at.dir, item.Name)
			if tracked[name] { // a file, or a submodule with all in it
				continue
			}
			if _, err := os.Lstat(filepath.Join(root, filepath.FromSlash(name))); err != nil {
				continue
			}
			if item.Type == merkle.Directory {
				open = append(open, place{name, gitstate.Digest(item.Sum.String())})
			} else {
				untracked = append(untracked, name)
			}
		}
	}
	if len(untracked) == 0 {
		return ""
	}
	slices.Sort(untracked)
	return "untracked inputs, which a clone will lack: " + some(slices.Compact(untracked)) + "; `git add` them, or exclude them and run the checks again"
}

func some(names []string) string {
	if len(names) <= maxNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
}
