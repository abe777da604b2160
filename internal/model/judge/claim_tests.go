package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// testResult is what one run of a check says of a test that a claim cites.
type testResult struct {
	TestMatch
	check string
	run   *evidence.Run
	// holders name the parts of a split check that have a match.
	holders []string
	// err says why the run's list of tests could not be read.
	err error
}

// named reports whether the run has a list of tests that could be read.
func (r testResult) named() bool { return r.err == nil && outcomesOf(r.run) != "" }

// citedTest is a test that a claim cites, with what the runs that count say of it.
type citedTest struct {
	name    string
	results []testResult
}

// found returns the results of the runs in which the name matches a test.
func (t citedTest) found() []testResult {
	return list.Filter(t.results, testResult.Found)
}

// TestsPass reports whether a claim on those tests of those checks would pass now.
func (j *Judge) TestsPass(task *ledger.Task, tests, checks []string) bool {
	j.begin(task)
	reasons, _ := j.checkReasons(tests, checks)
	return len(reasons) == 0
}

// checkReasons returns the reasons that a claim takes from its checks. Where it
// cites tests, the outcomes of those replace the failures of any others.
func (j *Judge) checkReasons(names, checks []string) (reasons []report.Reason, warnings []report.Warning) {
	tests := j.findTests(names, checks)
	for _, check := range checks {
		byTests := j.goesByTests(check, tests)
		for _, reason := range j.check(check).reasonsFor(tests) {
			reason.Check = check
			if !byTests || !isFailure(reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	// A run that is outdated or broke off says nothing of a test that it lacks.
	needsRun := func(check string) bool {
		return slices.ContainsFunc(reasons, func(r report.Reason) bool { return r.Check == check && !isNoTestRan(r) })
	}
	var ofTests []report.Reason
	for _, test := range tests {
		for _, reason := range j.citedTestReasons(test) {
			switch {
			case reason.Verdict == report.Failed && j.check(reason.Check).outdated:
				reason.Detail, reason.Advice = reason.Detail+", in a run that is out of date", ""
			case reason.Verdict == report.Failed:
			case needsRun(reason.Check), len(test.found()) == 0 && slices.ContainsFunc(j.searched(checks), needsRun):
				continue
			}
			ofTests = append(ofTests, reason)
		}
		for _, result := range test.found() {
			if len(result.Flaky) > 0 {
				warnings = append(warnings, report.Warning{Kind: report.WarnFlaky, Detail: "passed only on a retry: " + firstFew(result.Flaky)})
			}
		}
	}
	return append(ofTests, reasons...), warnings
}

func isFailure(r report.Reason) bool {
	return r.Verdict == report.Failed && (r.Kind == report.KindExit || r.Kind == report.KindTests)
}

func isNoTestRan(r report.Reason) bool {
	return r.Verdict == report.NeverRun && r.Kind == report.KindTests && !isReplay(r)
}

// searched returns those of a claim's checks in which its tests may match.
func (j *Judge) searched(checks []string) []string {
	if j.Policy.ConfiguredChecksOnly {
		return list.Filter(checks, j.configured)
	}
	return checks
}

func (j *Judge) findTests(names, checks []string) []citedTest {
	tests := make([]citedTest, len(names))
	for i, name := range names {
		tests[i].name = name
		for _, check := range j.searched(checks) {
			var results []testResult
			for _, r := range j.check(check).Counting {
				if r.Run.Refusal != nil {
					continue // a sandbox stopped it, which the check's reason says
				}
				result := testResult{check: check, run: r.Run}
				if outcomes := outcomesOf(r.Run); outcomes != "" {
					result.TestMatch, result.err = j.Present.MatchTest(outcomes, name, j.citedTests)
					result.TestMatch, result.holders = result.inParts(r.Run)
				}
				results = append(results, result)
			}
			tests[i].results = append(tests[i].results, ofHolders(name, results)...)
		}
	}
	return tests
}

// citedTests returns the tests that the claims of the judged tasks cite.
func (j *Judge) citedTests() []string {
	var names []string
	for _, task := range j.tasks {
		for _, id := range task.Items(record.KindClaim) {
			for _, r := range task.Latest(record.KindClaim, id) {
				names = append(names, r.Claim.Tests...)
			}
		}
	}
	return list.Distinct(names)
}

// goesByTests reports whether the cited tests decide in place of a check's
// failure: the check may hold one of them, and nothing but tests failed in it.
func (j *Judge) goesByTests(check string, tests []citedTest) bool {
	mayHold := false
	for _, test := range tests {
		foundNowhere := len(test.found()) == 0
		for _, result := range test.results {
			if result.check != check {
				continue
			}
			runFailed := len(exitReasons(result.run)) > 0 || testsFail(result.run.Tests)
			if runFailed && (!result.named() || !onlyTestsFailed(result.run)) {
				return false
			}
			mayHold = mayHold || result.Found() || foundNowhere
		}
	}
	return mayHold
}

// onlyTestsFailed reports whether failed tests explain all that went wrong in a run.
func onlyTestsFailed(run *evidence.Run) bool {
	stopped := run.TimedOut || run.Interrupted || run.Signal != ""
	return !stopped && run.Tests.Failed > 0 && len(run.Tests.Problems) == 0
}

// citedTestReasons gives at least one reason unless every match of the name passed.
func (j *Judge) citedTestReasons(test citedTest) []report.Reason {
	var reasons []report.Reason
	add := func(result testResult, verdict report.Verdict, detail, advice string) {
		fix, trust := j.newCheckJudge(result.check, *j.check(result.check).Defined).rerun()
		reason := report.Reason{Verdict: verdict, Kind: report.KindTests, Subject: test.name, Detail: detail, Check: result.check, Advice: joinAdvice(advice, trust), Fix: fix}
		if !slices.ContainsFunc(reasons, func(r report.Reason) bool { return r.Check == reason.Check && r.Detail == detail }) {
			reasons = append(reasons, reason)
		}
	}
	found := test.found()
	for _, result := range found {
		verdict, detail, advice := result.judgeMatches(test.name)
		if verdict != report.Verified {
			add(result, verdict, detail, advice)
		}
	}
	if len(found) > 0 || len(test.results) == 0 { // without a run, each check has a reason of its own
		return reasons
	}
	result := mostTelling(test.results)
	verdict, detail, advice := result.judgeAbsence()
	add(result, verdict, detail, advice)
	if !result.named() && result.run.Tests != nil {
		j.check(result.check).lacksNames = true
	}
	return reasons
}

// judgeMatches judges a name that matches some tests of the run.
func (r testResult) judgeMatches(name string) (verdict report.Verdict, detail, advice string) {
	tests := r.run.Tests
	switch {
	case len(r.Failed) > 0:
		return report.Failed, strings.TrimSuffix("failed"+which(name, r.Failed)+": "+r.Failure, ": "), failureAdvice(r.run)
	case len(r.Skipped) > 0:
		return report.NeverRun, "was skipped" + which(name, r.Skipped), "make it run"
	case testresult.HasWildcard(name) && failed(r.run):
		return report.Unknown, "has a wildcard, and the run failed, which may have kept some matches from running", failureAdvice(r.run)
	case r.LeftOut >= testresult.Skipped, !r.Complete && (testresult.HasWildcard(name) || r.NamedNotPassed < tests.Failed+tests.Skipped):
		return report.Unknown, "may match more tests than the run names", r.namingAdvice()
	default:
		return report.Verified, "", ""
	}
}

// judgeAbsence judges a name that matches no test of the run.
func (r testResult) judgeAbsence() (verdict report.Verdict, detail, advice string) {
	tests := r.run.Tests
	switch {
	case tests == nil:
		return report.Unknown, "cannot be looked up: the run names no tests", testresult.NamingAdvice("")
	case r.err != nil:
		return report.Unknown, "cannot be looked up: the run's list of tests could not be read: " + r.err.Error(), ""
	case !r.named() && len(r.run.Parts) > 0:
		return report.Unknown, "cannot be looked up: " + unknownPackages, ""
	case !r.named():
		return report.Unknown, "cannot be looked up: an earlier release recorded the run, without the tests' outcomes", ""
	case !r.Complete:
		return report.Unknown, "cannot be looked up: the run does not name all its tests", r.namingAdvice()
	}
	detail, advice = "matches no test that ran", "write it; if it has another name, state the claim again with that and confirm it"
	if len(r.Nearest) > 0 {
		detail += "; the nearest: " + strings.Join(r.Nearest, ", ")
	}
	if failed(r.run) {
		advice = "a failure may have ended the run early: " + failureAdvice(r.run)
	}
	return report.NeverRun, detail, advice
}

// namingAdvice says how to get a run that names all its tests.
func (r testResult) namingAdvice() string {
	if r.LeftOut != 0 {
		return testresult.TooManyAdvice
	}
	return testresult.NamingAdvice(r.run.Tests.Format)
}

// mostTelling picks, of runs that all lack a test, the one to report. One that
// may hide the test comes first, and one that shows no tests at all comes last.
func mostTelling(results []testResult) testResult {
	rank := func(r testResult) int {
		switch {
		case r.run.Tests == nil:
			return 2
		case r.named() && r.Complete:
			return 1
		default:
			return 0
		}
	}
	return slices.MinFunc(results, func(a, b testResult) int { return rank(a) - rank(b) })
}

// abandonedTests gives a reason for each test that a restated claim no longer
// cites. If the test does not pass, the reason says so.
func (j *Judge) abandonedTests(names, checks []string, fixes pin.Fixes) []report.Reason {
	var reasons []report.Reason
	for _, test := range j.findTests(names, checks) {
		reason := report.Reason{Verdict: report.Changed, Kind: report.KindTests, Subject: test.name,
			Detail: "was cited by the claim before, and no longer is", Advice: "make sure that the claim's tests still cover it", Fix: fixes.Confirm}
		broken := j.citedTestReasons(test)
		if len(broken) > 0 {
			reason.Verdict, reason.Detail = broken[0].Verdict, reason.Detail+"; it "+broken[0].Detail
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

// which names the matches, unless the cited name is the only one.
func which(name string, matches []string) string {
	if len(matches) == 1 && strings.HasSuffix(matches[0], name) {
		return ""
	}
	return " (" + firstFew(matches) + ")"
}

func joinAdvice(first, second string) string {
	return strings.Trim(first+"; "+second, "; ")
}
