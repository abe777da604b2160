package exchange

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/installed"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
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
	var extraPatterns, built []string
	for _, r := range runs {
		open = append(open, place{"", r.Manifest()})
		if r.Run != nil {
			scope := r.Run.RecordedScope()
			for _, part := range append([]gitstate.Scope{scope}, scope.Also...) {
				extraPatterns = append(extraPatterns, part.Extra...)
			}
			for _, artifact := range r.Run.Inputs.Built {
				built = append(built, artifact.Path)
			}
		}
	}
	extra, _ := pathglob.Compile(list.Distinct(extraPatterns)) // a bad pattern matches nothing
	var untracked, private []string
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
			switch isExtra := pathglob.Matches(extra, name); {
			case slices.Contains(built, name), isExtra && installed.Dir(name) != "": // a clone builds or installs these
			case item.Type == merkle.Directory:
				open = append(open, place{name, gitstate.Digest(item.Sum.String())})
			case isExtra:
				private = append(private, name)
			default:
				untracked = append(untracked, name)
			}
		}
	}
	var sentences []string
	if len(untracked) > 0 {
		sentences = append(sentences, "untracked inputs, which a clone will lack: "+plain.Some(list.SortedSet(untracked), maxNamed)+"; `git add` them, or exclude them and run the checks again")
	}
	// These may hold secrets, so nobody is told to commit them.
	if len(private) > 0 {
		sentences = append(sentences, "extra inputs that stay on this machine: "+plain.Some(list.SortedSet(private), maxNamed)+"; a clone without them must run the checks itself")
	}
	return strings.Join(sentences, "; also ")
}
