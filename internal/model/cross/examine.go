package cross

import (
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// maxRuns is the most runs of a check that one crosscheck takes.
const maxRuns = 6

// sameAsBase is the Why of a crosscheck that had nothing to compare.
const sameAsBase = "no input of the check differs from the base"

// Subject is a change, and the means to run its check.
type Subject struct {
	Change   Change
	Patterns Patterns
	// InWorkTree is the check's run on the new files in the work tree, if there is one.
	InWorkTree Run
	// SomeParts says that only some parts of the check run, which may have no tests.
	SomeParts bool
	// Run runs the check in a tree. An error ends the crosscheck without a result.
	Run func(Tree) (Run, error)
}

// examination is one crosscheck under way.
type examination struct {
	Subject
	runs  map[Tree]Run
	count int
	err   error
}

// Examine runs the new tests on the old code and the old tests on the new code,
// and says what that showed.
func Examine(subject Subject) (Result, error) {
	e := &examination{Subject: subject, runs: map[Tree]Run{}}
	result := e.examine()
	return result, e.err
}

func (e *examination) examine() Result {
	if len(e.Change.Files()) == 0 {
		return Result{Outcome: report.OutcomeUnnoticed, Why: sameAsBase}
	}
	head := e.run(Tree{Code: New, Tests: New})
	if why, advice := e.distrust(head); why != "" {
		return Result{Outcome: report.OutcomeUnknown, Why: why, Advice: advice}
	}
	base := e.run(Tree{Code: Old, Tests: Old})
	manifest := e.Change.changedDependencies()
	if manifest != "" && base.Failure() != "" && e.hadTests(base) {
		why := fmt.Sprintf("%s changed, and the base does not pass with what is installed now (%s)", manifest, base.Failure())
		return Result{Outcome: report.OutcomeUnknown, Why: why}
	}
	c := comparison{Subject: e.Subject, head: head}
	c.oldCode = e.runTwiceIfFailing(Tree{Code: Old, Tests: New})
	c.oldTests = e.runTwiceIfFailing(Tree{Code: New, Tests: Old})
	c.base = e.run(Tree{Code: Old, Tests: Old}) // as repeated, where it is one of those two
	result := c.outcome()
	// A failure on the old code, even of a test that is now skipped, shows that the copy's code is loaded.
	if result.Outcome == report.OutcomeUnnoticed && c.oldCode.Failure() == "" && len(e.Change.Sources()) > 0 {
		e.checkReach(&result)
	}
	if result.Outcome == report.OutcomeUnknown {
		return result
	}
	c.addFindings(&result)
	if c.oldTests.Aborted && !result.Fails(false) {
		// The test that hangs may be one that the change has deleted.
		return Result{Outcome: report.OutcomeUnknown, Why: "the old tests gave no result on the new code: " + c.oldTests.Problem}
	}
	return result
}

// hadTests is false for a base that fails only because the project had no tests yet.
func (e *examination) hadTests(base Run) bool {
	showsAProject := func(file File) bool {
		return !file.Added && (e.Patterns.IsTest(file.Path) || ListsDependencies(file.Path))
	}
	return len(base.Tests) > 0 || !base.Empty && slices.ContainsFunc(e.Change.Files(), showsAProject)
}

// distrust says why a run of the new files shows that the copy is of no use.
func (e *examination) distrust(head Run) (why, advice string) {
	const copyAdvice = "if the check needs ignored files, list them under copy in claimpin.toml"
	inWorkTree := e.InWorkTree
	if e.SomeParts {
		inWorkTree = inWorkTree.InSuitesOf(head)
	}
	switch lacking := head.Lacks(inWorkTree); {
	case head.Failure() != "" && e.InWorkTree.Failure() != "":
		return "the check does not pass on the new files: " + head.Failure(), "make it pass"
	case head.Failure() != "":
		return "the check does not pass in a copy of the work tree: " + head.Failure(), copyAdvice
	case !head.Complete || len(head.Tests) == 0 && !e.SomeParts:
		return "the check does not name the tests that it runs", testresult.NamingAdvice(head.Format)
	case len(lacking) > 0:
		return Some(lacking) + " ran in the work tree, but not in a copy of it", copyAdvice
	}
	return "", ""
}

// checkReach tells tests that miss a change from a check that never loads it.
func (e *examination) checkReach(result *Result) {
	if e.count == maxRuns {
		*result = Result{Outcome: report.OutcomeUnknown, Why: "tests fail in one run and pass in the next", Advice: "make them reliable"}
	} else if e.run(Tree{Code: Broken, Tests: New}).Failure() == "" {
		result.Outcome, result.Why = report.OutcomeUnreached, "the tests even pass with "+Some(e.Change.Sources())+" made unparsable"
	}
}

// same returns the tree with the same files in which an unchanged side is Old.
func (e *examination) same(tree Tree) Tree {
	if len(e.Change.Code) == 0 {
		tree.Code = Old
	}
	if len(e.Change.Tests) == 0 {
		tree.Tests = Old
	}
	return tree
}

// run runs the check once for all trees with the same files.
func (e *examination) run(tree Tree) Run {
	tree = e.same(tree)
	if _, done := e.runs[tree]; !done {
		e.runs[tree] = e.execute(tree)
	}
	return e.runs[tree]
}

// runTwiceIfFailing keeps a test that fails by chance from deciding the result.
func (e *examination) runTwiceIfFailing(tree Tree) Run {
	tree = e.same(tree)
	first := e.run(tree)
	if len(first.names(first.failed)) > 0 {
		e.runs[tree] = recurring(first, e.execute(tree))
	}
	return e.runs[tree]
}

// execute runs nothing more after an error.
func (e *examination) execute(tree Tree) (run Run) {
	if e.err == nil {
		e.count++
		run, e.err = e.Run(tree)
	}
	return run
}
