package testresult

import (
	"maps"
	"slices"
	"strings"
)

const goRunner = "go test"

// goTest reads `go test`, plain and with -v. The line that ends a package
// decides: after "ok", whatever looked like a failure was printed by a test.
type goTest struct {
	log *ledger
	// cases are the results since the last package ended; settled is what
	// they were when no test was last running.
	cases, settled Result
	running        map[string]bool
	verbose        bool // "=== RUN" was seen in this package
	headless       bool // a result was seen without its start
	sawFailure     bool // lines that lead up to a failed package
	passAt         int  // the last line that was just "PASS"
	warningAt      int  // the last line that said that no test matched
	verdictAt      int  // the last line that was just "PASS" or "FAIL"
	resultAt       int  // the last line that ended a test
	packageAt      int  // the last line that ended a package
	lastLineIsAll  bool // the output so far is the one word FAIL
	reported       bool // a failure was recorded since the last closing FAIL

	// A package that ends while tests are running either crashed or was run by
	// one of them. Its result is held until one of those orphans ends, or not.
	held, beforeHeld Result
	orphans          map[string]bool
}

func (g *goTest) read(l line) {
	text := l.text
	g.lastLineIsAll = l.number == 1 && text == "FAIL"
	if text == "PASS" || text == "FAIL" {
		g.verdictAt = l.number
	}
	switch {
	case strings.HasPrefix(text, "=== RUN   "):
		g.start(text[len("=== RUN   "):])
	case strings.HasSuffix(text, "PASS"): // a test's last words may stand before it
		g.passAt = l.number
	case text == "testing: warning: no tests to run":
		g.warningAt = l.number
	case text == "FAIL" && g.packageAt > 0 && g.packageAt == l.number-1:
		if !g.reported && len(g.orphans) == 0 {
			g.log.fragment(goClosingFailure())
		}
		g.reported = false
	case strings.HasPrefix(text, "ok  \t"), strings.HasPrefix(text, "FAIL\t"), strings.HasPrefix(text, "?   \t"),
		text[0] == '\t' && strings.Contains(text, "\t\tcoverage: "):
		g.endPackage(l)
	case text == "FAIL", strings.HasPrefix(text, "panic: "), strings.HasPrefix(text, "exit status "):
		g.sawFailure = true
	case len(text) > 12 && text[len(text)-1] == ')':
		g.endTest(text)
	}
}

func goClosingFailure() Result {
	return Result{Format: goRunner, Problems: []string{"go test ended with FAIL"}}
}

func (g *goTest) start(name string) {
	if !g.verbose {
		g.log.begin(g, goRunner)
		g.verbose, g.running = true, map[string]bool{}
		g.cases, g.headless = Result{}, false
	}
	if len(g.running) == 0 {
		g.settled = g.cases
	}
	if len(g.running) < maxRunning {
		g.running[name] = true
	}
	delete(g.orphans, name)
}

// endTest reads "--- PASS: name (0.00s)", which may follow a test's last words
// on the same line.
func (g *goTest) endTest(text string) {
	at, end := strings.LastIndex(text, "--- "), strings.LastIndex(text, " (")
	if at < 0 || end < at+len("--- PASS: ") {
		return
	}
	o, ok := map[string]outcome{"PASS: ": passed, "SKIP: ": skipped, "FAIL: ": failed}[text[at+4:at+10]]
	name := text[at+10 : end]
	switch {
	case !ok:
		return
	case g.running[name]:
		delete(g.running, name)
	case g.orphans[name] && at == 0:
		g.running, g.cases, g.verbose = g.orphans, g.beforeHeld, true
		g.orphans, g.held = nil, Result{}
		delete(g.running, name)
	case g.verbose || strings.TrimSpace(text[:at]) != "":
		return
	default:
		g.headless = true
	}
	g.cases.count(o, name)
	g.resultAt = g.log.lines
}

func (g *goTest) endPackage(l line) {
	status, rest, _ := strings.Cut(l.text, "\t")
	name, note, _ := strings.Cut(rest, "\t")
	problem, unbuilt := goUnbuilt(l.text)
	result := Result{Format: goRunner, Counted: true}
	shown := g.passAt > 0 && g.passAt >= l.number-2 // with the tests' output; coverage may come between
	// The go command adds its note wherever the warning stood, so also where a test printed it.
	ranNothing := strings.Contains(note, "[no tests to run]") && (!shown || g.warningAt == 0 || g.warningAt == g.passAt-1)
	switch {
	case unbuilt:
		result.problem("%s", problem)
		g.record(l, result, true)
		return
	case status == "" || status[0] == '?':
		if note == "[no test files]" || strings.HasPrefix(note, "\tcoverage: ") {
			g.record(l, result, true)
		}
		return
	case !startsWithDuration(note) && !strings.HasPrefix(note, "(cached)"):
		return
	case status == "FAIL":
		result = g.failedPackage(name)
	case !ranNothing:
		result.Counted = g.verbose && !g.headless && !g.benchmarking()
		if g.verbose {
			result.Passed, result.Skipped = g.cases.Passed, g.cases.Skipped
			result.Passing, result.Skipping = inPackage(name, g.cases.Passing), inPackage(name, g.cases.Skipping)
		}
	}
	whole := status != "FAIL" || g.verbose || g.sawFailure || result.Failed > 0
	if len(g.running) > 0 && !g.benchmarking() && len(g.orphans) == 0 {
		g.orphans, g.beforeHeld = g.running, g.settled
	}
	if g.verbose {
		g.log.finish(g, goRunner, Result{})
	} else if shown && status != "FAIL" {
		g.log.claimFragments(g, false)
	}
	g.cases, g.running, g.verbose, g.headless, g.sawFailure, g.warningAt = Result{}, nil, false, false, false, 0
	g.record(l, result, whole)
}

// benchmarking reports whether all that started and never ended is benchmarks.
func (g *goTest) benchmarking() bool {
	for name := range g.running {
		if !strings.HasPrefix(name, "Benchmark") {
			return false
		}
	}
	return len(g.running) > 0
}

func (g *goTest) failedPackage(name string) Result {
	for _, test := range slices.Sorted(maps.Keys(g.running)) {
		g.cases.count(failed, test)
	}
	result := g.cases
	result.Format, result.Counted = goRunner, g.verbose
	result.Failing, result.Passing, result.Skipping = inPackage(name, result.Failing), inPackage(name, result.Passing), inPackage(name, result.Skipping)
	if result.Failed == 0 {
		result.problem("package %s failed", name)
	}
	return result
}

func inPackage(pkg string, tests []string) []string {
	var names []string
	for _, test := range tests {
		names = append(names, printable(goTestName(pkg, test)))
	}
	return names
}

func (g *goTest) record(l line, result Result, whole bool) {
	g.packageAt, g.reported = l.number, g.reported || result.Fails()
	switch {
	case len(g.orphans) > 0:
		g.held.Add(result)
	case whole:
		g.log.add(result)
	default:
		g.log.fragment(result)
	}
}

func (g *goTest) flush() {
	g.log.add(g.held)
	g.held, g.orphans = Result{}, nil
	if g.lastLineIsAll { // as after `| tail -n 1`
		g.log.fragment(goClosingFailure())
	}
	// A test binary that is run directly ends without a package line.
	if g.verbose && g.log.ended && len(g.running) == 0 && g.verdictAt > g.resultAt {
		g.cases.Format, g.cases.Counted = goRunner, true
		if g.verdictAt != g.passAt && !g.cases.Fails() {
			g.cases.Add(goClosingFailure())
		}
		g.verbose = false
		g.log.finish(g, goRunner, g.cases)
	}
}
