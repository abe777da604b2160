package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// Passed reports whether a run passed on the content that it ran on. It takes
// no account of the config, the signer, or what has changed since.
func Passed(run *evidence.Run) bool {
	return len(slices.Concat(exitReasons(run), testReasons(run, 0), unstableInputs(run, ""), unbuiltArtifacts(run))) == 0
}

// failed reports whether the command or one of its tests failed.
func failed(run *evidence.Run) bool { return run.ExitStatus != 0 || testsFail(run.Tests) }

// testsFail reports whether a run's tests, which may be nil, show a failure.
func testsFail(tests *evidence.Tests) bool {
	return tests != nil && (tests.Failed > 0 || len(tests.Problems) > 0)
}

func exitReasons(run *evidence.Run) []report.Reason {
	var detail string
	switch {
	case run.Refusal != nil:
		return []report.Reason{refusalReason(run)}
	case run.TimedOut:
		detail = "timed out after " + run.Timeout.String()
	case run.Interrupted:
		detail = strings.TrimSuffix("was interrupted by "+run.Signal, " by ")
	case run.Signal != "":
		detail = "was killed by " + run.Signal
	case run.ExitStatus != 0:
		detail = fmt.Sprintf("exited with status %d", run.ExitStatus)
	default:
		return nil
	}
	return []report.Reason{{Verdict: report.Failed, Kind: report.KindExit, Detail: "`" + record.CommandLine(run.Definition) + "` " + detail, Advice: failureAdvice(run)}}
}

func failureAdvice(run *evidence.Run) string {
	if run.Interrupted {
		return ""
	}
	if run.Log == "" {
		return "mend the cause"
	}
	return "mend the cause (`claimpin show " + run.Check + " --log`)"
}

func testReasons(run *evidence.Run, minTests int) []report.Reason {
	if run.Refusal != nil {
		return nil // exitReasons has the cause
	}
	reasons := replayReasons(run)
	add := func(verdict report.Verdict, subject, advice, detail string) {
		reasons = append(reasons, report.Reason{Verdict: verdict, Kind: report.KindTests, Subject: subject, Detail: detail, Advice: advice})
	}
	// A part may have no tests, so a split check's are counted over all its runs.
	isPart := len(run.Parts) > 0
	if run.Definition.Report != "" && len(run.Reports) == 0 && !isPart && !run.Replayed() {
		reasons = append(reasons, missingReport(run))
	}
	for _, file := range run.Reports {
		if file.Error != "" {
			add(report.Unknown, file.Path, "make the command write a whole report", "could not be read: "+file.Error)
		}
	}
	tests := run.Tests
	switch {
	case testsFail(tests):
		add(report.Failed, "", failureAdvice(run), failures(tests))
	case run.ExitStatus != 0 || len(reasons) > 0 || isPart:
	case tests != nil && tests.Counted && tests.Ran() == 0:
		add(report.NeverRun, "", "make the command select some tests", strings.TrimSuffix(fmt.Sprintf("no test ran; %d skipped", tests.Skipped), "; 0 skipped"))
	case tests != nil && tests.Counted && tests.Ran() < minTests:
		add(report.NeverRun, "", "find out why tests are missing", fmt.Sprintf("%s ran, and min_tests is %d", plain.Count(tests.Ran(), "test"), minTests))
	case minTests > 0 && (tests == nil || !tests.Counted):
		add(report.Unknown, "", "give the check a report, or a flag that makes the runner count (go test -v)",
			fmt.Sprintf("min_tests is %d, and the output has no count of tests", minTests))
	}
	return reasons
}

func failures(tests *evidence.Tests) string {
	var parts []string
	if tests.Failed > 0 {
		parts = append(parts, strings.TrimSuffix(plain.Count(tests.Failed, "test")+" failed: "+firstFew(tests.Failing), ": "))
	}
	if len(tests.Problems) > 0 {
		parts = append(parts, firstFew(tests.Problems))
	}
	return strings.Join(parts, "; ")
}

// unstableInputs names the inputs that changed during the run, with the given
// advice, and those that it could not read.
func unstableInputs(run *evidence.Run, advice string) []report.Reason {
	var reasons []report.Reason
	if run.Inputs.After != run.Inputs.Before {
		for _, file := range run.Inputs.Written {
			reasons = append(reasons, inputReason(report.Changed, file, "changed while the check ran", advice))
		}
		if len(reasons) == 0 {
			reasons = append(reasons, inputReason(report.Changed, "", "the inputs changed while the check ran", ""))
		}
	}
	detail := "could not be read when the check ran"
	if run.Inputs.Hidden {
		detail += ", in a sandbox that hides files"
	}
	for _, file := range run.Inputs.Unreadable {
		reasons = append(reasons, inputReason(report.Unknown, file, detail, unreadableAdvice(file, run.Inputs.Hidden)))
	}
	return reasons
}

// unbuiltArtifacts names the artifacts that have no digest in the run.
func unbuiltArtifacts(run *evidence.Run) []report.Reason {
	var reasons []report.Reason
	for _, artifact := range run.Artifacts {
		reason := report.Reason{Verdict: report.Missing, Kind: report.KindArtifact, Subject: artifact.Path,
			Detail: "was not there after the run", Advice: "make the command write it"}
		if artifact.Error != "" {
			reason.Verdict, reason.Detail, reason.Advice = report.Unknown, "could not be read after the run: "+artifact.Error, ""
		}
		if artifact.Digest == "" {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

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
