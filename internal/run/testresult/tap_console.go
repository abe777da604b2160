package testresult

import "strings"

// tapConsole reads TAP among other output, where a line that starts with "ok"
// need not be a test.
type tapConsole struct {
	found  *findings
	stream tapStream
	// interrupted is set where something other than TAP followed the last point.
	interrupted bool
}

func (t *tapConsole) firstBytes() string   { return "1Tton" }
func (t *tapConsole) needsEveryLine() bool { return t.stream.started() }

func (t *tapConsole) read(l line) {
	s := &t.stream
	if strings.HasPrefix(l.text, "# duration_ms ") { // node's own summary counts these
		*s = tapStream{}
		return
	}
	if !s.started() && strings.IndexByte("1Tton", l.text[0]) < 0 {
		return
	}
	// A plan that follows other output does not belong to a stray point before that.
	planned, isPlan := tapPlan(l.text)
	if s.endsBefore(l.text) || isPlan && !s.versioned && t.interrupted && planned != s.lastNumber {
		t.flush()
	}
	_, isPoint := parseTAPPoint(l.text)
	t.interrupted = !isPoint && (t.interrupted || l.text[0] != '#' && l.text[0] != ' ')
	open := s.versioned && !s.hasPlan || s.hasPlan && !s.planLast && s.points < s.planned
	if p, ok := parseTAPPoint(l.text); ok && !open && (p.number == 0 || s.hasPlan && p.number != s.points+1) {
		return
	}
	s.read(l.text)
}

func (t *tapConsole) flush() {
	if !t.stream.started() {
		return
	}
	s := t.stream
	t.stream = tapStream{}
	result := s.end()
	switch {
	case s.planLast && s.firstNumber > 1 && s.lastNumber == s.planned: // its head was cut
		result.Counted, result.Problems = false, nil
		t.found.add(result)
	case s.versioned, s.points > 0 && s.bailedOut, s.hasPlan && (s.points > 0 || s.bailedOut):
		if !s.hasPlan && !s.bailedOut {
			result.problem("the TAP output ends before its plan")
		}
		t.found.add(result)
	case s.hasPlan && s.planned == 0:
		t.found.fragment(result)
	case !s.hasPlan && result.Fails():
		result.Counted = false
		t.found.fragment(result)
	}
}
