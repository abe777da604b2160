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
	name    string
	outcome Outcome
}

// junit counts every testcase element, at any depth.
type junit struct {
	result *Result
	open   []junitCase
	// blamed is the last suite whose summary reports a failure.
	blamed string
	// retried is set by a failed attempt of a case that passed in the end,
	// which some writers add to the summary.
	retried bool
}

func parseJUnit(in *bufio.Reader, firstLine int, result *Result) error {
	j := junit{result: result}
	err := eachTag(in, firstLine, j.visit)
	for _, c := range j.open {
		if c.outcome == Failed {
			result.count(Failed, "", c.name)
		}
	}
	if err == nil && j.blamed != "" && !j.retried && !result.Fails() {
		result.problem("the summary of %s reports a failure that no test case shows", j.blamed)
	}
	return err
}

func (j *junit) visit(t tag) bool {
	last := len(j.open) - 1
	if t.end {
		if t.name == "testcase" {
			j.result.count(j.open[last].outcome, "", j.open[last].name)
			j.open = j.open[:last]
		}
		return true
	}
	switch t.name {
	case "testsuites", "testsuite":
		failures, _, _ := cutNumber(t.get("failures"))
		errors, _, _ := cutNumber(t.get("errors"))
		if failures+errors > 0 {
			j.blamed = cmp.Or(t.get("name"), "a suite")
		}
	case "testcase":
		j.open = append(j.open, junitCase{junitName(t), max(junitStatus(t.get("status")), junitStatus(t.get("result")))})
	case "failure", "error":
		if last < 0 {
			j.result.problem("%s outside any test case: %s", t.name, cmp.Or(t.get("message"), t.get("type"), "see the report"))
		} else {
			j.open[last].outcome = Failed
		}
	case "skipped":
		if last >= 0 {
			j.open[last].outcome = max(j.open[last].outcome, Skipped)
		}
	case "flakyFailure", "flakyError":
		j.retried = true
	}
	return true
}

func junitName(t tag) string {
	class, name := t.get("classname"), t.get("name")
	if class == "" || strings.HasPrefix(name, class) {
		return name
	}
	return class + "." + name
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
