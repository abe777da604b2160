package testresult

import "strings"

const playwrightRunner = "playwright"

// playwright reads the closing lines "1 failed", "1 flaky" and "2 passed (3s)".
// The failed and the flaky tests are listed under theirs.
type playwright struct {
	found   *findings
	result  Result
	started bool
	failing entry // the test whose message is next

	totals  counts
	listing Outcome // that of the tests under the last count
	// certain is set once the counts are known to be Playwright's.
	certain bool
}

func (p *playwright) firstBytes() string   { return "RE" + digits }
func (p *playwright) needsEveryLine() bool { return p.started || p.totals != nil }

func (p *playwright) read(l line) {
	if p.totals != nil && p.summary(l) {
		return
	}
	switch {
	case strings.HasPrefix(l.text, "Running ") && strings.Contains(l.text, " using ") && strings.Contains(l.text, " worker"):
		if _, rest, ok := cutNumber(l.text[len("Running "):]); ok && strings.HasPrefix(rest, " test") {
			p.found.begin(p, playwrightRunner)
			p.found.allowNoSummary(playwrightRunner) // until a test shows that these words are Playwright's
			*p = playwright{found: p.found, started: true}
		}
	case l.text == "Error: No tests found." || l.text == "Error: No tests found":
		p.found.fragment(nothingRan(playwrightRunner))
	case l.indent == 2 && isDigit(l.body[0]) && p.summary(l):
	case !p.started:
	case p.failing.name != "":
		p.result.explain(p.failing.prefix, p.failing.name, l.body)
		p.failing = entry{}
	case l.indent >= 2:
		p.test(l.body)
	}
}

// test reads "✓  1 a.spec.js:2:1 › name (4ms)", and a failure's title.
func (p *playwright) test(text string) {
	mark, rest, _ := strings.Cut(text, " ")
	if isDigit(mark[0]) && strings.HasSuffix(mark, ")") {
		p.failing, _ = parsePlaywrightTitle(rest)
		return
	}
	_, rest, numbered := cutNumber(strings.TrimLeft(rest, " "))
	test, ok := parsePlaywrightTitle(withoutDuration(rest))
	if !numbered || !ok {
		return
	}
	p.found.requireSummary(playwrightRunner)
	switch mark {
	case "-":
		p.result.name(Skipped, test.prefix, test.name)
	case "✓", "ok", "✘", "x":
		// A cross also marks an expected failure. The summary lists the others.
		p.result.name(Passed, test.prefix, test.name)
	}
}

// parsePlaywrightTitle reads "[project] › a.spec.js:2:1 › group › name". The line
// and column are no part of the name, since every edit above moves them.
func parsePlaywrightTitle(text string) (test entry, ok bool) {
	text, _, _ = strings.Cut(strings.Trim(text, " ─="), " (retry #")
	project := ""
	if strings.HasPrefix(text, "[") {
		project, text, _ = strings.Cut(text, otherGroupMark)
		project += groupMark
	}
	place, name, ok := strings.Cut(text, otherGroupMark)
	file := strings.TrimRight(place, "0123456789:")
	return entry{prefix: project + filePrefix(file), name: name}, ok && file != place
}

// summary reports whether the line belongs to the summary. One that does not ends it.
func (p *playwright) summary(l line) bool {
	if test, ok := parsePlaywrightTitle(l.body); ok && l.indent == 4 && p.listing != 0 {
		p.result.name(p.listing, test.prefix, test.name)
		p.certain = true
		return true
	}
	n, rest, ok := cutNumber(l.body)
	word := strings.TrimPrefix(withoutDuration(rest), " ")
	if strings.Contains(word, " not a part of any test") {
		word = "errors"
	}
	listing, known := map[string]Outcome{"failed": Failed, "interrupted": Failed, "flaky": Flaky, "skipped": 0, "did not run": 0, "passed": 0, "errors": 0}[word]
	_, repeated := p.totals[word]
	if !ok || !known || l.indent != 2 || repeated {
		p.flush()
		return false
	}
	if p.totals == nil {
		p.totals = counts{}
	}
	if p.started {
		p.found.finish(p, playwrightRunner, Result{})
	}
	p.totals[word], p.listing = n, listing
	p.certain, p.started = p.certain || p.started || word == "passed" && rest != " passed", false
	return true
}

func (p *playwright) flush() {
	n, result := p.totals, p.result
	if n == nil {
		return
	}
	result.Format, result.Counted, result.Retried = playwrightRunner, true, n["flaky"] > 0
	result.Passed, result.Failed, result.Skipped = n["passed"]+n["flaky"], n["failed"]+n["interrupted"], n["skipped"]+n["did not run"]
	if n["errors"] > 0 || n["did not run"] > 0 && result.Failed == 0 {
		result.problem("playwright stopped early, or failed outside any test")
	}
	if p.certain {
		p.found.add(result)
	}
	*p = playwright{found: p.found}
}
