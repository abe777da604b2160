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

// runWarnings are those that one run shows by itself.
func runWarnings(run *evidence.Run) []report.Warning {
	warnings := doubtWarnings(run)
	if touched := run.Inputs.Touched; len(touched) > 0 {
		warnings = append(warnings, report.Warning{Kind: report.WarnTouched, Detail: "rewritten with the same bytes during the run: " + firstFew(touched)})
	}
	if run.Tests == nil || failed(run) { // a failure often stops a run early
		return warnings
	}
	if warning, fewer := FewerTests(run.Tests); fewer {
		warnings = append(warnings, warning)
	}
	return warnings
}

// FewerTests returns the warning for tests that ran earlier and did not now.
func FewerTests(tests *evidence.Tests) (warning report.Warning, fewer bool) {
	warning = report.Warning{Kind: report.WarnFewerTests, Detail: "ran before, and now skipped or gone: " + firstFew(tests.Lost)}
	if len(tests.Lost) > 0 {
		return warning, true
	}
	warning.Detail = fmt.Sprintf("%s ran, and %d in an earlier run", plain.Count(tests.Ran(), "test"), tests.MostRan)
	return warning, tests.Counted && tests.Ran() < tests.MostRan
}

// historyWarnings gives the warnings that come from a check's other runs.
func (cj *checkJudge) historyWarnings(check *Check) []report.Warning {
	var warnings []report.Warning
	passes, failures := 0, 0
	for _, r := range check.Matching {
		switch {
		case r.Run.Interrupted || r.Run.Refusal != nil || r.Run.Inputs.After != r.Run.Inputs.Before || !sameProgram(r.Run, check.Run.Run):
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
	if !cj.sameDefinition(check.Run.Run) {
		return warnings // a reason says it already
	}
	for _, task := range cj.tasks {
		for _, r := range slices.Backward(task.RecordsOf(record.KindRun, cj.name)) {
			if !cj.sameDefinition(r.Run) {
				return append(warnings, report.Warning{Kind: report.WarnRedefined, Detail: difference(r.Run.Definition, cj.defined.Definition)})
			}
		}
	}
	return warnings
}

// firstFew joins the first few names.
func firstFew(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

// formatDuration writes a duration as the config would.
func formatDuration(d time.Duration) string {
	const day = 24 * time.Hour
	if d%day == 0 {
		return fmt.Sprintf("%dd", d/day)
	}
	return d.String()
}
