package gate

import (
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/report"
)

// noteGoneInputs names the only way out for a check whose definition at the
// base names a file that the change has moved or deleted.
func (g *gate) noteGoneInputs(r *report.Report) {
	if g.AcceptPolicy {
		return
	}
	for i := range r.Items {
		item := &r.Items[i]
		if item.Type != report.TypeCheck || !g.inPolicy(item.ID) || item.Verdict == report.Verified {
			continue
		}
		gone, certain := g.goneInput(item.ID)
		if gone == "" || !certain && item.Verdict != report.Failed {
			continue
		}
		advice := "have a maintainer review the change's own " + config.FileName
		if sameDefinition(g.policies.base, g.policies.own, item.ID) {
			advice = "restore it, or correct " + config.FileName + " and have a maintainer review that"
		}
		item.Reasons = append(item.Reasons, report.Reason{Verdict: item.Verdict, Kind: report.KindDefinition, Subject: item.ID,
			Detail: "names " + gone + " in the base's policy, which the change has moved or deleted"})
		for n := range item.Reasons {
			item.Reasons[n].Advice, item.Reasons[n].Fix = advice, g.again("--accept-policy")
		}
		item.Settle(report.Verified)
	}
}

// goneInput returns an input pattern, or a file in the command, that matches
// something at the base and nothing now. Only the first is certain to stop a run.
func (g *gate) goneInput(check string) (gone string, certain bool) {
	scope := inputs.Of(g.project.Config, g.project.Config.Checks[check].Definition())
	manifest, err := g.recorder.Present.Manifest(scope)
	if err != nil {
		return "", false
	}
	unmatched := manifest.Unmatched()
	for _, d := range g.changed {
		if d.How != gitstate.Deleted {
			continue
		}
		for _, pattern := range unmatched {
			if compile(pattern).match(d) {
				return pattern, true
			}
		}
		if slices.Contains(scope.Named, d.Path) {
			gone = d.Path
		}
	}
	return gone, false
}
