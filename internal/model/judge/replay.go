package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// replayReasons says that a result came from a runner's cache, unless the check
// allows that.
func replayReasons(run *evidence.Run) []report.Reason {
	if !run.Replayed() {
		return nil
	}
	var flags []string
	for _, replay := range run.Replays {
		flags = append(flags, replay.Flag)
	}
	detail := replayDetail(run)
	if run.Definition.Report != "" && len(run.Reports) == 0 {
		detail += "; so it left its old report"
	}
	return []report.Reason{{Verdict: report.NeverRun, Kind: report.KindTests, Detail: detail,
		Advice: "add " + strings.Join(list.Distinct(flags), " and ") + ` to the command (cache = "allow" accepts a replay)`}}
}

func replayDetail(run *evidence.Run) string {
	var runners, what []string
	for _, replay := range run.Replays {
		runners, what = append(runners, replay.Runner), append(what, replay.What)
	}
	return strings.Join(list.Distinct(runners), " and ") + replayWords + firstFew(what)
}

const replayWords = " replayed an old result from its cache: "

// isReplay tells a reason of replayReasons from the others of its kind.
func isReplay(r report.Reason) bool { return strings.Contains(r.Detail, replayWords) }

// missingReport gives the reason for a run that did not write its report.
func missingReport(run *evidence.Run) report.Reason {
	reason := report.Reason{Verdict: report.Missing, Kind: report.KindArtifact, Subject: run.Definition.Report,
		Detail: "is the check's report, and this run did not write it", Advice: "make the command write it"}
	// With -q, Gradle does not say that it left a task out.
	isGradle := slices.ContainsFunc(run.Definition.Command, func(word string) bool { return strings.Contains(word, "gradle") })
	if isGradle && run.ExitStatus == 0 {
		reason.Advice += "; Gradle leaves the old one if the test task is up to date, unless you add " + testresult.GradleRerunFlag
	}
	return reason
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
