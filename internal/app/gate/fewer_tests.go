package gate

import (
	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/report"
)

// compareTests warns of the tests that ran at the base and do not in the change.
// That does not depend on what the author's task had seen, or dropped.
func (g *gate) compareTests(v *judgement) {
	start := observe.Start{
		Commit: g.base.Fork.Commit,
		// A checkout that is behind lacks the tests of what was merged since.
		Merged:  func(r *record.Record) bool { return g.project.Store.IsExported(r) && g.rules.AtBase(r) },
		Accepts: func(r *record.Record) bool { return g.rules.AtBase(r) || v.judge.Trust(r) != report.TrustForeign },
	}
	for i := range v.report.Items {
		item := &v.report.Items[i]
		if item.Type != report.TypeCheck || item.Verdict != report.Verified {
			continue
		}
		compare := g.compareRuns
		check := v.judge.JudgedCheck(item.ID)
		if check.Shares != nil {
			compare = g.compareParts
		}
		if warning, fewer := judge.FewerTests(compare(check, start)); fewer {
			item.Warnings = list.Filter(item.Warnings, func(w report.Warning) bool { return w.Kind != warning.Kind })
			item.Warnings = append(item.Warnings, warning)
		}
	}
}

// compareRuns returns the tests of a check's run, with what it lost of the base's.
func (g *gate) compareRuns(check *judge.Check, start observe.Start) *evidence.Tests {
	present := g.recorder.Present
	if check.Run == nil || check.Run.Run.Tests == nil {
		return &evidence.Tests{}
	}
	tests := *check.Run.Run.Tests
	earlier := present.StartRun(check.Item.ID, check.Scope, start)
	if earlier == nil || earlier.Run.Tests.Format != tests.Format {
		return &evidence.Tests{}
	}
	then, _ := present.TestOutcomes(earlier.Run.Tests.Outcomes) // without either, only counts are compared
	now, _ := present.TestOutcomes(tests.Outcomes)
	tests.MostRan, tests.Lost = earlier.Run.Tests.Ran(), now.Lost(then, judge.MaxTestsNamed)
	return &tests
}
