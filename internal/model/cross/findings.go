package cross

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// finder says what a change did to each old test. A "case" is a subtest, or a
// test with one set of its parameters.
type finder struct {
	*comparison
	// hasCases holds the tests of which head names a case.
	hasCases map[string]bool
	// newExpectations holds each new case that does not pass on the old code,
	// both by its test and by caseInput.
	newExpectations map[string]bool
	// newFailures holds each new test that fails on the old code, without its suite.
	newFailures map[string]bool
	// moved holds the old tests that the code side alone gives another suite, as
	// a new module path does. Their names are without the suite.
	moved map[string]bool
	// collectedAll says that an old test which is absent on the new code was not
	// collected. Otherwise a build error or a crash may have kept it from starting.
	collectedAll bool
}

func newFinder(c *comparison) *finder {
	f := &finder{comparison: c, hasCases: map[string]bool{}, newExpectations: map[string]bool{}, newFailures: map[string]bool{}, moved: map[string]bool{}}
	for name, test := range c.head.Tests {
		isNew := c.head.passed(name) && !c.oldTests.has(name)
		if isCase(test) {
			f.hasCases[function(test)] = true
		}
		if isNew && isCase(test) && !c.oldCode.passed(name) {
			f.newExpectations[function(test)], f.newExpectations[caseInput(test)] = true, true
		}
		if isNew && c.oldCode.failed(name) {
			f.newFailures[inSuite(test)] = true
		}
	}
	for name, test := range c.oldTests.Tests {
		if c.oldTests.ran(name) && !c.base.has(name) {
			f.moved[inSuite(test)] = true
		}
	}
	hidden := c.base.names(func(name string) bool { return c.base.ran(name) && c.head.ran(name) && !c.oldTests.has(name) })
	f.collectedAll = c.oldTests.Failure() == "" || c.oldTests.Problem == "" && len(hidden) == 0 && c.Change.changesSettings()
	return f
}

func (c *comparison) addFindings(result *Result) {
	findings := newFinder(c).findings()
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

// findings leaves out a test whose failure is that of a subtest with a finding.
func (f *finder) findings() []report.Finding {
	var findings []report.Finding
	failsThroughSubtest := map[string]bool{}
	for _, name := range list.Distinct(slices.Concat(f.base.names(f.base.ran), f.oldTests.names(f.oldTests.ran))) {
		test := cmp.Or(f.oldTests.Tests[name], f.base.Tests[name])
		kind := f.kind(test)
		if kind == "" {
			continue
		}
		findings = append(findings, report.Finding{Test: name, Kind: kind, Failure: f.oldTests.Tests[name].Failure, Gone: !f.head.ran(name)})
		if f.oldTests.failed(name) {
			for _, parent := range parents(test) {
				failsThroughSubtest[parent] = true
			}
		}
	}
	return list.Filter(findings, func(finding report.Finding) bool { return !failsThroughSubtest[finding.Test] })
}

// kind returns "" for an old test that needs no finding.
func (f *finder) kind(test testresult.Test) report.FindingKind {
	switch name := test.Name; {
	case f.isJudgedAsWhole(test):
		return ""
	case f.oldTests.failed(name):
		return f.kindOfFailing(test)
	case !f.oldTests.passed(name):
		return f.kindOfUnrun(test)
	case !f.head.ran(name):
		return report.Removed
	default:
		return ""
	}
}

// isJudgedAsWhole reports whether a case belongs to a test that still runs and
// names no case now. Python's unittest names a subtest only while it fails.
func (f *finder) isJudgedAsWhole(test testresult.Test) bool {
	whole := function(test)
	neverPassed := !f.base.passed(test.Name) && !f.oldTests.passed(test.Name)
	return isCase(test) && neverPassed && f.head.ran(whole) && f.oldTests.ran(whole) && !f.hasCases[whole]
}

// kindOfFailing is for a test whose old form fails on the new code.
func (f *finder) kindOfFailing(test testresult.Test) report.FindingKind {
	switch name := test.Name; {
	case f.head.ran(name) && f.oldCode.passed(name):
		return report.Loosened
	case f.head.ran(name):
		return report.Rewritten
	case !f.head.has(name) && f.newExpectations[caseInput(test)]:
		return report.Rewritten // its name holds the expected value, and changed with that
	case !f.head.has(name) && f.newFailures[inSuite(test)]:
		return report.Rewritten // in another file or package
	default:
		return report.Silenced
	}
}

// kindOfUnrun is for a test that ran at the base, and whose old form does not
// run on the new code.
func (f *finder) kindOfUnrun(test testresult.Test) report.FindingKind {
	gone := !f.head.ran(test.Name)
	switch {
	case gone && f.oldTests.has(test.Name):
		return report.Silenced // the new code makes it skip itself
	case gone && f.moved[inSuite(test)]:
		return "" // it is judged under its new name
	case gone && f.Patterns.isInline(test):
		return report.Removed
	case f.Patterns.isInline(test):
		return ""
	case !gone || !f.collectedAll:
		return report.Unbuilt
	case isCase(test) && !f.Change.changesSettings():
		return report.Removed // the code no longer yields it
	default:
		return report.Silenced
	}
}
