package judge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

func failed(run *evidence.Run) bool {
	return run.ExitStatus != 0 || TestsFail(run.Tests)
}

// TestsFail reports whether a run's tests, which may be nil, show a failure.
func TestsFail(tests *evidence.Tests) bool {
	return tests != nil && (tests.Failed > 0 || len(tests.Problems) > 0)
}

// runWarnings are those that one run shows by itself.
func runWarnings(run *evidence.Run) []report.Warning {
	var warnings []report.Warning
	if touched := run.Inputs.Touched; len(touched) > 0 {
		warnings = append(warnings, report.Warning{Kind: report.WarnTouched, Detail: "rewritten with the same bytes during the run: " + some(touched)})
	}
	switch tests := run.Tests; {
	case tests == nil || failed(run): // a failure often stops a run early
	case len(tests.Lost) > 0:
		warnings = append(warnings, report.Warning{Kind: report.WarnFewerTests, Detail: "ran before, and now skipped or gone: " + some(tests.Lost)})
	case tests.Counted && tests.Ran() < tests.MostRan:
		warnings = append(warnings, report.Warning{Kind: report.WarnFewerTests,
			Detail: fmt.Sprintf("%s ran, and %d in an earlier run", plain.Count(tests.Ran(), "test"), tests.MostRan)})
	}
	return warnings
}

// history gives the warnings that come from a check's other runs.
func (t *trial) history(check *Check) []report.Warning {
	var warnings []report.Warning
	passes, failures := 0, 0
	for _, r := range check.Matching {
		switch {
		case r.Run.Interrupted || r.Run.Inputs.After != r.Run.Inputs.Before:
		case failed(r.Run):
			failures++
		default:
			passes++
		}
	}
	if passes > 0 && failures > 0 {
		warnings = append(warnings, report.Warning{Kind: report.WarnFlaky,
			Detail: fmt.Sprintf("on this same content, %s failed and %d passed", plain.Count(failures, "run"), passes)})
	}
	if !t.sameDefinition(check.Run.Run) {
		return warnings // a reason says it already
	}
	for _, task := range t.tasks {
		for _, r := range slices.Backward(task.RecordsOf(record.KindRun, t.name)) {
			if !t.sameDefinition(r.Run) {
				return append(warnings, report.Warning{Kind: report.WarnRedefined, Detail: difference(r.Run.Definition, t.defined.Definition)})
			}
		}
	}
	return warnings
}

// some joins the first few names.
func some(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

// span writes a duration as the config would.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	if d%day == 0 {
		return fmt.Sprintf("%dd", d/day)
	}
	return d.String()
}
