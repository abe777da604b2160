package spec

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// document is a file reduced to normalised lines, one for each paragraph,
// heading, table row or line of code, and the units that a REF can name.
type document struct {
	path      string
	format    format
	lines     []line
	footnotes map[int][]line
	root      *unit
	units     []*unit // in the document's order, without root
	index     index

	// verbatim is the pin of the whole file, unless that is Markdown.
	verbatim string
	// unpinned holds the words that are in no unit's pin: Gherkin's comments,
	// and the link definitions and footnotes that nothing refers to.
	unpinned []string
	// noParts says why a file of the format plainText has no parts.
	noParts string
	// malformed is set where a file should have parts and could not be parsed.
	malformed bool
	// asTyped parses the file without mending its spaces; see mendSpaces.
	asTyped func() (*document, error)
	// byWords indexes the units by their text, on first use.
	byWords func() wordIndex
}

type format int

const (
	plainText format = iota
	markdown
	gherkinFeature
	featureList
)

type line struct {
	prefix    string // list markers, quote marks and indentation
	text      string
	depth     int   // of a section's heading, from 1; else zero
	number    int   // in the source, near enough to point a reader there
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
	opening string // the first line without markup
	label   label
	aliases []string

	number    string // of an item in an outermost numbered list
	checkbox  bool
	boxNumber string // what a checkbox item is numbered with: "1.2" or, of "#3", "3"

	header      Span   // of a row's table, which gives the cells their meaning
	backgrounds []Span // whose steps run before a scenario's

	entry          bool // a scenario, or an entry of a feature list
	hasSubsections bool
	removed        bool // in OpenSpec's "REMOVED Requirements"
	struck         bool // its first line is struck through
}

// newDocument returns a document that has no lines yet.
func newDocument(path string, format format) *document {
	d := &document{path: path, format: format, root: &unit{line: 1}, footnotes: map[int][]line{}}
	d.byWords = sync.OnceValue(d.indexWords)
	return d
}

// finish is called after the last line and unit were added.
func (d *document) finish() *document {
	d.root.span.To = len(d.lines)
	d.buildIndex()
	return d
}

// undivided returns a document that can only be pinned whole. The reason
// continues the words "the file is".
func undivided(path, why, text string) *document {
	d := newDocument(path, plainText)
	d.noParts, d.verbatim, d.lines = why, text, []line{{text: text, number: 1}}
	return d.finish()
}

// malformed is undivided for a file that should have parts.
func malformed(path, why, text string) *document {
	d := undivided(path, why, text)
	d.malformed = true
	return d
}

// removedMark ends the pin of a withdrawn requirement. Moving one under
// "REMOVED" leaves its words alone and reverses its meaning.
const removedMark = "(listed as REMOVED)"

// text returns the unit's pin. Headings and indentation are relative to the
// unit, so that moving it as a whole changes nothing.
func (d *document) text(u *unit) string {
	if u == d.root && d.format != markdown {
		return d.verbatim
	}
	return d.render(u, everyLine)
}

func everyLine(int) bool { return true }

// render returns the pin that u would have with only some of its lines.
func (d *document) render(u *unit, keep func(line int) bool) string {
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
	if u.header != (Span{}) {
		out = append(out, d.lines[u.header.From].text)
	}
	for i := u.span.From; i < u.span.To; i++ {
		if keep(i) {
			write(d.lines[i:i+1], u.indent)
		}
	}
	for _, background := range u.backgrounds {
		write(d.lines[background.From:background.To], 0)
	}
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
	if d.malformed {
		title = "the whole file, which is " + d.noParts
	}
	r := Requirement{Ref: NewRef(d.path, fragment), Title: shorten(title, titleLength), Text: d.text(u), Line: u.line, Span: u.span, file: d.path}
	if d.asTyped != nil {
		r.textAsTyped = d.textAsTyped(fragment)
	}
	return r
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
