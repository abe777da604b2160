package testresult

import (
	"bufio"
	"cmp"
	"strings"
)

const tapFormat = "tap"

func startsTAP(head []byte) bool {
	text := firstLineOf(head)
	_, isPlan := tapPlan(text)
	point, isPoint := parseTAPPoint(text)
	return isPlan || isTAPVersion(text) || isPoint && (point.number > 0 || point.outcome == Failed || text == "ok" || strings.HasPrefix(text, "ok - ")) ||
		isBailOut(text)
}

func isTAPVersion(text string) bool {
	return len(text) > 12 && text[3] == ' ' && strings.EqualFold(text[:12], "TAP version ") && only(text[12:], "0123456789")
}

func isBailOut(text string) bool {
	return len(text) >= 9 && text[4] == ' ' && strings.EqualFold(text[:9], "Bail out!")
}

// tapPlan reads a line such as "1..4 # comment".
func tapPlan(text string) (int, bool) {
	rest, ok := strings.CutPrefix(text, "1..")
	if !ok {
		return 0, false
	}
	n, rest, ok := cutNumber(rest)
	rest = strings.TrimSpace(rest)
	return n, ok && (rest == "" || rest[0] == '#')
}

type tapPoint struct {
	number  int // 0 where it has none
	name    string
	outcome Outcome
}

// parseTAPPoint reads a line such as "not ok 2 - name # TODO why".
func parseTAPPoint(text string) (p tapPoint, ok bool) {
	p.outcome = Passed
	if rest, not := strings.CutPrefix(text, "not "); not {
		text, p.outcome = rest, Failed
	}
	text, ok = strings.CutPrefix(text, "ok")
	if !ok || text != "" && text[0] != ' ' || strings.HasPrefix(text, "  \t") { // the last is go test's
		return p, false
	}
	p.number, text, _ = cutNumber(strings.TrimSpace(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == '#' && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t') {
			directive := strings.TrimSpace(text[i+1:])
			directive = strings.ToLower(directive[:min(len(directive), 5)])
			if strings.HasPrefix(directive, "skip") || strings.TrimRight(directive, " :") == "todo" {
				p.outcome, text = Skipped, text[:i]
			} else if directive == "time=" {
				text = text[:i]
			}
		}
	}
	p.name = strings.TrimPrefix(strings.TrimSpace(text), "- ")
	return p, true
}

// tapStream counts the top-level points of one TAP document.
type tapStream struct {
	result             Result
	points             int
	firstNumber        int
	lastNumber         int
	planned            int
	versioned, hasPlan bool
	planLast           bool // the plan came after the points
	bailedOut          bool
	inYAML             bool
	names              tapNames

	// A group says "ok" even if all in it was skipped, so the points without
	// subtests are watched too, at any depth.
	leafPassed bool
	// depth is that of the last point; a point after deeper ones is their group.
	depth          int
	afterEmptyPlan bool
}

func (s *tapStream) started() bool { return s.versioned || s.hasPlan || s.points > 0 || s.bailedOut }

// endsBefore reports whether text begins the next document, as where the
// output of several test programs is joined.
func (s *tapStream) endsBefore(text string) bool {
	if _, isPlan := tapPlan(text); isPlan {
		return s.hasPlan
	}
	if p, isPoint := parseTAPPoint(text); isPoint {
		return p.number == 1 && (s.lastNumber > 0 || s.hasPlan && (s.planLast || s.points >= s.planned))
	}
	return isTAPVersion(text) && s.started()
}

func (s *tapStream) read(text string) {
	inner := strings.TrimLeft(text, " \t")
	if indented := len(inner) < len(text); indented && (inner == "---" || inner == "...") {
		s.inYAML = inner == "---"
	} else if !indented && text != "" {
		s.inYAML = false
	}
	// Node puts the plan of a file that ran no test before that file's point.
	if s.afterEmptyPlan && strings.HasPrefix(text, "# Subtest: ") {
		s.hasPlan, s.depth = false, 1
	}
	s.afterEmptyPlan = text == "1..0"
	if !s.inYAML {
		s.watchLeaves(inner, len(text)-len(inner))
		s.names.read(inner, len(text)-len(inner), s.versioned && s.points == 0)
	} else {
		s.names.detail(inner)
	}
	if p, ok := parseTAPPoint(text); ok {
		s.points++
		if s.points == 1 {
			s.firstNumber = p.number
		}
		s.lastNumber = p.number
		s.result.count(p.outcome, "", "")
	} else if n, ok := tapPlan(text); ok {
		s.planned, s.hasPlan, s.planLast = n, true, s.points > 0
	} else if isTAPVersion(text) {
		s.versioned = true
	} else if isBailOut(inner) && !s.inYAML {
		s.bailedOut = true
		s.result.addProblem(inner)
	}
}

func (s *tapStream) watchLeaves(text string, depth int) {
	if p, ok := parseTAPPoint(text); ok {
		isGroup := depth < s.depth || strings.HasSuffix(text, " {")
		s.leafPassed, s.depth = s.leafPassed || !isGroup && p.outcome == Passed, depth
	} else if text == "}" {
		s.depth = depth
	} else if text == "# pass 0" && depth == 0 && s.planLast { // node's count, which leaves out empty suites
		s.leafPassed = false
	}
}

// end returns the document's result, with a plan that is not met as a problem.
func (s *tapStream) end() Result {
	s.result.Format, s.result.Counted = tapFormat, true
	s.result.tests, s.result.idle = s.names.tests.list(), s.names.tests.idleAtTop
	if r := &s.result; !s.leafPassed && r.Failed == 0 {
		r.Passed, r.Skipped, r.idle = 0, r.Skipped+r.Passed, 0
		r.tests = r.tests.edited(func(e *entry) bool { e.outcome = Skipped; return true })
	}
	if s.hasPlan && s.planned != s.points && !s.bailedOut {
		s.result.problem("the plan is %d tests, but %d reported", s.planned, s.points)
	}
	return s.result
}

func parseTAP(in *bufio.Reader, firstLine int, result *Result) error {
	var stream tapStream
	var damage error
	end := func(number int) {
		if !stream.hasPlan && !stream.bailedOut && damage == nil {
			damage = cutOff(number, "before the plan (a line such as 1..%d)", stream.points)
		}
		result.Add(stream.end())
		stream = tapStream{}
	}
	last, err := eachLine(in, firstLine, func(l line) {
		if stream.endsBefore(l.text) {
			end(l.number)
		}
		stream.read(l.text)
	})
	end(last)
	return cmp.Or(err, damage)
}
