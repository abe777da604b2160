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

// doubtWarnings are the ways in which a pass may be worth less than it seems.
func doubtWarnings(run *evidence.Run) []report.Warning {
	var warnings []report.Warning
	add := func(kind report.WarningKind, detail string) {
		warnings = append(warnings, report.Warning{Kind: kind, Detail: detail})
	}
	if len(run.Replays) > 0 && !run.Replayed() {
		add(report.WarnReplayed, replayDetail(run))
	}
	if len(run.OlderFiles) > 0 {
		var paths []string
		for _, file := range run.OlderFiles {
			paths = append(paths, file.Path)
		}
		add(report.WarnOlderMtime, firstFew(paths)+" changed, yet is dated before an earlier run, so make or cargo may have kept an older build; touch it and run again")
	}
	if failed(run) {
		return warnings
	}
	if run.Tests != nil && run.Tests.Retried {
		add(report.WarnFlaky, strings.TrimSuffix("a test passed only on a retry: "+firstFew(run.Tests.Flaky), ": "))
	}
	if len(run.FailedLines) > 0 {
		var lines []string
		for _, line := range run.FailedLines {
			lines = append(lines, fmt.Sprintf("line %d exited with status %d", line.Number, line.Status))
		}
		add(report.WarnLineFailed, "the command went on after "+firstFew(lines)+"; join its lines with &&, or start it with `set -e`")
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
		case !isFairRepeat(r.Run, check.Run.Run):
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

// isFairRepeat reports whether a run tried the same as the one that counts, and
// was not disturbed. Only then does another result show that the check is flaky.
func isFairRepeat(run, counting *evidence.Run) bool {
	// A run that could not read its program is taken to have started the same.
	sameProgram := run.Executable == nil || counting.Executable == nil || *run.Executable == *counting.Executable
	return sameProgram && !run.Interrupted && run.Refusal == nil && run.Inputs.After == run.Inputs.Before
}

// firstFew joins the first few names. Unlike plain.Some it does not count the
// rest, since a record keeps only the start of most lists.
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
