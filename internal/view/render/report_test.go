package render

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/report"
)

func printed(colour bool) string {
	now := time.Date(2026, 3, 12, 0, 0, 0, 0, time.UTC)
	confirm := report.Claimpin("confirm", "retry")
	r := &report.Report{
		Task:       "retry-fix",
		Checkpoint: &report.Checkpoint{SavedAt: now.AddDate(0, 0, -2), Commit: "4f1c2ab99", Dirty: []string{"a", "b"}, Drift: report.Drift{Head: "9", Ahead: 1}},
		Items: []report.Item{
			{Type: report.TypeCheck, ID: "docs", Verdict: report.Verified, Run: &report.Run{Trust: report.TrustLocal, Tests: &report.Tests{Passed: 14}}},
			{Type: report.TypeCheck, ID: "lint", Verdict: report.NeverRun, Reasons: []report.Reason{{Detail: "required check"}}, Fix: report.Claimpin("run", "lint")},
			{Type: report.TypeClaim, ID: "retry", Text: "Retries work", Verdict: report.Changed, Fix: confirm, Reasons: []report.Reason{
				{Kind: report.KindRequirement, Subject: "SPEC.md#retries", Detail: `"twice" is now "once"`, Advice: "bring code in line", Fix: confirm},
			}},
		},
	}
	r.Finish()
	var out strings.Builder
	p := New(&out)
	p.Now, p.Colour = now, p.Colour || colour
	p.Report(r)
	return out.String()
}

func TestReportIsWorstFirstAndAligned(t *testing.T) {
	want := `task retry-fix, saved 2 days ago at 4f1c2ab with 2 dirty files; HEAD is 1 commit ahead

changed    retry  Retries work
           requirement SPEC.md#retries: "twice" is now "once"
           fix: bring code in line, then: claimpin confirm retry
never-run  lint   required check
           fix: claimpin run lint
verified   docs   14 tests passed; no rerun needed

1 of 3 verified
`
	if diff := cmp.Diff(want, printed(false)); diff != "" {
		t.Error(diff)
	}
	if coloured := printed(true); !strings.Contains(coloured, "\x1b[32mverified\x1b[0m   docs") {
		t.Errorf("with colour: %q", coloured)
	}
}
