package testresult

import (
	"strings"
)

const (
	goRunner    = "go test"
	goStartMark = "=== RUN   "
)

// maxTeardownLines is how far above its package's line a verdict still is that package's.
const maxTeardownLines = 5

// goTest reads `go test`, plain and with -v. After a package's "PASS", whatever
// looked like a failure was printed by a test.
type goTest struct {
	found *findings
	pkg   goTestPackage

	passAt        int  // the last line that ended in "PASS"
	verdictAt     int  // the last line that was just "PASS" or "FAIL"
	resultAt      int  // the last line that ended a test
	packageAt     int  // the last line that ended a package
	listedAt      int  // the last line that was just a test's name
	lastLineIsAll bool // the output so far is the one word FAIL
	reported      bool // a failure was recorded since the last closing FAIL

	// A package that ends while tests are running either crashed or was run by
	// one of them. Its result is held until one of those tests ends, or not.
	held, beforeHeld Result
	unfinished       map[string]string
}

// goTestPackage is what was read since the last package ended.
type goTestPackage struct {
	// tests are the results so far; settled is what they were when no test was
	// last running.
	tests, settled Result
	// running holds the last message of each test that has started and not ended.
	running map[string]string
	// untracked counts those for which it had no room. The subtests of one parent
	// are all in it, since their results are printed after the parent's.
	untracked int
	// midLine has the tests whose start followed other output on the same line.
	midLine map[string]bool
	// speaker is the test to which the next message belongs.
	speaker    string
	verbose    bool // "=== RUN" was seen
	headless   bool // a result was seen without its start
	sawFailure bool // lines that lead up to a failed package
	warningAt  int  // the last line that said that no test matched
	// noSpecs has the tests that started a Ginkgo suite which ran no spec.
	noSpecs map[string]bool
}

func (g *goTest) read(l line) {
	text := l.text
	g.lastLineIsAll = l.number == 1 && text == "FAIL"
	if text == "PASS" || text == "FAIL" {
		g.verdictAt = l.number
	}
	switch {
	case strings.HasPrefix(text, goStartMark):
		g.start(text[len(goStartMark):])
	case l.indent == 0 && strings.Contains(text, goStartMark):
		g.pkg.startsMidLine(text)
	case strings.HasPrefix(text, "=== NAME  "), strings.HasPrefix(text, "=== CONT  "):
		g.pkg.speaker = text[len("=== NAME  "):]
	case strings.HasSuffix(text, "PASS"): // a test's last words may stand before it
		g.passAt = l.number
	case text == "testing: warning: no tests to run":
		g.pkg.warningAt = l.number
	case text == "FAIL" && g.packageAt > 0 && g.packageAt == l.number-1:
		if !g.reported && len(g.unfinished) == 0 {
			g.found.fragment(goClosingFailure())
		}
		g.reported = false
	case strings.HasPrefix(text, "ok  \t"), strings.HasPrefix(text, "FAIL\t"), strings.HasPrefix(text, "?   \t"),
		text[0] == '\t' && strings.Contains(text, "\t\tcoverage: "):
		g.endPackage(l)
	case text == "FAIL", strings.HasPrefix(text, "panic: "), strings.HasPrefix(text, "exit status "):
		g.pkg.sawFailure = true
		g.message(text)
	case len(text) > 12 && text[len(text)-1] == ')' && g.endTest(text):
	case text[0] == 'R' && isEmptyGinkgoSuite(text):
		g.pkg.noSpecs = map[string]bool{g.pkg.speaker: true}
	case g.pkg.speaker != "":
		g.message(text)
	case isGoTestName(text):
		g.listedAt = l.number
	}
}

func goClosingFailure() Result { return failure(goRunner, "go test ended with FAIL") }

func (g *goTest) start(name string) {
	p := &g.pkg
	if !p.verbose {
		g.found.begin(g, goRunner)
		*p = goTestPackage{verbose: true, running: map[string]string{}, midLine: p.midLine}
	}
	if len(p.running) == 0 {
		p.settled = p.tests
	}
	if len(p.running) < maxTracked {
		p.running[name] = ""
	} else {
		p.untracked++
	}
	p.speaker = name
	delete(g.unfinished, name)
}

// startsMidLine notes a start that follows what a parent or TestMain printed
// without a line end. It may also be that of another run, behind a prefix. So it
// counts only once a result for that test stands on a line of its own.
func (p *goTestPackage) startsMidLine(text string) {
	if p.midLine == nil {
		p.midLine = map[string]bool{}
	}
	if len(p.midLine) < maxTracked {
		_, name, _ := strings.Cut(text, goStartMark)
		p.midLine[name] = true
	} else {
		p.untracked++
	}
}

// message keeps what may be a test's failure. With -v that looks like any other
// line that it logs, and is most likely the last.
func (g *goTest) message(text string) {
	p := &g.pkg
	message, ok := goMessage(text)
	if !ok || p.speaker == "" {
		return
	}
	if _, isRunning := p.running[p.speaker]; isRunning {
		p.running[p.speaker] = printable(message)
	} else {
		p.tests.explain("", p.speaker, message)
		p.speaker = ""
	}
}

// endTest reads "--- PASS: name (0.00s)", which may follow a test's last words
// on the same line. It reports whether the line has that shape.
func (g *goTest) endTest(text string) bool {
	before, outcome, name := cutGoResult(text)
	p := &g.pkg
	ownLine := strings.TrimSpace(before) == ""
	if outcome != 0 && p.midLine[name] && ownLine {
		delete(p.midLine, name)
		g.start(name)
	}
	message, isRunning := p.running[name]
	_, wasUnfinished := g.unfinished[name]
	switch {
	case outcome == 0:
		return false
	case isRunning:
	case wasUnfinished && before == "":
		p.running, p.tests, p.verbose = g.unfinished, g.beforeHeld, true
		g.unfinished, g.held = nil, Result{}
	case p.untracked > 0:
		p.untracked--
	case p.verbose || !ownLine:
		return true
	default:
		p.headless = true
	}
	delete(p.running, name)
	p.tests.count(outcome, "", name)
	p.speaker = ""
	if outcome == Failed {
		p.tests.explain("", name, message)
		p.speaker = name
	}
	g.resultAt = g.found.lines
	return true
}

// cutGoResult returns no outcome unless text ends like "--- PASS: name (0.00s)".
// A name has no space, but may hold dashes.
func cutGoResult(text string) (before string, outcome Outcome, name string) {
	end := strings.LastIndex(text, " (")
	start := strings.LastIndexByte(text[:max(0, end)], ' ') + 1
	at := start - len("--- PASS: ")
	if at < 0 || !strings.HasPrefix(text[at:], "--- ") {
		return "", 0, ""
	}
	return text[:at], goOutcome(text[at+len("--- ") : start]), text[start:end]
}

func goOutcome(label string) Outcome {
	switch label {
	case "PASS: ":
		return Passed
	case "SKIP: ":
		return Skipped
	case "FAIL: ":
		return Failed
	}
	return 0
}

// abandonPackage forgets a package that will get no line of its own: gotestsum
// shows the output of its failed tests alone.
func (g *goTest) abandonPackage() {
	if g.pkg.verbose && len(g.pkg.running) == 0 {
		g.found.finish(g, goRunner, Result{})
		g.pkg = goTestPackage{}
	}
}

func (g *goTest) flush() {
	if !g.pkg.verbose || g.found.ended { // else it would go down as the output of the next package
		g.found.add(g.held)
		g.held, g.unfinished = Result{}, nil
	}
	if g.lastLineIsAll { // as after `| tail -n 1`
		g.found.fragment(goClosingFailure())
	}
	// A test binary that is run directly ends without a package line.
	if p := &g.pkg; p.verbose && g.found.ended && len(p.running) == 0 && g.verdictAt > g.resultAt {
		p.tests.Format, p.tests.Counted, p.verbose = goRunner, true, false
		p.tests.inGoPackage("", 0)
		if g.verdictAt != g.passAt && !p.tests.Fails() {
			p.tests.Add(goClosingFailure())
		}
		g.found.finish(g, goRunner, p.tests)
	}
}
