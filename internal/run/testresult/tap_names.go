package testresult

import (
	"cmp"
	"strconv"
	"strings"
)

// tapNames gives each point of a TAP document, at any depth, its full name.
type tapNames struct {
	tests subtests
	// braces are the groups that printed their point first, as "ok 1 - a {".
	braces []tapPoint
	// tape puts a test's name in a comment, above one point for each assertion.
	isTape bool
	test   string
	// failing is the last point, if it failed.
	failing string
	points  int
}

// read takes a line outside any YAML block. First says that it follows the
// version, and no point.
func (t *tapNames) read(text string, indent int, first bool) {
	p, isPoint := parseTAPPoint(text)
	switch {
	case isPoint && strings.HasSuffix(text, " {") && len(t.braces) < maxGroupDepth:
		p.name = strings.TrimSuffix(p.name, " {")
		t.braces = append(t.braces, p)
	case isPoint:
		t.point(p, indent)
	case text == "}" && len(t.braces) > 0:
		t.point(t.braces[len(t.braces)-1], indent)
		t.braces = t.braces[:len(t.braces)-1]
	case strings.HasPrefix(text, "# Subtest"):
		t.isTape = false
	case strings.HasPrefix(text, "# ") && indent == 0:
		t.isTape = t.isTape || first && t.points == 0
		t.test = text[len("# "):]
	}
}

func (t *tapNames) point(p tapPoint, indent int) {
	t.points++
	name := cmp.Or(p.name, "test "+strconv.Itoa(cmp.Or(p.number, t.points)))
	if t.isTape {
		name = t.test + groupMark + name
	}
	t.tests.add(indent, p.outcome, name)
	t.failing = ""
	if p.outcome == Failed {
		t.failing = name
	}
}

// detail takes a line of the YAML block below a point.
func (t *tapNames) detail(text string) {
	key, value, _ := strings.Cut(text, ": ")
	if t.failing != "" && (key == "error" || key == "message") && !strings.HasPrefix(value, "|") {
		t.tests.explain(t.failing, strings.Trim(value, `'"`))
	}
}
