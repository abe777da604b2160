package judge_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// outcomes reads tests such as "pa sb fc/x": a passed, b was skipped, c/x failed.
func outcomes(kind, tests string) *testresult.Outcomes {
	text := "tests 1 " + kind + "\n=pkg.\n"
	for test := range strings.FieldsSeq(tests) {
		text += test + "\n"
	}
	parsed, err := testresult.ParseOutcomes([]byte(text))
	if err != nil {
		panic(err)
	}
	return parsed
}

// named gives a run those tests, in a list that is "complete" or "partial".
func (w *world) named(kind, tests string) func(*evidence.Run) {
	return func(r *evidence.Run) {
		count := func(letter string) int { return strings.Count(" "+tests, " "+letter) }
		r.Tests = &evidence.Tests{Counted: true, Passed: count("p") + count("r"), Failed: count("f"), Skipped: count("s"), Outcomes: gitstate.Digest(kind + tests)}
		r.ExitStatus = min(r.Tests.Failed, 1)
		if w.outcomes == nil {
			w.outcomes = map[gitstate.Digest]*testresult.Outcomes{}
		}
		w.outcomes[r.Tests.Outcomes] = outcomes(kind, tests)
	}
}

func citing(tests ...string) func(*record.Claim) { return func(c *record.Claim) { c.Tests = tests } }

func TestClaimOnTests(t *testing.T) {
	run := func(tests string, edits ...func(*evidence.Run)) func(*world) {
		return func(w *world) { w.run(append([]func(*evidence.Run){w.named("complete", tests)}, edits...)...) }
	}
	partial := func(tests string, edit func(*evidence.Tests)) func(*world) {
		return func(w *world) { w.run(w.named("partial", tests), func(r *evidence.Run) { edit(r.Tests) }) }
	}
	both := func(one, other func(*world)) func(*world) {
		return func(w *world) { w.concurrently(func() { one(w) }, func() { other(w) }) }
	}
	unnamed := func(r *evidence.Run) { r.Tests.Outcomes = "" }
	for name, c := range map[string]struct {
		steps func(*world)
		test  string
		want  report.Verdict
	}{
		"passed":                          {run("pa sb"), "a", report.Verified},
		"passed on a retry":               {run("ra"), "a", report.Verified},
		"failed":                          {run("fa pb"), "a", report.Failed},
		"skipped":                         {run("sa pb"), "a", report.NeverRun},
		"a subtest skipped":               {run("pa pa/x sa/y"), "a", report.NeverRun},
		"absent":                          {run("pab"), "a", report.NeverRun},
		"absent from a failed run":        {run("fb"), "a", report.NeverRun},
		"another failed":                  {run("pa fb"), "a", report.Verified},
		"a wildcard":                      {run("pa pab sb"), "a*", report.Verified},
		"a wildcard in a failed run":      {run("pa fb"), "a*", report.Unknown},
		"a status that no test explains":  {run("pa", fails), "a", report.Failed},
		"a failure outside any test":      {run("pa fb", func(r *evidence.Run) { r.Tests.Problems = []string{"panic"} }), "a", report.Failed},
		"a time-out":                      {run("pa fb", func(r *evidence.Run) { r.TimedOut = true }), "a", report.Failed},
		"a sandbox":                       {run("fa", func(r *evidence.Run) { r.Refusal = &evidence.Refusal{} }), "a", report.Unknown},
		"passed on other content":         {run("pa fb", earlier), "a", report.Changed},
		"absent on other content":         {run("pb", earlier), "a", report.Changed},
		"no run":                          {func(*world) {}, "a", report.NeverRun},
		"no tests":                        {func(w *world) { w.run() }, "a", report.Unknown},
		"a run of the first release":      {run("pa", unnamed), "a", report.Unknown},
		"a failed run without names":      {run("pa fb", unnamed), "a", report.Failed},
		"a lost list":                     {run("pa", func(r *evidence.Run) { r.Tests.Outcomes = "lost" }), "a", report.Unknown},
		"only passes unnamed":             {partial("pa", func(t *evidence.Tests) { t.Passed++ }), "a", report.Verified},
		"a skipped test unnamed":          {partial("pa", func(t *evidence.Tests) { t.Skipped++ }), "a", report.Unknown},
		"a wildcard in a partial list":    {partial("pa", func(*evidence.Tests) {}), "a*", report.Unknown},
		"absent from a partial list":      {partial("pb", func(*evidence.Tests) {}), "a", report.Unknown},
		"failed in a concurrent run":      {both(run("pa fb"), run("fa pb")), "a", report.Failed},
		"failed in the other one":         {both(run("fa pb"), run("pa fb")), "a", report.Failed},
		"skipped in a concurrent run":     {both(run("pa pb"), run("sa pb")), "a", report.NeverRun},
		"a concurrent pass without names": {both(run("pa"), run("pa", unnamed)), "a", report.Verified},
	} {
		w := newWorld()
		c.steps(w)
		w.claim(citing(c.test))
		got := item(t, w.judge(), "c")
		if got.Verdict != c.want || (got.Fix == nil) != (c.want == report.Verified) {
			t.Errorf("%s: got %s with the fix %q, want %s: %v", name, got.Verdict, got.Fix, c.want, got.Reasons)
		}
	}
}

func TestAtTheGateAFailedCheckOutsideThePolicyBacksNoTest(t *testing.T) {
	w := newWorld()
	w.run(w.named("complete", "pa fb"))
	w.claim(citing("a"))
	if got := item(t, w.gate(nil), "c"); got.Verdict != report.Failed {
		t.Errorf("got %s", got.Verdict)
	}
}

func TestAClaimVerifiesOnlyIfItsTestPassedOnThePresentContent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld()
		w.configure(config.Check{})
		passed := false // in the newest run on the present content
		for range rapid.IntRange(0, 3).Draw(t, "runs") {
			own := rapid.SampledFrom([]string{"", "pa", "fa", "sa"}).Draw(t, "own")
			other := rapid.SampledFrom([]string{"", "pb", "fb", "sb"}).Draw(t, "other")
			r := w.run(w.named(rapid.SampledFrom([]string{"complete", "partial"}).Draw(t, "list"), own+" "+other))
			if rapid.Bool().Draw(t, "outdated") {
				earlier(r.Run)
			} else {
				passed = own == "pa"
			}
		}
		w.claim(citing("a"))
		for _, r := range []*report.Report{w.judge(), w.gate(nil)} {
			for _, got := range r.Items {
				if got.ID == "c" && (got.Verdict == report.Verified) != passed {
					t.Fatalf("the test passed: %v, and the claim is %s: %v", passed, got.Verdict, got.Reasons)
				}
			}
		}
	})
}

func TestNearestNames(t *testing.T) {
	tests := outcomes("complete", "pTestAdd pTestCombine pTestCombine/empty pTestParse pTestSplit")
	if got := judge.MatchTests(tests, []string{"test_combine"})["test_combine"].Nearest; len(got) != 3 || got[0] != "pkg.TestCombine" {
		t.Errorf("got %q", got)
	}
}
