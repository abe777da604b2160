package gate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/report"
)

// maxConvertedBytes bounds a file that is tried with other line ends.
const maxConvertedBytes = 8 << 20

// explainInputs names the two causes of changed inputs that the author did not
// bring about and cannot see: converted line ends, and a base that has moved.
// It changes no verdict.
func (g *gate) explainInputs(ctx context.Context, v *judgement) {
	causes := &causes{gate: g, ctx: ctx}
	for i := range v.report.Items {
		item := &v.report.Items[i]
		for n := range item.Reasons {
			reason, check := &item.Reasons[n], item.Reasons[n].Check
			if item.Type == report.TypeCheck {
				check = item.ID
			}
			if reason.Kind != report.KindInput || reason.Verdict != report.Changed || reason.Subject == "" || check == "" {
				continue
			}
			run := v.judge.JudgedCheck(check).Run
			switch {
			case run == nil || g.rules.Fresh[run.ID] || slices.Contains(run.Run.Inputs.Written, reason.Subject):
			case causes.lineEnds(run, reason.Subject):
				reason.Detail = "differs only in line endings (CRLF and LF), which a checkout converted"
				reason.Advice = "give it one line ending everywhere, as with `* text=auto eol=lf` in .gitattributes"
			case causes.baseMoved(run, reason.Subject):
				reason.Detail += " on the base, which has moved since the run"
				reason.Advice = ""
			}
		}
	}
}

// causes keeps what it has read of manifests and of earlier states of the base.
type causes struct {
	*gate
	ctx   context.Context
	nodes memo.Map[gitstate.Digest, []merkle.Item]
	bases memo.Map[string, *baseline.Tree]
}

// lineEnds reports whether the run saw the file with other line ends and no
// other difference.
func (c *causes) lineEnds(run *record.Record, name string) bool {
	then, known := c.recorded(run.Run.Inputs.Before, name)
	if !known {
		return false
	}
	data, err := limit.ReadFile(c.project.InTree(name), maxConvertedBytes)
	if err != nil || sha256.Sum256(data) == then {
		return false
	}
	lf := withLF(data)
	crlf := bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))
	return sha256.Sum256(lf) == then || sha256.Sum256(crlf) == then
}

// recorded looks a file up in a run's manifest.
func (c *causes) recorded(node gitstate.Digest, name string) (sum merkle.Sum, known bool) {
	for part := range strings.SplitSeq(name, "/") {
		items, _ := c.nodes.Get(node, func(node gitstate.Digest) ([]merkle.Item, error) {
			data, err := c.project.Store.Blob(node)
			if err != nil {
				return nil, err
			}
			return merkle.Parse(data)
		})
		at := slices.IndexFunc(items, func(item merkle.Item) bool { return item.Name == part })
		if at < 0 {
			return sum, false
		}
		sum = items[at].Sum
		node = gitstate.Digest(sum.String())
	}
	return sum, true
}

// baseMoved reports whether the checkout took a change to the path from the base
// after the run was made.
func (c *causes) baseMoved(run *record.Record, name string) bool {
	then, err := c.bases.Get(run.Commit, func(commit string) (*baseline.Tree, error) { return c.base.AsSeenFrom(c.ctx, commit) })
	if err == nil {
		return c.base.Fork.Differs(then, name)
	}
	// A shallow clone lacks the run's commit. The file is then put down to the
	// base where the checkout has the base's version and the run had no edit of it.
	concerns := func(file string) bool { return name == "." || file == name || strings.HasPrefix(file, name+"/") }
	return !slices.ContainsFunc(slices.Concat(c.changed, c.behind), func(d baseline.Difference) bool { return concerns(d.Path) }) &&
		!slices.ContainsFunc(run.Dirty, func(f gitstate.DirtyFile) bool { return concerns(f.Path) })
}
