package cross

import (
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
