package testresult

import (
	"slices"
	"strings"
)

const (
	pytestRunner = "pytest"
	// pytestUncollected ends the problem of a file that does not import.
	pytestUncollected = " could not be collected"
)

// pytest reads the closing line, "1 failed, 2 passed in 0.12s", which stands
// between bars of "=" unless the run is quiet.
type pytest struct {
	found      *findings
	names      Result
	sawFailure bool // a section that lists failures
	sawMarks   bool // a line of progress marks, as a quiet run prints
	inSummary  bool // the "short test summary info" section
	endedAt    int  // the last closing line

	// skippedFiles counts the files that were skipped while they were collected.
	// With workers, which pytest-xdist starts, that number is not shown.
	skippedFiles int
	hasWorkers   bool
	// subtestRan says, for each unfinished test with subtests, whether one of those ran.
	subtestRan map[string]bool

	// pending is the test whose status follows what it prints.
	pending string
	// section is the title of the failure that is being shown, and messages has
	// the first error line under each title.
	section  string
	messages map[string]string
}

func (p *pytest) read(l line) {
	text, barred := l.text, strings.HasPrefix(l.text, "=") && strings.HasSuffix(l.text, "=")
	if barred {
		text = strings.Trim(text, "= ")
	}
	switch {
	case barred && strings.HasSuffix(text, "test session starts"):
		p.found.begin(p, pytestRunner)
		*p = pytest{found: p.found}
	case barred && (text == "FAILURES" || text == "ERRORS"):
		p.sawFailure, p.pending = true, ""
	case barred && text == "short test summary info":
		p.inSummary, p.pending = true, ""
	case p.sawFailure && strings.HasPrefix(text, "_") && strings.HasSuffix(text, "_") && !only(text, "_ "):
		p.startSection(strings.TrimSpace(strings.Trim(text, "_")))
	case p.section != "" && strings.HasPrefix(text, "E   "):
		p.messages[p.section], p.section = printable(text[1:]), ""
	case strings.HasPrefix(text, "FAILED ") && strings.Contains(text, "::"), p.inSummary && strings.HasPrefix(text, "ERROR "):
		_, rest, _ := strings.Cut(text, " ")
		p.listedFailure(rest)
	case p.inSummary && subtestStatus(text) == Failed:
		_, rest := cutSubtest(text)
		p.listedFailure(rest)
	case p.inSummary && strings.HasPrefix(text, "PASSED "):
		p.test(Passed, text[len("PASSED "):])
	case strings.HasPrefix(text, "!") && strings.HasSuffix(text, "!") && (strings.Contains(text, " KeyboardInterrupt") || strings.Contains(text, "Exit: ")):
		p.stopped(l)
	case strings.HasPrefix(text, "ImportError while loading conftest '"):
		p.found.fragment(failure(pytestRunner, "a conftest.py could not be imported"))
	case strings.HasPrefix(text, "FAIL Required test coverage"):
		p.names.addProblem(text)
	case strings.HasPrefix(text, "Results (") && strings.HasSuffix(text, "s):"): // a plug-in's own summary
		p.found.allowNoSummary(pytestRunner)
	case strings.HasSuffix(text, "ed") && strings.Contains(text, "collected ") && strings.Contains(text, " / "):
		_, list, _ := strings.Cut(text, " / ")
		n, _ := parseCounts(list, " / ")
		p.skippedFiles = n["skipped"]
	case only(text, pytestMarks):
		p.sawMarks = true
	case len(text) > 8 && (isDigit(text[0]) || strings.HasPrefix(text, "no tests ")) && p.summary(text, barred):
	default:
		p.progress(text)
	}
}

// pytestMarks are the letters of a progress line; R is a rerun.
const pytestMarks = ".sxXFER"

func (p *pytest) startSection(title string) {
	if file, ok := strings.CutPrefix(title, "ERROR collecting "); ok {
		p.names.addProblem(file + pytestUncollected)
		return
	}
	if p.messages == nil {
		p.messages = map[string]string{}
	}
	if len(p.messages) < maxTracked {
		p.section = strings.TrimPrefix(strings.TrimPrefix(title, "ERROR at setup of "), "ERROR at teardown of ")
	}
}

// listedFailure reads "path::name - message" after "FAILED". There pytest cuts the
// message to the width of the terminal.
func (p *pytest) listedFailure(text string) {
	p.sawFailure = true
	id, rest := cutNodeID(text)
	file, name, isTest := strings.Cut(id, "::")
	if !isTest {
		p.names.addProblem(file + pytestUncollected)
		return
	}
	p.test(Failed, id)
	p.names.explain(file+"::", name, p.messages[strings.ReplaceAll(name, "::", ".")])
	p.names.explain(file+"::", name, strings.TrimPrefix(rest, "- "))
}

// stopped reads the banner of an interruption, which may follow the closing line.
func (p *pytest) stopped(l line) {
	stop := failure(pytestRunner, "pytest stopped early: %s", strings.Trim(l.text, "! "))
	if p.endedAt > 0 && p.endedAt == l.number-1 {
		p.found.add(stop)
	} else {
		p.names.addProblem(stop.Problems[0])
	}
}

// summary reports whether text is a closing line.
func (p *pytest) summary(text string, barred bool) bool {
	list, duration, _ := strings.Cut(text, " in ")
	if !startsWithDuration(duration) {
		return false
	}
	n, ok := pytestCounts(list)
	if !ok {
		return false
	}
	result := p.names
	result.Format, result.Counted, result.Retried = pytestRunner, true, n["rerun"] > 0
	result.Passed, result.Skipped = n["passed"]+n["xpassed"], n["skipped"]+n["xfailed"]
	result.Failed = n["failed"] + n["error"] + n["errors"] + n["subtests failed"]
	result.dropUncountedFailures()
	result.inSkippedFiles = p.skippedFiles
	if p.hasWorkers && p.found.inside(pytestRunner) {
		result.inSkippedFiles = result.unnamedSkips()
	}
	if result.Failed == 0 { // so a test printed those
		result.Problems = slices.DeleteFunc(slices.Clone(result.Problems), func(p string) bool { return strings.HasSuffix(p, pytestUncollected) })
	}
	p.endedAt = p.found.lines
	explained := result.Failed == 0 || p.sawFailure
	switch inside := p.found.inside(pytestRunner); {
	case inside && (!barred || !explained): // stands only if no summary follows
		p.found.add(result)
		if barred {
			p.found.allowNoSummary(pytestRunner)
		}
		return true
	case inside:
		p.found.finish(p, pytestRunner, result)
	case p.sawMarks && explained:
		p.found.dropFragments(p, false)
		p.found.add(result)
	case p.sawFailure:
		p.found.add(result)
	default:
		p.found.fragment(result)
		return true
	}
	*p = pytest{found: p.found, endedAt: p.endedAt}
	return true
}

// pytestCounts refuses a list without one of pytest's own words, such as
// "3 files copied".
func pytestCounts(list string) (counts, bool) {
	first, rest, _ := strings.Cut(list, ", ")
	if strings.HasPrefix(first, "no tests ran") || strings.HasPrefix(first, "no tests collected") ||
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
