package testresult

import (
	"slices"
	"strings"
)

const gotestsumRunner = "gotestsum"

// gotestsum reads "DONE 3 tests, 1 skipped, 1 failure in 0.1s". With
// --rerun-fails each run ends with such a line, whose counts include the runs
// before it, and so replaces their result.
type gotestsum struct {
	found *findings
	// names are from gotestsum's own lines; goOutput is what `go test` printed in
	// the formats that pass it on. Both span all runs.
	names, goOutput Result
	ownFormat       bool // a line of a format that hides go's output was seen
	// listed are the failed attempts under "=== Failed", by the number of the re-run.
	listed  map[int][]entry
	failing entry
	// runs and failures are those of the last DONE line.
	runs, failures int
	// next holds the names since that line, which may be a re-run's or a new command's.
	next Result
}

func (g *gotestsum) firstBytes() string   { return "D=PSF" + symbols }
func (g *gotestsum) needsEveryLine() bool { return g.failing.name != "" }

func (g *gotestsum) read(l line) {
	word, rest, _ := strings.Cut(l.text, " ")
	switch word {
	case "DONE":
		g.done(rest)
	case "✓", "✖", "∅":
		if strings.HasPrefix(rest, " ") && !strings.Contains(strings.TrimSpace(strings.Split(rest, " (")[0]), " ") {
			g.packageLine(rest[1:])
		}
	case "PASS", "SKIP", "FAIL":
		name, _, _ := strings.Cut(rest, " (")
		at := max(strings.LastIndex(name, ".Test"), strings.LastIndex(name, ".Example"), strings.LastIndex(name, ".Fuzz")) + 1
		if top, _, _ := strings.Cut(name[at:], "/"); isGoTestName(top) && strings.HasSuffix(rest, "s)") {
			g.ownFormat = true
			g.next.name(goOutcome(word+": "), name[:at], name[at:])
		} else if strings.HasSuffix(rest, " (cached)") {
			g.packageLine(rest)
		}
	case "===":
		g.recap(rest)
	case "":
		if message, ok := goMessage(l.text); ok && g.failing.name != "" {
			g.next.explain(g.failing.prefix, g.failing.name, message)
		}
	}
}

func (g *gotestsum) packageLine(text string) {
	g.ownFormat = true
	if pkg, note, _ := strings.Cut(text, " "); strings.HasPrefix(note, "(cached)") {
		g.found.add(goReplay(pkg))
	}
}

// recap reads "FAIL: pkg TestA (re-run 1) (0.00s)", and the same for a skip.
func (g *gotestsum) recap(text string) {
	g.failing = entry{}
	outcome := goOutcome(text[:min(len(text), len("FAIL: "))])
	if outcome == 0 {
		return
	}
	pkg, rest, _ := strings.Cut(text[len("FAIL: "):], " ")
	name, notes, _ := strings.Cut(rest, " ")
	test := entry{prefix: strings.TrimSuffix(pkg, ".") + ".", name: name}
	if outcome == Skipped {
		g.next.name(Skipped, test.prefix, test.name)
		return
	}
	rerun, _, _ := cutNumber(strings.TrimPrefix(notes, "(re-run "))
	if g.listed == nil {
		g.listed = map[int][]entry{}
	}
	if len(g.listed[rerun]) < maxTracked && rerun < maxReruns {
		g.listed[rerun], g.failing = append(g.listed[rerun], test), test
	} else {
		g.next.name(Failed, test.prefix, test.name)
	}
}

// maxReruns bounds the re-runs whose failures are kept apart.
const maxReruns = 100

func (g *gotestsum) done(text string) {
	list, duration, _ := strings.Cut(text, " in ")
	n, ok := parseCounts(list, ", ")
	if !ok || !n.has("test", "tests") || duration == "" || !isDigit(duration[0]) {
		return
	}
	if len(g.found.goTest.unfinished) > 0 {
		return // either a test printed this, or the crash is on record already
	}
	g.found.goTest.abandonPackage()
	g.found.flushOthers(g)
	runs, failures := max(1, n["runs"]), n["failure"]+n["failures"]
	followsRun := runs > 1 && g.runs == runs-1
	earlier := g.found.takeBack(gotestsumRunner)
	if !followsRun {
		g.found.add(earlier)
		g.names, g.goOutput = Result{}, Result{}
	}
	g.names.tests.addAll(g.next.tests)
	result := Result{Format: gotestsumRunner, Counted: true, Skipped: n["skipped"], Retried: runs > 1, rerunsFailures: runs > 1}
	result.Passed = max(0, n["tests"]+n["test"]-result.Skipped-failures)
	switch {
	case runs == 1:
		result.Failed = failures
	case followsRun:
		result.Failed = max(0, failures-g.failures)
	case len(g.listed) > 0:
		result.Failed = len(g.listed[runs-1])
	case failures >= runs && g.found.command.filtered:
		result.problem("the output is cut, and does not show whether the last of %d runs passed", runs)
	}
	g.addGoOutput(&result, failures)
	g.addNames(&result, runs)
	if n["error"]+n["errors"] > 0 && result.Passed == 0 && !result.Fails() {
		result.problem("gotestsum reports errors")
	}
	g.found.addForNow(gotestsumRunner, result)
	g.runs, g.failures, g.listed, g.next, g.ownFormat = runs, failures, nil, Result{}, false
}

// addGoOutput takes over what the reader of `go test` has found, if that was
// this run's output, so that it does not count twice.
func (g *gotestsum) addGoOutput(result *Result, failures int) {
	printed := g.found.takeBack(goRunner)
	sum := g.goOutput
	sum.Add(printed)
	sameCounts := sum.Passed == result.Passed && sum.Skipped == result.Skipped || sum.Passed+sum.Skipped == 0
	if !sameCounts || sum.Failed > failures || sum.Fails() && failures == 0 || g.ownFormat && sum.Passed+sum.Failed > 0 {
		g.found.add(printed)
		return
	}
	g.goOutput = sum
	result.Problems, result.Replays, result.PassedPackages = slices.Concat(result.Problems, sum.Problems), sum.Replays, sum.PassedPackages
}

func (g *gotestsum) addNames(result *Result, runs int) {
	if g.goOutput.Counted && g.goOutput.Passed > 0 { // these names have whole import paths
		result.tests, result.idle = g.goOutput.tests, g.goOutput.idle
	} else {
		result.tests.addAll(g.names.tests)
		for rerun := range min(runs, maxReruns) {
			for _, test := range g.listed[rerun] {
				result.nameGotestsumFailure(test)
			}
		}
		result.markIdleGoParents(0)
		if len(result.skippedGoParents()) == result.Passed {
			result.idle = result.Passed
		}
	}
	if runs == 1 {
		return
	}
	stillFailing := map[string]bool{}
	for _, test := range g.listed[runs-1] {
		stillFailing[test.name] = true
	}
	result.tests = result.tests.edited(func(e *entry) bool {
		if e.outcome == Failed && !stillFailing[e.name] && (result.Failed == 0 || len(stillFailing) > 0) {
			e.outcome = Flaky
		}
		return true
	})
}

func (r *Result) nameGotestsumFailure(test entry) {
	if test.name != "" {
		r.name(Failed, test.prefix, test.name)
	} else if len(r.Problems) == 0 {
		r.problem("package %s failed outside any test", strings.TrimSuffix(test.prefix, "."))
	}
}
