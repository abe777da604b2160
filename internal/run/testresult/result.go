package testresult

import (
	"fmt"
	"slices"
	"strings"
)

// maxProblems bounds the problems that a Result keeps.
const maxProblems = 1000

// Result is what a report or a runner's output says about a run.
type Result struct {
	// Format names the report format or the runner; several are joined by ", ".
	Format                  string
	Passed, Failed, Skipped int
	// Counted is false where the numbers are only lower bounds, as with plain
	// `go test`, which prints "ok" without counts. Failures count either way.
	Counted bool
	// Retried is set where the runner says that it ran a failed test again.
	Retried bool
	// Problems are failures outside any test, such as a build error.
	Problems []string
	Replays  []Replay
	// PassedPackages are the first Go packages that ended in "ok", or have no tests.
	PassedPackages []string

	tests testList
	// idle counts those among Passed whose subtests were all skipped or
	// filtered out. Their outcome in tests is Skipped.
	idle int
	// inSkippedFiles counts those among Skipped that have no name, because their
	// file was skipped as a whole.
	inSkippedFiles int
	// dryRun is set where the runner reports tests as passed without running them.
	dryRun bool
	// rerunsFailures is set by a runner whose reports list each attempt as a test.
	rerunsFailures bool
}

// Fails reports whether a test failed or something went wrong outside one.
func (r *Result) Fails() bool { return r.Failed > 0 || len(r.Problems) > 0 }

// RanNothing reports whether it is known that no test ran. A skipped test did
// not run.
func (r *Result) RanNothing() bool { return r.Counted && r.Passed+r.Failed == 0 }

// Names returns the first full names with that outcome, in the runner's order.
func (r *Result) Names(o Outcome, most int) []string {
	if r.tests.worst < o {
		return nil
	}
	var names []string
	for e := range r.tests.all() {
		if len(names) == most {
			break
		}
		if e.outcome == o && !slices.Contains(names, e.fullName()) {
			names = append(names, strings.Clone(e.fullName()))
		}
	}
	return names
}

// Add merges other into r. The zero Result is the empty sum.
func (r *Result) Add(other Result) {
	r.addReplays(other.Replays)
	if other.empty() {
		return
	}
	r.Counted = other.Counted && (r.Counted || r.empty())
	for format := range strings.SplitSeq(other.Format, ", ") {
		if r.Format == "" {
			r.Format = format
		} else if format != "" && !slices.Contains(strings.Split(r.Format, ", "), format) {
			r.Format += ", " + format
		}
	}
	r.Passed += other.Passed
	r.Failed += other.Failed
	r.Skipped += other.Skipped
	r.idle += other.idle
	r.inSkippedFiles += other.inSkippedFiles
	r.Retried = r.Retried || other.Retried
	r.rerunsFailures = r.rerunsFailures || other.rerunsFailures
	for _, p := range other.Problems {
		r.addProblem(p)
	}
	if len(other.PassedPackages) > 0 && len(r.PassedPackages) < maxPassedPackages {
		r.PassedPackages = slices.Concat(r.PassedPackages, other.PassedPackages)
	}
	r.tests.addAll(other.tests)
}

func (r *Result) empty() bool {
	return r.Format == "" && !r.Counted && r.Passed+r.Skipped == 0 && !r.Fails()
}

// discountIdle makes a run in which only idle parents passed one in which no
// test ran. Any other run keeps the runner's counts.
func (r *Result) discountIdle() {
	if r.Failed == 0 && r.Passed == r.idle {
		r.Passed, r.Skipped, r.idle = 0, r.Skipped+r.idle, 0
	}
}

// unnamedSkips returns how many of the skipped tests have no name.
func (r *Result) unnamedSkips() int { return max(0, r.Skipped-r.tests.countByOutcome()[Skipped]) }

// count records one test. Its full name is prefix and name; see [entry].
func (r *Result) count(o Outcome, prefix, name string) {
	switch o {
	case Passed:
		r.Passed++
	case Flaky:
		r.Passed++
		r.Retried = true
	case Skipped:
		r.Skipped++
	case Failed:
		r.Failed++
	}
	r.name(o, prefix, name)
}

// name records the outcome of a test that is counted elsewhere.
func (r *Result) name(o Outcome, prefix, name string) {
	r.tests.add(entry{outcome: o, prefix: printablePrefix(prefix), name: printableName(name)})
}

// explain records why a test failed, if it turns out that it did. The first
// explanation counts.
func (r *Result) explain(prefix, name, failure string) {
	first, _, _ := strings.Cut(strings.TrimSpace(failure), "\n")
	if first != "" {
		r.tests.add(entry{prefix: printablePrefix(prefix), name: printableName(name), failure: printable(first)})
	}
}

// dropUncountedFailures forgets the names of failed tests where the runner
// counts none: a test printed them.
func (r *Result) dropUncountedFailures() {
	if r.Failed == 0 && r.tests.worst == Failed {
		r.tests = r.tests.edited(func(e *entry) bool { return e.outcome != Failed })
	}
}

func (r *Result) problem(format string, args ...any) { r.addProblem(fmt.Sprintf(format, args...)) }

func (r *Result) addProblem(text string) {
	p := printable(text)
	if len(r.Problems) < maxProblems && !slices.Contains(r.Problems, p) {
		r.Problems = append(slices.Clip(r.Problems), p)
	}
}

// failure returns the result of a runner that shows nothing but one problem.
func failure(runner, format string, args ...any) Result {
	result := Result{Format: runner}
	result.problem(format, args...)
	return result
}

// nothingRan returns the result of a runner that says that it ran no test.
func nothingRan(runner string) Result { return Result{Format: runner, Counted: true} }
