package testresult

import "strings"

const nextestRunner = "cargo nextest"

// nextest reads "Summary [ 0.1s] 3 tests run: 2 passed (1 flaky), 1 failed".
type nextest struct {
	found    *findings
	names    Result
	attempts attempts
	failing  entry // the test whose output is being shown
	panicked bool  // its message is next
}

func (n *nextest) firstBytes() string   { return "eSPFLTA" }
func (n *nextest) needsEveryLine() bool { return n.failing.name != "" }

func (n *nextest) read(l line) {
	if l.indent == 0 {
		if l.text == "error: test run failed" && l.number <= 2 { // all else was cut
			n.found.fragment(failure(nextestRunner, "the test run failed"))
		}
		return
	}
	switch {
	case strings.HasPrefix(l.body, "Starting ") && strings.Contains(l.body, " across ") && strings.Contains(l.body, " binar"):
		n.found.begin(n, nextestRunner)
		*n = nextest{found: n.found}
	case n.panicked:
		n.names.explain(n.failing.prefix, n.failing.name, l.body)
		n.failing, n.panicked = entry{}, false
	case n.failing.name != "" && isRustPanic(l.body):
		n.panicked = true
	case len(l.body) > 12 && l.body[0] >= 'A' && l.body[0] <= 'Z':
		status, rest, _ := strings.Cut(l.body, " [")
		if _, rest, ok := strings.Cut(rest, "] "); ok && status == "Summary" {
			n.summary(rest)
		} else if ok {
			n.test(status, rest)
		}
	}
}

// test reads what follows "PASS [ 0.1s]": "(1/2) crate::binary module::name".
func (n *nextest) test(status, text string) {
	if strings.HasPrefix(text, "(") {
		_, text, _ = strings.Cut(text, ") ")
	}
	binary, name, _ := strings.Cut(text, " ")
	test := entry{prefix: binary + "::", name: strings.TrimSpace(name)}
	status = status[strings.LastIndexByte(status, ' ')+1:] // after "TRY 2"
	switch {
	case status == "PASS" || status == "LEAK":
		n.attempts.note(&n.names, Passed, test.prefix, test.name)
	case status == "SKIP":
		n.attempts.note(&n.names, Skipped, test.prefix, test.name)
	case strings.Contains(status, "FAIL") || strings.HasPrefix(status, "SIG") || status == "TIMEOUT" || status == "TMT" || status == "ABORT":
		n.attempts.note(&n.names, Failed, test.prefix, test.name)
		n.failing = test
	}
}

func (n *nextest) summary(text string) {
	ran, list, _ := strings.Cut(text, " run: ")
	flaky := strings.Contains(list, " flaky")
	// The words in brackets, "(1 slow, 1 flaky)", count tests a second time.
	for open := strings.Index(list, " ("); open >= 0 && strings.Contains(list[open:], ")"); open = strings.Index(list, " (") {
		list = list[:open] + list[open+strings.IndexByte(list[open:], ')')+1:]
	}
	totals, ok := parseCounts(list, ", ")
	if !ok || !strings.Contains(ran, " test") {
		n.found.allowNoSummary(nextestRunner) // it has ended, in words that are not known
		return
	}
	result := n.names
	result.Format, result.Counted, result.Retried = nextestRunner, true, flaky
	result.Passed, result.Failed, result.Skipped = totals["passed"], totals["failed"]+totals["exec failed"]+totals["timed out"], totals["skipped"]
	if result.Failed > 0 {
		n.attempts.nameFailures(&result)
	} else if strings.Contains(ran, "/") {
		result.problem("nextest stopped after %s", ran)
	}
	*n = nextest{found: n.found}
	n.found.finish(n, nextestRunner, result)
}
