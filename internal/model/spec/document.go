package spec

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// document is a file reduced to normalised lines, one for each paragraph,
// heading, table row or line of code, and the units that a REF can name.
type document struct {
	path      string
	undivided string // why the file has no parts; empty for Markdown
	lines     []line
	footnotes map[int][]line
	root      *unit
	units     []*unit // in the document's order, without root
	index     index
}

type line struct {
	prefix    string // list markers, quote marks and indentation
	text      string
	depth     int   // of a section's heading, from 1; else zero
	footnotes []int // that the text refers to
}

type unitKind int

const (
	wholeFile unitKind = iota
	section
	listItem
	paragraph // opens with an ID, and runs to the next that does
	tableRow
)

// unit is a run of lines that can be pinned.
type unit struct {
	kind    unitKind
	span    Span
	parent  *unit  // the enclosing section, or the root
	line    int    // in the source
	depth   int    // of a section
	indent  int    // bytes of each line's prefix that belong to its surroundings
	header  string // of a row's table, which gives the cells their meaning
	opening string // the first line without markup
	label   label
	number  string // of an item in an outermost numbered list

	hasSubsections bool
	removed        bool // in OpenSpec's "REMOVED Requirements"
	struck         bool // its first line is struck through
}

func undivided(path, why, text string) *document {
	return &document{path: path, undivided: why, lines: []line{{text: text}}, root: &unit{span: Span{0, 1}, line: 1}}
}

// removedMark ends the pin of a withdrawn requirement. Moving one under
// "REMOVED" leaves its words alone and reverses its meaning.
const removedMark = "(listed as REMOVED)"

// text returns the unit's pin. Headings and indentation are relative to the
// unit, so that moving it as a whole changes nothing.
func (d *document) text(u *unit) string {
	var out []string
	var notes []int
	noted := map[int]bool{}
	write := func(lines []line, indent int) {
		for _, l := range lines {
			prefix := l.prefix[min(indent, len(l.prefix)):]
			if l.depth > 0 {
				prefix = strings.Repeat("#", l.depth-max(u.depth, 1)+1) + " "
			}
			out = append(out, prefix+l.text)
			for _, note := range l.footnotes {
				if !noted[note] {
					noted[note], notes = true, append(notes, note)
				}
			}
		}
	}
	if u.header != "" {
		out = append(out, u.header)
	}
	write(d.lines[u.span.From:u.span.To], u.indent)
	for i := 0; i < len(notes); i++ { // a footnote may cite another
		write(d.footnotes[notes[i]], 0)
	}
	if u.removed {
		out = append(out, removedMark)
	}
	return strings.Join(out, "\n")
}

func (d *document) requirement(u *unit, fragment string) Requirement {
	const titleLength = 100
	title := u.opening
	if u == d.root {
		title = d.path
	}
	return Requirement{Ref: NewRef(d.path, fragment), Title: shorten(title, titleLength), Text: d.text(u), Line: u.line, Span: u.span}
}

// checklist returns the live requirements in scope: the first kind that it has
// of ID items, "Requirement" headings, ID paragraphs and rows, leaf headings,
// and scope itself.
func (d *document) checklist(scope *unit) []*unit {
	for _, counts := range []func(*unit) bool{
		func(u *unit) bool { return u.label.listed && (u.kind == section || u.kind == listItem) },
		func(u *unit) bool { return u.kind == section && requirementHeading(u.opening) != "" },
		func(u *unit) bool { return u.label.listed },
		func(u *unit) bool { return u.kind == section && !u.hasSubsections },
	} {
		var list []*unit
		for _, u := range within(d.units, scope) {
			if counts(u) {
				list = append(list, u)
			}
		}
		if len(list) > 0 {
			return slices.DeleteFunc(list, func(u *unit) bool { return u.removed || u.struck })
		}
	}
	return []*unit{scope}
}

// within narrows units, which are in the document's order, to those in scope.
func within(units []*unit, scope *unit) []*unit {
	return units[firstFrom(units, scope.span.From):firstFrom(units, scope.span.To)]
}

func firstFrom(units []*unit, from int) int {
	i, _ := slices.BinarySearchFunc(units, from, func(u *unit, from int) int { return u.span.From - from })
	return i
}

// shorten cuts the middle out of a text of more than limit characters.
func shorten(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	runes := []rune(s)
	tail := limit / 3
	return string(runes[:limit-tail-1]) + "…" + string(runes[len(runes)-tail:])
}
