package cross

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// comparison is the four runs of a change. Head is known to pass.
type comparison struct {
	Subject
	head, base Run
	oldCode    Run // the new tests on the old code
	oldTests   Run // the old tests on the new code

	// These are set by addFindings.
	rewritten, moved map[string]bool
	collectedAll     bool
}

// outcome says what the new tests made of the old code.
func (c *comparison) outcome() Result {
	var result Result
	var noticed, notBuilt []string
	for _, name := range c.head.names(c.head.passed) {
		test := c.head.Tests[name]
		switch {
		case c.Patterns.isInline(test) && c.Change.mayEdit(test):
			// On the old code its old form ran, which may since have been edited until it passed.
			result.NotExamined = append(result.NotExamined, name)
		case c.oldCode.Aborted && c.oldCode.failed(name) && c.oldCode.Tests[name].Failure == "":
			notBuilt = append(notBuilt, name) // it may only have been running when the time was up
		case c.oldCode.failed(name) && test.Outcome == testresult.Passed:
			noticed = append(noticed, name)
		case c.oldCode.has(name):
		case c.Patterns.isInline(test) || c.oldCode.Failure() == "":
			result.NotExamined = append(result.NotExamined, name)
		default:
			notBuilt = append(notBuilt, name)
		}
	}
	result.NotExamined = list.First(result.NotExamined, maxListed)
	c.listNewTests(&result, noticed, notBuilt)
	switch {
	case len(result.Noticed) > 0:
		result.Outcome = report.OutcomeNoticed
	case c.oldCode.Aborted:
		return Result{Outcome: report.OutcomeUnknown, Why: "the new tests gave no result on the old code: " + c.oldCode.Problem}
	case c.oldCode.Problem != "":
		result.Outcome, result.Why = report.OutcomeBuildOnly, c.oldCode.Problem
	default:
		result.Outcome, result.Why = report.OutcomeUnnoticed, "every test also passes on the old code"
	}
	return result
}

// listNewTests keeps the lists that claims are looked up in to the size of a record.
func (c *comparison) listNewTests(result *Result, noticed, notBuilt []string) {
	// Claims are most likely to cite the tests that the change adds.
	addedFirst := func(names []string) []string {
		added := list.Filter(names, func(name string) bool { return !c.base.has(name) })
		return list.First(slices.Concat(added, list.Filter(names, c.base.has)), maxNewTests)
	}
	for i, name := range addedFirst(noticed) {
		failure := Failure{Test: name, Suite: c.head.Tests[name].Suite}
		if i < maxMessages {
			failure.Message = c.oldCode.Tests[name].Failure
		}
		result.Noticed = append(result.Noticed, failure)
	}
	result.NotBuilt = map[string][]string{}
	for _, name := range addedFirst(notBuilt) {
		suite := c.head.Tests[name].Suite
		result.NotBuilt[suite] = append(result.NotBuilt[suite], strings.TrimPrefix(name, suite))
	}
}

// addFindings says what the change did to each old test.
func (c *comparison) addFindings(result *Result) {
	c.rewritten, c.moved, c.collectedAll = c.rewrittenFunctions(), c.movedTests(), c.oldTestsAllCollected()
	old := list.Distinct(slices.Concat(c.base.names(c.base.ran), c.oldTests.names(c.oldTests.ran)))
	var findings []report.Finding
	explained := map[string]bool{} // tests that fail through a subtest
	for _, name := range old {
		test := cmp.Or(c.oldTests.Tests[name], c.base.Tests[name])
		kind := c.finding(test)
		if kind == "" {
			continue
		}
		findings = append(findings, report.Finding{Test: name, Kind: kind, Failure: c.oldTests.Tests[name].Failure, Gone: !c.head.ran(name)})
		if c.oldTests.failed(name) {
			for end := len(function(test)); end < len(name); end++ {
				if name[end] == '/' {
					explained[name[:end]] = true
				}
			}
		}
	}
	findings = list.Filter(findings, func(f report.Finding) bool { return !explained[f.Test] })
	if result.Outcome == report.OutcomeUnreached {
		// The old code may never have run, so a loosened test cannot be told from a rewritten one.
		result.Unjudged = list.First(c.oldTests.names(c.oldTests.failed), maxListed)
		findings = list.Filter(findings, func(f report.Finding) bool { return !c.oldTests.failed(f.Test) })
	}
	result.setFindings(findings)
	if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Kind == report.Unbuilt }) {
		result.WhyUnbuilt = cmp.Or(c.oldTests.Problem, c.oldTests.Failure())
	}
}

// finding returns "" for an old test that the change left alone.
func (c *comparison) finding(test testresult.Test) report.FindingKind {
	name := test.Name
	gone := !c.head.ran(name)
	switch {
	case c.oldTests.passed(name) && gone:
		return report.Removed
	case c.oldTests.passed(name):
		return ""
	case c.oldTests.failed(name) && !gone && c.oldCode.passed(name):
		return report.Loosened
	case c.oldTests.failed(name) && (!gone || !c.head.has(name) && c.rewritten[function(test)]):
		return report.Rewritten
	case c.oldTests.failed(name):
		return report.Silenced
	// From here on, it ran at the base and its old form does not run on the new code.
	case c.oldTests.has(name) && gone:
		return report.Silenced
	case gone && c.moved[inSuite(test)]:
		return "" // it is judged under its new name
	case c.Patterns.isInline(test) && gone:
		return report.Removed
	case c.Patterns.isInline(test):
		return ""
	case !gone || !c.collectedAll:
		return report.Unbuilt
	case name != function(test) && !c.Change.changesSettings():
		return report.Removed // a subtest or parameter that the code no longer yields
	default:
		return report.Silenced
	}
}

// rewrittenFunctions returns the tests with a new subtest or parameter that
// does not pass on the old code. A case whose name holds its expected value is
// renamed when it is rewritten.
func (c *comparison) rewrittenFunctions() map[string]bool {
	functions := map[string]bool{}
	for name, test := range c.head.Tests {
		if name != function(test) && c.head.passed(name) && !c.oldTests.has(name) && !c.oldCode.passed(name) {
			functions[function(test)] = true
		}
	}
	return functions
}

// movedTests returns the old tests that the code side alone gives another
// suite, as a new module path does. Their names are without the suite.
func (c *comparison) movedTests() map[string]bool {
	moved := map[string]bool{}
	for name, test := range c.oldTests.Tests {
		if c.oldTests.ran(name) && !c.base.has(name) {
			moved[inSuite(test)] = true
		}
	}
	return moved
}

// oldTestsAllCollected reports whether an old test that is absent on the new code was
// not collected. Otherwise a build error, or a runner that stops at its first
// failure, may have kept it from starting.
func (c *comparison) oldTestsAllCollected() bool {
	if c.oldTests.Failure() == "" {
		return true
	}
	hidden := c.base.names(func(name string) bool { return c.base.ran(name) && c.head.ran(name) && !c.oldTests.has(name) })
	return c.oldTests.Problem == "" && len(hidden) == 0 && c.Change.changesSettings()
}
