package testresult

import (
	"slices"
	"strings"
	"unicode"
)

// identify names a test case as its runner's console would. Every writer of
// JUnit XML fills in the attributes in a way of its own.
func (j *junit) identify(t tag) junitCase {
	class, name, file := t.get("classname"), t.get("name"), t.get("file")
	suite := ""
	if len(j.suites) > 0 {
		suite = j.suites[len(j.suites)-1]
	}
	var c junitCase
	top, _, _ := strings.Cut(name, "/")
	switch {
	case name == "" && class == "" && t.get("time") != "" && (j.fromPytest() || j.last.name != ""):
		c.problem = "a test case has no name, as pytest writes it when it is stopped part way"
	case j.fromPytest() && class == "":
		c.name, c.problem = name, strings.ReplaceAll(name, ".", "/")+".py"+pytestUncollected
	case j.fromPytest():
		c.prefix, c.name = pytestID(class, name)
	case name == "TestMain" && class == "":
		c.name, c.problem = name, "package "+suite+" failed outside any test"
	case class == suite && isGoTestName(top):
		c.prefix, c.name, c.isGo = class+".", name, true
	case strings.HasSuffix(name, "Test suite failed to run") || strings.HasPrefix(class, "Test suite failed to run"):
		c.name, c.problem = name, suite+" failed to run"
	case isScriptFile(class) && name == class: // Vitest
		c.name, c.problem = name, class+" failed outside any test"
	case isScriptFile(class): // Vitest and Playwright
		c.prefix, c.name = filePrefix(class), name
	case isScriptFile(file) && len(j.suites) > 0 && j.suites[0] == file: // Bun
		c.prefix, c.name = filePrefix(file), strings.Join(append(slices.Clone(j.suites[1:]), name), groupMark)
	case class == "test": // node --test
		c.name = strings.Join(append(slices.Clone(j.suites), name), groupMark)
	case strings.HasSuffix(file, ".php") || strings.Contains(class, "::") || strings.Contains(name, "::") && class == suite: // PHPUnit and nextest
		c.prefix, c.name = class+"::", name
	case class == "" || strings.HasPrefix(name, class):
		c.name = name
	default:
		c.prefix, c.name = class+".", name
	}
	return c
}

func (j *junit) fromPytest() bool { return slices.Contains(j.suites, pytestRunner) }

// pytestID makes "tests/test_a.py::TestB::test_c" of the class "tests.test_a.TestB".
// The report does not say where the file's name ends, so a capital starts a class.
func pytestID(class, name string) (prefix, rest string) {
	parts := strings.Split(class, ".")
	end := len(parts)
	for end > 1 && strings.IndexFunc(parts[end-1], unicode.IsUpper) == 0 {
		end--
	}
	return strings.Join(parts[:end], "/") + ".py::", strings.Join(append(parts[end:], name), "::")
}
