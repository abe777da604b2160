package testresult

import (
	"bufio"
	"bytes"
	"cmp"
	"strings"
)

func startsJUnit(head []byte) bool {
	switch rootElement(head) {
	case "testsuites", "testsuite", "testcase":
		return true
	}
	// Some tools wrap the suites in an element of their own. A file that is cut
	// off in its first tag is also caught here.
	head = bytes.TrimLeft(head, " \t")
	return bytes.HasPrefix(head, []byte("<testsuite")) ||
		bytes.HasPrefix(head, []byte("<?xml")) && bytes.Contains(head, []byte("<testsuite"))
}

type junitCase struct {
	entry
	// problem is set for a case that stands for a failure outside any test.
	problem string
	isGo    bool
}

// junit counts every testcase element, at any depth.
type junit struct {
	result *Result
	suites []string // the names of the open suites
	open   []junitCase
	last   entry
	// goTests are the open suite's tests if they are Go's, whose parents may be idle.
	goTests Result
	// blamed is the last suite whose summary reports a failure.
	blamed string
}

func parseJUnit(in *bufio.Reader, firstLine int, result *Result) error {
	j := junit{result: result}
	err := eachTag(in, firstLine, j.visit)
	for _, c := range j.open {
		if c.outcome == Failed {
			j.count(c)
		}
	}
	j.endSuite()
	// Some writers add the failed attempts of a flaky test to the summary.
	if err == nil && j.blamed != "" && !result.Retried && !result.Fails() {
		result.problem("the summary of %s reports a failure that no test case shows", j.blamed)
	}
	return err
}

func (j *junit) visit(t tag) bool {
	last := len(j.open) - 1
	switch {
	case t.end && t.name == "testcase":
		j.count(j.open[last])
		j.open = j.open[:last]
	case t.end && t.name == "testsuite":
		j.endSuite()
		j.suites = j.suites[:len(j.suites)-1]
	case t.end:
	case t.name == "testsuites" || t.name == "testsuite":
		j.startSuite(t)
	case t.name == "testcase":
		c := j.identify(t)
		c.outcome = max(junitStatus(t.get("status")), junitStatus(t.get("result")))
		j.open = append(j.open, c)
	case last >= 0:
		j.open[last].read(t)
	case t.name == "failure" || t.name == "error":
		j.result.problem("%s outside any test case: %s", t.name, cmp.Or(t.get("message"), t.get("type"), "see the report"))
	}
	return true
}

func (j *junit) startSuite(t tag) {
	if t.name == "testsuite" {
		j.suites = append(j.suites, t.get("name"))
	}
	failures, _, _ := cutNumber(t.get("failures"))
	errorCount, _, _ := cutNumber(t.get("errors"))
	if failures+errorCount > 0 {
		j.blamed = cmp.Or(t.get("name"), "a suite")
	}
}

func (j *junit) endSuite() {
	j.goTests.markIdleGoParents(0)
	j.goTests.Counted = true
	j.result.Add(j.goTests)
	j.goTests = Result{}
}

// read takes an element inside a test case.
func (c *junitCase) read(t tag) {
	switch t.name {
	case "failure", "error":
		c.outcome = Failed
		if message := t.get("message"); c.failure == "" && message != "Failed" { // the last is all that gotestsum says
			c.failure = message
		}
	case "skipped":
		c.outcome = max(c.outcome, Skipped)
	case "flakyFailure", "flakyError":
		c.outcome = max(c.outcome, Flaky)
	}
}

func (j *junit) count(c junitCase) {
	result := j.result
	if c.isGo {
		result = &j.goTests
	}
	// pytest writes an attempt that it repeats as a case that passed.
	if j.fromPytest() && c.outcome == Passed && c.entry == j.last {
		c.outcome = Flaky
	}
	j.last = entry{prefix: c.prefix, name: c.name, outcome: Passed}
	switch {
	case c.problem == "" || c.outcome != Failed && c.name != "":
		result.count(c.outcome, c.prefix, c.name)
		result.explain(c.prefix, c.name, c.failure)
	case c.outcome == Failed:
		result.Failed++
		result.addProblem(c.problem)
	default:
		result.addProblem(c.problem)
	}
}

// junitStatus reads the attribute with which some dialects replace the child
// element.
func junitStatus(status string) Outcome {
	switch strings.ToLower(status) {
	case "disabled", "notrun", "skip", "skipped", "ignored", "suppressed":
		return Skipped
	case "fail", "failed", "failure", "error", "errored":
		return Failed
	}
	return Passed
}
