package testresult

import (
	"iter"
	"strings"
)

// maxRunning bounds the tests and packages that are tracked from their start
// to their end.
const maxRunning = 100_000

// goUnbuilt reads a line such as "FAIL\tpkg [build failed]".
func goUnbuilt(text string) (pkg string, ok bool) {
	rest, ok := strings.CutPrefix(text, "FAIL\t")
	if !ok {
		return "", false
	}
	pkg, why, _ := strings.Cut(rest, " ")
	return pkg, why == "[build failed]" || why == "[setup failed]"
}

func (r *Result) goUnbuilt(pkg string) { r.unbuilt("package %s did not build", pkg) }

// goMessage reads a line that a test logs, "    a_test.go:6: wrong", or a panic.
func goMessage(text string) (message string, ok bool) {
	if strings.HasPrefix(text, "panic: ") {
		return text, true
	}
	if !strings.HasPrefix(text, "    ") {
		return "", false
	}
	message = strings.TrimSpace(text)
	place, _, _ := strings.Cut(message, " ")
	return message, strings.HasSuffix(place, ":") && strings.Contains(place, ".go:")
}

// goFilterDepth returns how many levels of subtests the -run flag selects by
// name: 1 for "TestA/x". It is 0 where that is not certain.
func (c *commandLine) goFilterDepth() int {
	calls := append(c.calls("go", "test"), c.calls("gotestsum")...)
	if len(calls) != 1 {
		return 0
	}
	depth, brackets := 0, 0
	for _, char := range strings.TrimRight(calls[0].value("-run"), "/") {
		switch {
		case char == '(' || char == '[':
			brackets++
		case char == ')' || char == ']':
			brackets--
		case char == '|' && brackets == 0:
			return 0
		case char == '/' && brackets == 0:
			depth++
		}
	}
	return depth
}

// inGoPackage puts the tests of one package under its import path, and marks as
// skipped each parent below which nothing ran. A test above filterDepth that has
// no subtests lost them to the filter.
func (r *Result) inGoPackage(pkg string, filterDepth int) {
	idle := map[string]bool{}
	for e := range r.tests.all() {
		if e.outcome == Skipped {
			for parent := range goParents(e.name) {
				idle[parent] = true
			}
		} else if strings.Count(e.name, "/") < filterDepth {
			idle[e.name] = true
		}
	}
	if len(idle) > 0 {
		var ran []string
		for e := range r.tests.all() {
			if e.outcome == Failed || e.outcome.Passes() && !idle[e.name] {
				ran = append(ran, e.name)
			}
		}
		for _, name := range ran {
			for parent := range goParents(name) {
				delete(idle, parent)
			}
		}
		r.tests = r.tests.edited(func(e *entry) bool {
			if e.outcome == Passed && idle[e.name] {
				e.outcome = Skipped
				r.idle++
			}
			return true
		})
	}
	r.tests = r.tests.under(pkg + ".")
}

// goParents yields "A" and "A/b" for "A/b/c".
func goParents(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := range occurrences(name, "/", 0) {
			if !yield(name[:at]) {
				return
			}
		}
	}
}

// isGoTestName reports whether a line is what `go test -list` prints.
func isGoTestName(text string) bool {
	for _, start := range [...]string{"Test", "Benchmark", "Example", "Fuzz"} {
		if strings.HasPrefix(text, start) {
			return !strings.ContainsFunc(text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
		}
	}
	return false
}
