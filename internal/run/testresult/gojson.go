package testresult

import (
	"bufio"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
)

const goJSONFormat = "go test -json"

func startsGoJSON(head []byte) bool {
	text := firstLineOf(head)
	_, unbuilt := goUnbuilt(text)
	return unbuilt || isGoEvent(text)
}

func isGoEvent(text string) bool {
	return strings.HasPrefix(text, "{") && strings.Contains(text, `"Action":`)
}

// startsLikeGoEvent holds for an event however early it was cut.
func startsLikeGoEvent(text string) bool {
	return text != "" && slices.ContainsFunc([]string{`{"Time":`, `{"Action":`, `{"ImportPath":`}, func(start string) bool {
		size := min(len(text), len(start))
		return text[:size] == start[:size]
	})
}

// goEvents counts each pass, fail or skip event that names a test.
type goEvents struct {
	result      *Result
	filterDepth int
	packages    map[string]*goPackage // those that have not ended
	running     int
	benchmarks  bool
}

type goPackage struct {
	tests Result
	// running holds the last event with a message of each test that has started
	// and not ended. It is decoded only if the test fails.
	running map[string]string
	// noMatch is set where the filter matched no test to its last level.
	noMatch bool
	// noSpecs has the tests that started a Ginkgo suite which ran no spec.
	noSpecs map[string]bool
	cached  bool
}

type goEvent struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }

func parseGoJSON(in *bufio.Reader, firstLine int, result *Result) error {
	events := goEvents{result: result}
	var damage error
	last, err := eachLine(in, firstLine, func(l line) {
		text := strings.TrimLeft(l.text, " \t")
		if pkg, ok := goUnbuilt(text); ok { // not an event before Go 1.24
			result.goUnbuilt(pkg)
		}
		// Text that another writer left without a line end may stand first.
		if at := strings.Index(text, `{"Time":`); at > 0 && !isGoEvent(text) {
			text = text[at:]
		}
		if (startsLikeGoEvent(text) || isGoEvent(text)) && !events.read(text) && damage == nil {
			damage = cutOff(l.number, "in the middle of an event")
		}
	})
	if unfinished := events.end(); len(unfinished) > 0 && damage == nil {
		damage = cutOff(last, "before package %s has a result", unfinished[0])
	}
	return cmp.Or(err, damage)
}

// read takes one line and reports whether it is a whole event.
func (g *goEvents) read(text string) bool {
	// Output is most of a stream and is of any length, so it is not decoded.
	if strings.Contains(text, `"Action":"output"`) || strings.Contains(text, `"Action":"build-output"`) {
		if strings.HasSuffix(text, "}") && strings.Count(text, `"Action":"`) == 1 || len(text) > maxLineSize/2 {
			g.output(text)
			return true
		}
	}
	var event goEvent
	if json.Unmarshal([]byte(text), &event) != nil {
		return len(text) > maxLineSize/2 && strings.Contains(text, `"Output":`)
	}
	switch event.Action {
	case "build-fail":
		// The path may be that of a dependency. The package that needs it follows.
		name, _, _ := strings.Cut(event.ImportPath, " ")
		g.result.goUnbuilt(strings.TrimSuffix(strings.TrimSuffix(name, ".test"), "_test"))
	case "start", "run":
		p := g.open(event.Package)
		if _, isRunning := p.running[event.Test]; event.Test != "" && !isRunning && g.running < maxTracked {
			p.running[event.Test] = ""
			g.running++
		}
	case "pass", "bench":
		g.endTest(event, Passed)
	case "skip":
		g.endTest(event, Skipped)
	case "fail":
		g.endTest(event, Failed)
	}
	return true
}

func (g *goEvents) output(text string) {
	head, output, _ := strings.Cut(text, `"Output":"`)
	p, test := g.packages[rawField(head, `"Package":"`)], rawField(head, `"Test":"`)
	if p == nil {
		return
	}
	_, isRunning := p.running[test]
	_, isMessage := goMessage(output)
	switch {
	case test == "":
		p.noMatch = p.noMatch || strings.HasPrefix(output, "testing: warning: no tests to run")
		p.cached = p.cached || strings.HasPrefix(output, `ok  \t`) && strings.Contains(output, `\t(cached)`)
	case isRunning && isMessage:
		p.running[test] = text
	case isEmptyGinkgoSuite(output):
		p.noSpecs = map[string]bool{test: true}
	}
}

// rawField returns the string after a key, if it needs no unescaping.
func rawField(event, key string) string {
	_, rest, _ := strings.Cut(event, key)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}

func (g *goEvents) endTest(event goEvent, outcome Outcome) {
	if event.Test == "" {
		if outcome != Failed {
			g.open(event.Package).tests.PassedPackages = []string{event.Package}
		}
		g.endPackage(event.Package, outcome, event.FailedBuild != "")
		return
	}
	p := g.open(event.Package)
	if event.Action == "bench" {
		g.benchmarks = true
	} else {
		p.count(outcome, event.Test)
	}
	if _, isRunning := p.running[event.Test]; isRunning {
		delete(p.running, event.Test)
		g.running--
	}
}

func (p *goPackage) count(outcome Outcome, test string) {
	p.tests.count(outcome, "", test)
	var last goEvent
	if outcome == Failed && json.Unmarshal([]byte(p.running[test]), &last) == nil {
		p.tests.explain("", test, last.Output)
	}
}

func (g *goEvents) open(name string) *goPackage {
	if len(g.packages) >= maxTracked && g.packages[name] == nil {
		name = ""
	}
	if g.packages == nil {
		g.packages = map[string]*goPackage{}
	}
	if g.packages[name] == nil {
		g.packages[name] = &goPackage{tests: nothingRan(goJSONFormat), running: map[string]string{}}
	}
	return g.packages[name]
}

// endPackage fails the tests that started and never ended.
func (g *goEvents) endPackage(name string, outcome Outcome, unbuilt bool) {
	p := g.open(name)
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		if strings.HasPrefix(test, "Benchmark") { // these have no end event
			g.benchmarks = true
		} else {
			p.count(Failed, test)
		}
	}
	g.running -= len(p.running)
	delete(g.packages, name)
	switch {
	case unbuilt:
		p.tests.goUnbuilt(name)
	case outcome == Failed && p.tests.Failed == 0:
		p.tests.problem("package %s failed outside any test", name)
	}
	filterDepth := g.filterDepth
	if p.noMatch {
		filterDepth = math.MaxInt
	}
	p.tests.markIdle(p.noSpecs)
	p.tests.inGoPackage(name, filterDepth)
	if p.cached && p.tests.Passed > 0 {
		p.tests.Add(goReplay(name))
	}
	g.result.Add(p.tests)
}

// end closes the stream and returns the packages that have no result.
func (g *goEvents) end() []string {
	unfinished := slices.Sorted(maps.Keys(g.packages))
	for _, name := range unfinished {
		g.endPackage(name, Passed, false)
	}
	if g.benchmarks && g.result.RanNothing() {
		g.result.Counted = false
	}
	return unfinished
}

// goJSONConsole reads the events where they go to the console.
type goJSONConsole struct {
	found  *findings
	events *goEvents
}

func (g *goJSONConsole) firstBytes() string   { return "{" }
func (g *goJSONConsole) needsEveryLine() bool { return false }

func (g *goJSONConsole) read(l line) {
	if !isGoEvent(l.text) || !strings.Contains(l.text, `"Package":`) && !strings.Contains(l.text, `"ImportPath":`) {
		return
	}
	if g.events == nil {
		g.events = &goEvents{result: new(nothingRan(goJSONFormat)), filterDepth: g.found.command.goFilterDepth()}
		// A stream that starts with anything else has lost its head.
		g.events.result.Counted = strings.Contains(l.text, `"start"`) || strings.Contains(l.text, `"ImportPath":`) ||
			strings.Contains(l.text, `"run"`) || strings.Contains(l.text, "no test")
	}
	g.events.read(l.text)
}

func (g *goJSONConsole) flush() {
	if g.events == nil {
		return
	}
	for _, name := range g.events.end() {
		g.events.result.problem("the output ends before package %s has a result", name)
	}
	g.found.addForNow(goRunner, *g.events.result) // gotestsum may sum it up again
	g.events = nil
}
