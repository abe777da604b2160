package testresult

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const goJSONFormat = "go test -json"

// maxRunning bounds the tests and packages that are tracked from their start
// to their end.
const maxRunning = 100_000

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
	result     *Result
	packages   map[string]*goPackage // those that have not ended
	running    int
	benchmarks bool
}

type goPackage struct {
	running map[string]bool
	failed  bool
}

func parseGoJSON(in *bufio.Reader, firstLine int, result *Result) error {
	events := goEvents{result: result}
	var damage error
	last, err := eachLine(in, firstLine, func(l line) {
		text := strings.TrimLeft(l.text, " \t")
		if problem, ok := goUnbuilt(text); ok { // not an event before Go 1.24
			result.problem("%s", problem)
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
	// Output is most of a stream, is of any length, and decides nothing.
	if strings.Contains(text, `"Action":"output"`) || strings.Contains(text, `"Action":"build-output"`) {
		if strings.HasSuffix(text, "}") && strings.Count(text, `"Action":"`) == 1 || len(text) > maxLineSize/2 {
			return true
		}
	}
	var event struct{ Action, Package, Test, ImportPath, FailedBuild string }
	if json.Unmarshal([]byte(text), &event) != nil {
		return len(text) > maxLineSize/2 && strings.Contains(text, `"Output":`)
	}
	switch event.Action {
	case "build-fail":
		name, _, _ := strings.Cut(event.ImportPath, " ")
		g.result.problem("package %s did not build", strings.TrimSuffix(name, ".test"))
	case "start", "run":
		p := g.open(event.Package)
		if event.Test != "" && !p.running[event.Test] && g.running < maxRunning {
			p.running[event.Test] = true
			g.running++
		}
	case "pass", "bench", "skip", "fail":
		o := map[string]outcome{"skip": skipped, "fail": failed}[event.Action]
		if event.Test == "" {
			g.endPackage(event.Package, o, event.FailedBuild != "")
			break
		}
		p := g.open(event.Package)
		if p.running[event.Test] {
			delete(p.running, event.Test)
			g.running--
		}
		p.failed = p.failed || o == failed
		if event.Action == "bench" {
			g.benchmarks = true
		} else {
			g.result.count(o, goTestName(event.Package, event.Test))
		}
	}
	return true
}

func (g *goEvents) open(name string) *goPackage {
	p := g.packages[name]
	if p == nil {
		p = &goPackage{running: map[string]bool{}}
		if g.packages == nil {
			g.packages = map[string]*goPackage{}
		}
		if len(g.packages) < maxRunning {
			g.packages[name] = p
		}
	}
	return p
}

// endPackage fails the tests that started and never ended.
func (g *goEvents) endPackage(name string, o outcome, unbuilt bool) {
	p := g.open(name)
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		if strings.HasPrefix(test, "Benchmark") { // these have no end event
			g.benchmarks = true
			continue
		}
		p.failed = true
		g.result.count(failed, goTestName(name, test))
	}
	g.running -= len(p.running)
	delete(g.packages, name)
	switch {
	case unbuilt:
		g.result.problem("package %s did not build", name)
	case o == failed && !p.failed:
		g.result.problem("package %s failed outside any test", name)
	}
}

// end closes the stream and returns the packages that have no result.
func (g *goEvents) end() []string {
	unfinished := slices.Sorted(maps.Keys(g.packages))
	for _, name := range unfinished {
		g.endPackage(name, passed, false)
	}
	if g.benchmarks && g.result.RanNothing() {
		g.result.Counted = false
	}
	return unfinished
}

// goTestName tells apart tests of the same name by the end of the import path.
func goTestName(pkg, test string) string {
	if pkg == "" {
		return test
	}
	return pkg[strings.LastIndexByte(pkg, '/')+1:] + "." + test
}

// goUnbuilt reads a line such as "FAIL\tpkg [build failed]".
func goUnbuilt(text string) (problem string, ok bool) {
	rest, ok := strings.CutPrefix(text, "FAIL\t")
	if !ok {
		return "", false
	}
	name, why, _ := strings.Cut(rest, " ")
	return fmt.Sprintf("package %s did not build", name), why == "[build failed]" || why == "[setup failed]"
}

// goJSONConsole reads the events where they go to the console.
type goJSONConsole struct {
	log    *ledger
	events *goEvents
}

func (g *goJSONConsole) read(l line) {
	if !isGoEvent(l.text) || !strings.Contains(l.text, `"Package":`) && !strings.Contains(l.text, `"ImportPath":`) {
		return
	}
	if g.events == nil {
		g.events = &goEvents{result: &Result{Format: goJSONFormat, Counted: true}}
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
	g.log.add(*g.events.result)
	g.events = nil
}
