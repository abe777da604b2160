package task

import (
	"context"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/view/prompt"
)

// maxDiffPaths is how many paths are worth naming to git. With more, it compares all.
const maxDiffPaths = 100

// uncommitted describes the dirty files. It is for a reader only, so what git
// cannot tell is left out.
func (j *Judgement) uncommitted(ctx context.Context) prompt.Uncommitted {
	var u prompt.Uncommitted
	dirty, _ := j.op.Present.Dirty()
	for _, file := range dirty {
		u.Files = append(u.Files, file.Path)
	}
	if len(u.Files) == 0 {
		return u
	}
	// Unlike "git diff", this never refreshes the index.
	args := []string{"--literal-pathspecs", "diff-index", "--numstat", "--no-ext-diff", "--no-textconv", "HEAD", "--"}
	if len(u.Files) <= maxDiffPaths {
		args = append(args, u.Files...)
	}
	out, _ := git.Output(ctx, j.op.Project.Tree.Root, args...)
	for line := range strings.Lines(string(out)) {
		if counts := strings.Fields(line); len(counts) > 2 {
			added, _ := strconv.Atoi(counts[0]) // a binary file has "-"
			deleted, _ := strconv.Atoi(counts[1])
			u.Added, u.Deleted = u.Added+added, u.Deleted+deleted
		}
	}
	return u
}
