package testresult

import (
	"path"
	"slices"
	"strings"
)

const nodeRunner = "node --test"

// nodeTest reads the closing lines from "tests 3" to "duration_ms 9.5", which
// start with "#" in TAP and with "ℹ" on a terminal.
type nodeTest struct {
	log     *ledger
	names   Result
	last    tapPoint // named once it is known not to be a suite
	suites  []string // the open suites on a terminal
	totals  counts
	totalAt int
	// Node reports a file in which no test ran as one passing test. That is
	// right for a script of bare assertions, and wrong after a filter.
	files    int
	filtered bool
	shown    bool // a test's result was seen, so the output is not just a tail
}

func (n *nodeTest) read(l line) {
	text := strings.TrimLeft(l.text, " ")
	if text == "1..0" || strings.HasPrefix(text, "> ") && hasNodeFilter(text) { // the latter is npm's echo of its script
		n.filtered = n.filtered || len(text) == len(l.text)
	}
	if text == "" || text[0] < 0x80 && strings.IndexByte("#otn", text[0]) < 0 {
		return
	}
	mark, rest, _ := strings.Cut(text, " ")
	switch mark {
	case "#", "ℹ":
		if len(text) == len(l.text) {
			n.total(l.number, rest)
		}
	case "type:":
		if rest == "'suite'" {
			n.last = tapPoint{}
		}
	case "ok", "not":
		if p, ok := parseTAPPoint(text); ok && p.number > 0 {
			n.next(p)
		}
	case "▶":
		if len(n.suites) < maxDepth {
			n.suites = append(n.suites, rest)
		}
	case "✔", "✖", "﹣":
		rest, _, _ = strings.Cut(rest, " # ")
		name, last := withoutDuration(rest), len(n.suites)-1
		n.shown = n.shown || name != rest
		if last >= 0 && n.suites[last] == name {
			n.suites = n.suites[:last]
		} else if name != rest {
			n.next(tapPoint{name: name, outcome: map[string]Outcome{"✔": Passed, "✖": Failed, "﹣": Skipped}[mark]})
		}
	}
}

func (n *nodeTest) next(p tapPoint) {
	isFile := slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, path.Ext(n.last.name))
	if isFile && n.last.outcome == Passed && !strings.Contains(n.last.name, " ") && (n.filtered || n.log.command.mentions("--test-name-pattern", "--test-skip-pattern", "--test-only")) {
		n.files++
	} else {
		n.names.name(n.last.outcome, "", n.last.name)
	}
	n.last = p
}

func hasNodeFilter(command string) bool {
	return strings.Contains(command, "--test-name-pattern") || strings.Contains(command, "--test-skip-pattern") || strings.Contains(command, "--test-only")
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
	n.next(tapPoint{})
	result := n.names
	result.Format = nodeRunner
	_, result.Counted = n.totals["pass"]
	result.Passed, result.Skipped = max(0, n.totals["pass"]-n.files), n.totals["skipped"]+n.totals["todo"]
	result.Failed = n.totals["fail"] + n.totals["cancelled"]
	result.dropUncountedFailures()
	if n.shown {
		n.log.dropFragments(n, false)
	}
	n.log.add(result)
	*n = nodeTest{log: n.log}
}

func (n *nodeTest) flush() {}
