package testresult

import (
	"maps"
	"slices"
	"strings"
)

// endPackage reads the line with which the go command ends a package, and records
// the package's tests.
func (g *goTest) endPackage(l line) {
	status, rest, _ := strings.Cut(l.text, "\t")
	name, note, _ := strings.Cut(rest, "\t")
	p, result := &g.pkg, nothingRan(goRunner)
	if pkg, ok := goUnbuilt(l.text); ok {
		result.goUnbuilt(pkg)
		g.record(l, result, true)
		return
	}
	if status == "" || status[0] == '?' {
		if note == "[no test files]" || strings.HasPrefix(note, "\tcoverage: ") {
			result.PassedPackages = []string{name}
			g.record(l, result, true)
		}
		return
	}
	if !startsWithDuration(note) && !strings.HasPrefix(note, "(cached)") {
		return
	}
	shown := g.passAt > 0 && g.passAt >= l.number-2 // with the tests' output; coverage may come between
	switch {
	case status == "FAIL" || g.lostItsStatus(l):
		result = g.failedPackage(name)
	case !g.ranNothing(l, note, shown):
		result = g.passedPackage(name)
	}
	if status != "FAIL" && !result.Fails() {
		result.PassedPackages = []string{name}
	}
	if strings.HasPrefix(note, "(cached)") && !result.RanNothing() {
		result.Add(goReplay(name))
	}
	whole := status != "FAIL" || p.verbose || p.sawFailure || result.Failed > 0
	if len(p.running) > 0 && !g.benchmarking() && len(g.unfinished) == 0 {
		g.unfinished, g.beforeHeld = p.running, p.settled
	}
	if p.verbose {
		g.found.finish(g, goRunner, Result{})
	} else if shown && status != "FAIL" {
		g.found.dropFragments(g, false)
	}
	g.pkg = goTestPackage{}
	g.record(l, result, whole)
}

// lostItsStatus reports whether a package that says "ok" failed all the same:
// its TestMain dropped the status, or the process left in the middle of a test.
func (g *goTest) lostItsStatus(l line) bool {
	p := &g.pkg
	if g.passAt >= g.resultAt && g.passAt >= g.verdictAt && g.passAt > g.packageAt {
		return false
	}
	if p.verbose {
		return p.tests.Failed > 0 || len(p.running) > 0 && !g.benchmarking()
	}
	return p.tests.Failed > 0 && g.verdictAt > g.resultAt && g.verdictAt >= l.number-maxTeardownLines
}

// ranNothing reports whether a package that says "ok" is known to have run no test.
func (g *goTest) ranNothing(l line, note string, shown bool) bool {
	p, command := &g.pkg, g.found.command
	// The go command adds its note wherever the warning stood, so also where a test printed it.
	if strings.Contains(note, "[no tests to run]") && (!shown || p.warningAt == 0 || p.warningAt == g.passAt-1) {
		return true
	}
	if !p.verbose && len(p.noSpecs) > 0 {
		return true
	}
	if p.verbose || p.headless || g.passAt > g.packageAt {
		return false
	}
	onlyListed := g.listedAt > 0 && g.listedAt == l.number-1
	// With -v, a package whose tests ran says so. This one's TestMain left before them.
	return onlyListed || !command.filtered && allHave(command.calls("go", "test"), "-v", "--v", "-test.v", "-list")
}

// benchmarking reports whether all that started and never ended is benchmarks.
func (g *goTest) benchmarking() bool {
	for name := range g.pkg.running {
		if !strings.HasPrefix(name, "Benchmark") {
			return false
		}
	}
	return len(g.pkg.running) > 0
}

func (g *goTest) passedPackage(name string) Result {
	p := &g.pkg
	if !p.verbose {
		return Result{Format: goRunner}
	}
	result := p.tests
	result.Format, result.Counted, result.Failed = goRunner, !p.headless && !g.benchmarking(), 0
	result.dropUncountedFailures()
	result.markIdle(p.noSpecs)
	result.inGoPackage(name, g.found.command.goFilterDepth())
	return result
}

func (g *goTest) failedPackage(name string) Result {
	p := &g.pkg
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		p.tests.count(Failed, "", test)
		p.tests.explain("", test, p.running[test])
	}
	result := p.tests
	result.Format, result.Counted = goRunner, p.verbose
	result.inGoPackage(name, g.found.command.goFilterDepth())
	if result.Failed == 0 {
		result.problem("package %s failed", name)
	}
	return result
}

func (g *goTest) record(l line, result Result, whole bool) {
	g.packageAt, g.reported = l.number, g.reported || result.Fails()
	switch {
	case len(g.unfinished) > 0:
		g.held.Add(result)
	case whole:
		g.found.addForNow(goRunner, result) // gotestsum may sum it up again
	default:
		g.found.fragment(result)
	}
}
