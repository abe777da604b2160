package testresult

import (
	"strings"
	"unicode"
)

// cutNodeID parts "a.py::test_x[1 2] PASSED" after the ID, whose path and
// parameters may hold spaces.
func cutNodeID(text string) (id, rest string) {
	from := max(0, strings.Index(text, ".py::"))
	if dash := strings.Index(text, " - "); dash >= 0 && dash < from {
		from = 0
	}
	end := strings.IndexAny(text[from:], " [")
	if end < 0 {
		return text, ""
	}
	end += from
	if text[end] == ' ' {
		return text[:end], text[end+1:]
	}
	for at := range occurrences(text, "] ", end) {
		if rest := text[at+2:]; pytestStatus(rest) != 0 || subtestStatus(rest) != 0 || strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "<- ") {
			return text[:at+1], rest
		}
	}
	if id, rest, ok := strings.Cut(text, "] "); ok && !strings.HasSuffix(text, "]") {
		return id + "]", rest
	}
	return text, ""
}

// pytestStatus reads the word with which text starts.
func pytestStatus(text string) Outcome {
	word, _, _ := strings.Cut(text, " ")
	switch word {
	case "PASSED", "XPASS":
		return Passed
	case "RERUN":
		return Flaky // until a failure outranks it
	case "SKIPPED", "XFAIL":
		return Skipped
	case "FAILED", "ERROR":
		return Failed
	}
	return 0
}

func (p *pytest) test(outcome Outcome, id string) {
	file, name, ok := strings.Cut(id, "::")
	if !ok {
		return
	}
	ran, hasSubtests := p.subtestRan[id]
	delete(p.subtestRan, id)
	if outcome == Passed && hasSubtests && !ran {
		outcome = Skipped
		p.names.idle++
	}
	p.names.name(outcome, file+"::", name)
}

// subtestStatus reads the start of a status such as "SUBSKIPPED(i=1) (why)".
func subtestStatus(text string) Outcome {
	switch {
	case strings.HasPrefix(text, "SUBPASS"):
		return Passed
	case strings.HasPrefix(text, "SUBSKIP"), strings.HasPrefix(text, "SUBXFAIL"):
		return Skipped
	case strings.HasPrefix(text, "SUBFAIL"):
		return Failed
	}
	return 0
}

// cutSubtest parts "SUBFAILED[a b] path::name" before the test's ID.
func cutSubtest(text string) (status, id string) {
	head, _, _ := strings.Cut(text, "::")
	at := strings.LastIndexByte(head, ' ') + 1
	return strings.TrimSpace(text[:at]), text[at:]
}

// subtest notes the result of a subtest. One that is skipped gets a name of its
// own. One that fails makes its test fail, which pytest may still call passed.
func (p *pytest) subtest(status, id string) {
	file, name, ok := strings.Cut(id, "::")
	if !ok {
		return
	}
	outcome := subtestStatus(status)
	if p.subtestRan == nil {
		p.subtestRan = map[string]bool{}
	}
	if len(p.subtestRan) < maxTracked {
		p.subtestRan[id] = p.subtestRan[id] || outcome != Skipped
	}
	switch outcome {
	case Skipped:
		label, _, _ := strings.Cut(strings.TrimLeftFunc(status, unicode.IsUpper), " (")
		p.names.name(Skipped, file+"::", name+" "+label)
	case Failed:
		p.names.name(Failed, file+"::", name)
	}
}

// progress reads "..F [100%]", "path::name PASSED [ 50%]" and the same from
// a worker, "[gw0] [ 50%] PASSED path::name".
func (p *pytest) progress(text string) {
	if p.pending == "" && !strings.HasSuffix(text, "%]") && !strings.Contains(text, "::") {
		return
	}
	first, rest, _ := strings.Cut(text, " ")
	switch {
	case only(first, pytestMarks):
		p.sawMarks, p.sawFailure = true, p.sawFailure || strings.ContainsAny(first, "FE")
	case strings.HasPrefix(first, "[gw"):
		p.workerResult(rest)
	case pytestStatus(text) != 0:
		p.test(pytestStatus(text), p.pending)
		p.pending = ""
	case strings.Contains(first, ".") && strings.Contains(first, "::") || first != "" && strings.Contains(text, ".py::"):
		p.startTest(text)
	case strings.HasSuffix(text, "PASSED"): // after what the test printed without a line end
		p.test(Passed, p.pending)
		p.pending = ""
	}
}

// workerResult reads "[ 50%] PASSED path::name".
func (p *pytest) workerResult(text string) {
	p.pending, p.hasWorkers = "", true
	if strings.HasPrefix(text, "[") {
		_, text, _ = strings.Cut(text, "] ")
	}
	text, _, _ = strings.Cut(text, " <- ")
	if subtestStatus(text) != 0 {
		p.subtest(cutSubtest(text))
		return
	}
	if outcome := pytestStatus(text); outcome != 0 {
		_, id, _ := strings.Cut(text, " ")
		p.test(outcome, id)
	}
}

func (p *pytest) startTest(text string) {
	id, rest := cutNodeID(text)
	if inherited, ok := strings.CutPrefix(rest, "<- "); ok {
		_, rest, _ = strings.Cut(inherited, " ")
	}
	if subtestStatus(rest) != 0 {
		status, _, _ := strings.Cut(rest, "  ") // the progress follows
		p.subtest(status, id)
		p.pending = ""
		return
	}
	outcome := pytestStatus(rest)
	if outcome == 0 && strings.HasSuffix(rest, "PASSED") && !strings.HasSuffix(rest, "SUBPASSED") {
		outcome = Passed
	}
	p.pending = id
	if outcome != 0 {
		p.test(outcome, id)
		p.pending = ""
	}
}
