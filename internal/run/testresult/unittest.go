package testresult

import (
	"slices"
	"strings"
)

const (
	unittestRunner = "unittest"
	unittestRule   = "----------------------------------------------------------------------"
	unittestBar    = "======================================================================"
)

// unittest reads Python's "Ran 3 tests in 0.001s" and the "OK" or "FAILED"
// after it.
type unittest struct {
	found                *findings
	names                Result
	ruleAt, barAt, ranAt int
	ran                  int
	ruled                bool // a rule stood before the "Ran" line

	// running is the test that -v has announced, whose status follows what it
	// prints. failing is the one whose traceback is being shown.
	running, failing entry
	inTraceback      bool
	sawFailure       bool

	// sawPass is set by a test's "ok", or by a dot among the marks of skipped tests.
	sawPass bool

	// The last summary is held, since a test may have printed it: then the
	// very next line finishes that test, and a summary follows that counts
	// more tests than have shown progress since.
	held    Result
	heldAt  int
	resumed bool // the line after it was the end of a test
	marks   int  // tests that have shown progress since
	chatter bool // other lines, which may hide marks
}

func (u *unittest) read(l line) {
	text := l.text
	switch {
	case strings.HasSuffix(text, unittestRule) && !strings.HasSuffix(text, "-"+unittestRule):
		u.ruleAt = l.number
	case text == unittestBar:
		u.barAt = l.number
	case u.barAt > 0 && u.barAt == l.number-1 && isUnittestFailure(text):
		_, title, _ := strings.Cut(text, ": ")
		u.failure(title)
	case u.failing.name != "" && text == "Traceback (most recent call last):":
		u.inTraceback = true
	case u.inTraceback && text[0] != ' ':
		u.names.explain(u.failing.prefix, u.failing.name, text)
		u.names.explain(u.failing.prefix, unittestMethod(u.failing.name), text)
		u.inTraceback, u.failing = false, entry{}
	case strings.HasPrefix(text, "Ran "):
		n, rest, ok := cutNumber(text[len("Ran "):])
		if noun, duration, _ := strings.Cut(rest, " in "); ok && (noun == " tests" || noun == " test") && startsWithDuration(duration) {
			u.ran, u.ranAt, u.ruled = n, l.number, u.ruleAt > 0 && u.ruleAt == l.number-1
		}
	case strings.HasPrefix(text, "OK"), strings.HasPrefix(text, "FAILED ("), strings.HasPrefix(text, "NO TESTS RAN"):
		u.verdict(l)
	case only(text, ".sx"):
		u.resumed = u.resumed || u.heldAt == l.number-1
		u.marks += len(text)
		u.sawPass = strings.Contains(text, ".") && strings.ContainsAny(text, "sx")
	default:
		u.resumed = u.resumed || text == "ok" && u.heldAt == l.number-1
		if u.progress(text) || text == "ok" {
			u.marks++
		} else {
			u.chatter = true
		}
	}
}

// progress reads "test_a (pkg.Case.test_a) ... ok", in which a docstring or what
// the test prints may push the status to a later line. It reports whether the
// line ends a test.
func (u *unittest) progress(text string) (ended bool) {
	if u.running.name == "" && !strings.HasSuffix(text, ")") && !strings.Contains(text, ") ...") {
		return false
	}
	status := ""
	for status = range strings.SplitSeq(strings.TrimSuffix(text, " ..."), " ... ") {
		if test, ok := parseUnittestName(strings.TrimLeft(status, " ")); ok {
			u.running = test
		}
	}
	switch {
	case u.running.name == "":
		return false
	case strings.HasSuffix(status, "expected failure"), strings.Contains(status, "skipped '"), strings.Contains(status, `skipped "`):
		u.names.name(Skipped, u.running.prefix, u.running.name)
	case strings.HasSuffix(status, "ok"):
		u.sawPass = u.sawPass || strings.HasSuffix(text, " ... ok")
		// If the test only printed this word, its real status follows and is worse.
		u.names.name(Passed, u.running.prefix, unittestMethod(u.running.name))
	default:
		return false
	}
	return true
}

// failure reads the title above a traceback.
func (u *unittest) failure(title string) {
	test, ok := parseUnittestName(title)
	if !ok {
		test = entry{name: title}
	}
	u.running, u.failing, u.sawFailure = entry{}, entry{}, true
	switch {
	case strings.HasPrefix(test.prefix, "unittest.loader._FailedTest"):
		u.names.problem("%s could not be imported", test.name)
	case slices.Contains([]string{"setUpClass", "tearDownClass", "setUpModule", "tearDownModule"}, test.name):
		u.names.problem("%s failed", test.fullName())
	default:
		u.names.name(Failed, test.prefix, unittestMethod(test.name))
		u.names.name(Failed, test.prefix, test.name)
		u.failing = test
	}
}

func isUnittestFailure(text string) bool {
	return strings.HasPrefix(text, "FAIL: ") || strings.HasPrefix(text, "ERROR: ") || strings.HasPrefix(text, "UNEXPECTED SUCCESS: ")
}

// parseUnittestName reads "test_a (pkg.Case.test_a)", or before Python 3.11
// "test_a (pkg.Case)". A subtest's parameters may follow.
func parseUnittestName(text string) (test entry, ok bool) {
	method, rest, _ := strings.Cut(text, " (")
	path, subtest, ok := strings.Cut(rest, ")")
	if !ok || !isDottedName(method) || !isDottedName(path) || subtest != "" && subtest[0] != ' ' {
		return entry{}, false
	}
	return entry{prefix: strings.TrimSuffix(path, "."+method) + ".", name: method + subtest}, true
}

func isDottedName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < 0x80 && r != '.' && r != '-' && !isWordByte(byte(r)) })
}

// unittestMethod returns a test's name without a subtest's parameters.
func unittestMethod(name string) string {
	method, _, _ := strings.Cut(name, " ")
	return method
}

func (u *unittest) verdict(l line) {
	word, list, _ := strings.Cut(l.text, " (")
	n := counts{}
	for part := range strings.SplitSeq(strings.TrimSuffix(list, ")"), ", ") {
		key, value, _ := strings.Cut(part, "=")
		n[key], _, _ = cutNumber(value)
	}
	result := u.names
	result.Format, result.Counted = unittestRunner, u.ranAt > 0 && u.ranAt == l.number-1
	result.Failed = n["failures"] + n["errors"] + n["unexpected successes"]
	result.Skipped = n["skipped"] + n["expected failures"]
	switch {
	case word == "FAILED" && result.Failed > 0:
	case word == "OK" && result.Counted:
		result.Problems = nil
		result.dropUncountedFailures()
	case word == "NO TESTS RAN":
		result.Counted = true
		u.ran = 0
	default:
		return
	}
	if result.Counted {
		// Each failed or skipped subtest is counted, though its test ran once. So is a
		// skipped class, whose tests did not run. The rest is thus a lower bound.
		result.Passed = max(0, u.ran-result.Failed-result.Skipped)
		if u.sawPass && u.ran > 0 {
			result.Passed = max(result.Passed, 1)
		}
	}
	if !result.Counted || !u.ruled || result.Failed > 0 && !u.sawFailure {
		u.found.fragment(result)
		return
	}
	if u.resumed && !u.chatter && u.marks < u.ran {
		u.held = Result{}
	}
	u.flush()
	if u.ruleAt > 1 { // else the output was cut just here
		u.found.dropFragments(u, true)
	}
	*u = unittest{found: u.found, held: result, heldAt: l.number}
}

func (u *unittest) flush() {
	u.found.add(u.held)
	u.held = Result{}
}
