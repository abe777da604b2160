package testresult

import (
	"strings"
)

const nodeRunner = "node --test"

// nodeTest reads the closing lines from "tests 3" to "duration_ms 9.5", which
// start with "#" in TAP and with "ℹ" on a terminal.
type nodeTest struct {
	found *findings
	tests subtests
	// last is the latest result. It is recorded once its details have been read.
	last    nodeResult
	totals  counts
	totalAt int
	// Node reports a file in which no test ran as one passing test. That is
	// right for a script of bare assertions, and wrong after a filter.
	files    int
	filtered bool
	// summedUp is set while the failed tests are listed again, after the summary.
	summedUp bool
	shown    bool // a test's result was seen, so the output is not just a tail
}

type nodeResult struct {
	tapPoint
	indent  int
	isSuite bool
	failure string
}

func (n *nodeTest) firstBytes() string   { return "#1ont" + symbols + "﹣"[:1] }
func (n *nodeTest) needsEveryLine() bool { return n.last.outcome == Failed }

func (n *nodeTest) read(l line) {
	text := l.body
	n.filtered = n.filtered || l.text == "1..0"
	mark, rest, _ := strings.Cut(text, " ")
	switch mark {
	case "#", "ℹ":
		if l.indent == 0 {
			n.total(l.number, rest)
		}
	case "type:":
		n.last.isSuite = rest == "'suite'"
	case "ok", "not":
		if p, ok := parseTAPPoint(text); ok && p.number > 0 {
			n.next(nodeResult{tapPoint: p, indent: l.indent})
		}
	case "✔", "✖", "﹣", "⚠", "▶": // before Node.js 20.13, a group also ends with the last
		title, _, hasDirective := strings.Cut(rest, ") # ")
		if hasDirective {
			title += ")"
		}
		result := nodeResult{tapPoint: tapPoint{name: withoutDuration(title), outcome: Passed}, indent: l.indent}
		if hasDirective || mark == "﹣" {
			result.outcome = Skipped
		} else if mark == "✖" {
			result.outcome = Failed
		}
		n.summedUp = n.summedUp && (mark == "✖" || l.indent > 0)
		if result.name != title && !n.summedUp {
			n.shown = true
			n.next(result)
		}
	default:
		n.detail(l)
	}
}

// detail keeps the first line of a failure: the value of "error:" in TAP, and on
// a terminal the line below the test.
func (n *nodeTest) detail(l line) {
	if n.last.outcome != Failed || n.last.failure != "" || l.indent <= n.last.indent {
		return
	}
	message, isError := strings.CutPrefix(l.body, "error: ")
	switch {
	case isError && strings.HasPrefix(message, "|"): // the text is on the next line
		n.last.number = 0
	case isError || n.last.number == 0:
		n.last.failure = strings.Trim(message, `'"`)
	}
}

func (n *nodeTest) next(result nodeResult) {
	last := n.last
	n.last = result
	isFile := isScriptFile(last.name) && !strings.Contains(last.name, " ")
	switch {
	case last.outcome == 0:
	case isFile && last.outcome == Passed && (n.filtered || n.found.command.mentions("--test-name-pattern", "--test-skip-pattern", "--test-only")):
		n.files++
	case last.isSuite && last.outcome == Passed && !n.tests.hasChildren(last.indent):
		n.tests.add(last.indent, Skipped, last.name)
	default:
		n.tests.add(last.indent, last.outcome, last.name)
		n.tests.explain(last.name, last.failure)
	}
}

func (n *nodeTest) total(number int, text string) {
	key, value, _ := strings.Cut(text, " ")
	count, _, ok := cutNumber(value)
	if !ok {
		return
	}
	switch key {
	case "tests", "suites", "pass", "fail", "cancelled", "skipped", "todo":
		if n.totals == nil || n.totalAt != number-1 {
			n.totals = counts{}
		}
		n.totals[key], n.totalAt = count, number
	case "duration_ms":
		if n.totals != nil && n.totalAt == number-1 {
			n.summary()
		}
	}
}

func (n *nodeTest) summary() {
	n.next(nodeResult{})
	// Suites are among the parents, and not among the tests that Node counts.
	result := Result{Format: nodeRunner, tests: n.tests.list(), idle: max(0, n.tests.idle-n.totals["suites"])}
	result.Counted = n.totals.has("pass")
	result.Passed, result.Skipped = max(0, n.totals["pass"]-n.files), n.totals["skipped"]+n.totals["todo"]
	result.Failed = n.totals["fail"] + n.totals["cancelled"]
	result.dropUncountedFailures()
	if n.shown {
		n.found.dropFragments(n, false)
	}
	n.found.add(result)
	*n = nodeTest{found: n.found, summedUp: n.shown && result.Failed > 0}
}
