package testresult

import (
	"iter"
	"strings"
)

// goUnbuilt reads a line such as "FAIL\tpkg [build failed]".
func goUnbuilt(text string) (pkg string, ok bool) {
	rest, ok := strings.CutPrefix(text, "FAIL\t")
	if !ok {
		return "", false
	}
	pkg, why, _ := strings.Cut(rest, " ")
	return pkg, why == "[build failed]" || why == "[setup failed]"
}

func (r *Result) goUnbuilt(pkg string) { r.problem("package %s did not build", pkg) }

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

// inGoPackage puts the tests of one package under its import path.
func (r *Result) inGoPackage(pkg string, filterDepth int) {
	r.markIdleGoParents(filterDepth)
	r.tests = r.tests.under(pkg + ".")
}

// markIdleGoParents marks as skipped each parent below which nothing ran. A test
// above filterDepth that has no subtests lost them to the filter.
func (r *Result) markIdleGoParents(filterDepth int) {
	idle := r.skippedGoParents()
	if len(idle) == 0 && filterDepth == 0 {
		return
	}
	for e := range r.tests.all() {
		if strings.Count(e.name, "/") < filterDepth {
			idle[e.fullName()] = true
		}
	}
	for e := range r.tests.all() {
		if e.outcome == Failed || e.outcome.Passes() && !idle[e.fullName()] {
			for parent := range goParents(e.name) {
				delete(idle, e.prefix+parent)
			}
		}
	}
	r.markIdle(idle)
}

// skippedGoParents returns the full names of the tests above a skipped one.
func (r *Result) skippedGoParents() map[string]bool {
	parents := map[string]bool{}
	if r.tests.worst < Skipped {
		return parents
	}
	for e := range r.tests.all() {
		if e.outcome == Skipped {
			for parent := range goParents(e.name) {
				parents[strings.Clone(e.prefix+parent)] = true
			}
		}
	}
	return parents
}

// markIdle marks as skipped the tests that passed and have one of the full names.
func (r *Result) markIdle(names map[string]bool) {
	if len(names) == 0 {
		return
	}
	r.tests = r.tests.edited(func(e *entry) bool {
		if e.outcome == Passed && names[e.fullName()] {
			e.outcome = Skipped
			r.idle++
		}
		return true
	})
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
