package testresult

import "strings"

const (
	unittestRunner = "unittest"
	unittestRule   = "----------------------------------------------------------------------"
	unittestBar    = "======================================================================"
)

// unittest reads Python's "Ran 3 tests in 0.001s" and the "OK" or "FAILED"
// after it.
type unittest struct {
	log                  *ledger
	names                Result
	ruleAt, barAt, ranAt int
	ran                  int
	ruled                bool // a rule stood before the "Ran" line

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
		_, name, _ := strings.Cut(text, ": ")
		u.names.name(failed, unittestName(name))
	case strings.HasPrefix(text, "Ran "):
		n, rest, ok := cutNumber(text[len("Ran "):])
		if noun, duration, _ := strings.Cut(rest, " in "); ok && (noun == " tests" || noun == " test") && startsWithDuration(duration) {
			u.ran, u.ranAt, u.ruled = n, l.number, u.ruleAt > 0 && u.ruleAt == l.number-1
		}
	case strings.HasPrefix(text, "OK"), strings.HasPrefix(text, "FAILED ("), strings.HasPrefix(text, "NO TESTS RAN"):
		u.verdict(l)
	case text == "ok":
		u.resumed = u.resumed || u.heldAt == l.number-1
		u.marks++
	case only(text, ".sx"):
		u.resumed = u.resumed || u.heldAt == l.number-1
		u.marks += len(text)
	case strings.HasSuffix(text, ") ... ok"):
		u.names.name(passed, unittestName(strings.TrimSuffix(text, " ... ok")))
		u.marks++
	default:
		if name, _, ok := strings.Cut(text, " ... skipped "); ok {
			u.names.name(skipped, unittestName(name))
			u.marks++
		} else {
			u.chatter = true
		}
	}
}

func isUnittestFailure(text string) bool {
	return strings.HasPrefix(text, "FAIL: ") || strings.HasPrefix(text, "ERROR: ") || strings.HasPrefix(text, "UNEXPECTED SUCCESS: ")
}

// unittestName turns "test_a (pkg.Case.test_a)", or before Python 3.11
// "test_a (pkg.Case)", into "pkg.Case.test_a".
func unittestName(text string) string {
	method, rest, _ := strings.Cut(text, " (")
	path, subtest, ok := strings.Cut(rest, ")")
	if !ok {
		return text
	}
	return strings.TrimSuffix(path, "."+method) + "." + method + subtest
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
		result.Failing = nil
	case word == "NO TESTS RAN":
		result.Counted = true
		u.ran = 0
	default:
		return
	}
	if result.Counted {
		// Each failed or skipped subtest is counted, though its test ran once.
		result.Passed = max(0, u.ran-result.Failed-result.Skipped)
	}
	if !result.Counted || !u.ruled || result.Failed > 0 && len(result.Failing) == 0 {
		u.log.fragment(result)
		return
	}
	if u.resumed && !u.chatter && u.marks < u.ran {
		u.held = Result{}
	}
	u.flush()
	if u.ruleAt > 1 { // else the output was cut just here
		u.log.claimFragments(u, true)
	}
	*u = unittest{log: u.log, held: result, heldAt: l.number}
}

func (u *unittest) flush() {
	u.log.add(u.held)
	u.held = Result{}
}
