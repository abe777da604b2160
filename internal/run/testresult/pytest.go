package testresult

import "strings"

const pytestRunner = "pytest"

// pytest reads the closing line, "1 failed, 2 passed in 0.12s", which stands
// between bars of "=" unless the run is quiet.
type pytest struct {
	log        *ledger
	names      Result
	sawFailure bool // a section that lists failures
	sawMarks   bool // a line of progress marks, as a quiet run prints
	inSummary  bool // the "short test summary info" section
	listed     Result
}

func (p *pytest) read(l line) {
	text, barred := l.text, strings.HasPrefix(l.text, "=") && strings.HasSuffix(l.text, "=")
	if barred {
		text = strings.Trim(text, "= ")
	}
	switch {
	case barred && strings.HasSuffix(text, "test session starts"):
		p.log.begin(p, pytestRunner)
		*p = pytest{log: p.log}
	case barred && (text == "FAILURES" || text == "ERRORS"):
		p.sawFailure = true
	case barred && text == "short test summary info":
		p.inSummary = true
	case strings.HasPrefix(text, "FAILED ") && strings.Contains(text, "::"), p.inSummary && strings.HasPrefix(text, "ERROR "):
		_, name, _ := strings.Cut(text, " ")
		name, _, _ = strings.Cut(name, " - ")
		p.listed.name(failed, name)
		p.sawFailure = true
	case strings.HasPrefix(text, "!!!") && strings.HasSuffix(text, "!!!") && (strings.Contains(text, "KeyboardInterrupt") || strings.Contains(text, "Exit: ")):
		p.names.problem("pytest stopped early: %s", strings.Trim(text, "! "))
	case strings.HasPrefix(text, "FAIL Required test coverage"):
		p.names.problem("%s", text)
	case strings.HasPrefix(text, "Results (") && strings.HasSuffix(text, "s):"): // a plug-in's own summary
		p.log.excuse(pytestRunner)
	case only(text, ".sxXFE"):
		p.sawMarks = true
	case strings.HasSuffix(text, "%]") || strings.HasPrefix(text, "[gw"):
		p.progress(text)
	case len(text) > 8 && (text[0] >= '0' && text[0] <= '9' || strings.HasPrefix(text, "no tests ")):
		p.summary(text, barred)
	}
}

// progress reads "..F [100%]", "path::name PASSED [ 50%]" and the same from
// a worker, "[gw0] [ 50%] PASSED path::name".
func (p *pytest) progress(text string) {
	if marks, _, _ := strings.Cut(text, " "); only(marks, ".sxXFE") {
		p.sawMarks, p.sawFailure = true, p.sawFailure || strings.ContainsAny(marks, "FE")
		return
	}
	for word, o := range map[string]outcome{" PASSED ": passed, " XPASS ": passed, " SKIPPED ": skipped, " XFAIL ": skipped, " FAILED ": failed} {
		if name, rest, ok := strings.Cut(text, word); ok {
			if strings.HasPrefix(name, "[gw") {
				name = rest
			}
			p.names.name(o, name)
		}
	}
}

func (p *pytest) summary(text string, barred bool) {
	list, duration, _ := strings.Cut(text, " in ")
	n, ok := pytestCounts(list)
	if !ok || !startsWithDuration(duration) {
		return
	}
	result := p.names
	result.Format, result.Counted = pytestRunner, true
	result.Passed, result.Skipped = n["passed"]+n["xpassed"], n["skipped"]+n["xfailed"]
	result.Failed = n["failed"] + n["error"] + n["errors"] + n["subtests failed"]
	if result.Failed == 0 {
		result.Failing = nil
	} else if len(p.listed.Failing) > 0 {
		result.Failing = p.listed.Failing
	}
	explained := result.Failed == 0 || p.sawFailure
	switch inside := p.log.inside(pytestRunner); {
	case inside && (!barred || !explained): // stands only if no summary follows
		p.log.add(result)
		if barred {
			p.log.excuse(pytestRunner)
		}
		return
	case inside:
		p.log.finish(p, pytestRunner, result)
	case p.sawMarks && explained:
		p.log.claimFragments(p, false)
		p.log.add(result)
	case p.sawFailure:
		p.log.add(result)
	default:
		p.log.fragment(result)
		return
	}
	*p = pytest{log: p.log}
}

// pytestCounts refuses a list without one of pytest's own words, such as
// "3 files copied".
func pytestCounts(list string) (counts, bool) {
	if first, rest, _ := strings.Cut(list, ", "); strings.HasPrefix(first, "no tests ran") || strings.HasPrefix(first, "no tests collected") ||
		strings.Contains(first, " tests collected") || strings.Contains(first, " test collected") {
		n, _ := parseCounts(rest, ", ")
		return n, true
	}
	n, _ := parseCounts(list, ", ")
	for _, word := range []string{"passed", "failed", "skipped", "deselected", "xfailed", "xpassed", "error", "errors", "warning", "warnings"} {
		if n[word] > 0 {
			return n, true
		}
	}
	return nil, false
}

func (p *pytest) flush() {}
