package spec

import (
	"errors"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
)

// parseGherkin makes a section of the feature and of each rule and scenario.
// A file that is not valid Gherkin can still be pinned whole.
func parseGherkin(path, source string) *document {
	doc := newDocument(path, gherkinFeature)
	lines := strings.Split(source, "\n")
	b := &gherkinBuilder{doc: doc, source: lines, open: []*unit{doc.root}}
	parser := gherkin.NewParser(b)
	parser.StopAtFirstError(true)
	err := parser.Parse(&gherkinScanner{lines: lines}, gherkin.NewMatcher(gherkin.DialectsBuiltin()))
	if err == nil && b.repeated > maxPinSize {
		err = errors.New("its backgrounds are too long to repeat in every scenario")
	}
	if err != nil {
		return malformed(path, "not valid Gherkin: "+shorten(collapse(strings.TrimPrefix(err.Error(), "Parser errors:")), quoteLength), source)
	}
	b.closeFrom(1)
	doc.verbatim = source
	markListed(doc.units)
	return doc.finish()
}

// gherkinScanner feeds the parser lines of any length. It mends unusual spaces,
// since the parser takes "Scenario:" behind a no-break space for a description.
type gherkinScanner struct {
	lines  []string
	number int
}

func (s *gherkinScanner) Scan() (line *gherkin.Line, atEOF bool, err error) {
	s.number++
	if s.number > len(s.lines) {
		return &gherkin.Line{LineNumber: s.number, AtEof: true}, true, nil
	}
	text := s.lines[s.number-1]
	// Keywords end at the colon or come before any quoted value or cell.
	end := strings.IndexAny(text+":", `:"|`)
	text = strings.Map(plainSpace, text[:end]) + text[end:]
	return &gherkin.Line{LineText: text, LineNumber: s.number, TrimmedLineText: strings.TrimLeft(text, " \t")}, false, nil
}

// gherkinBuilder receives the parser's tokens, one for each line.
type gherkinBuilder struct {
	doc    *document
	source []string
	open   []*unit  // the root, then the feature, rule and scenario that are open
	tags   []string // that await the line which they belong to

	inBackground bool
	inDocString  bool
	// backgrounds holds the background of the feature and of each rule.
	backgrounds map[*unit]Span
	sizes       map[*unit]int // of each background, in bytes
	repeated    int           // bytes of background in all scenarios' pins
}

// The nesting of the grammar's rules is not needed: the tokens imply it.
func (*gherkinBuilder) StartRule(gherkin.RuleType) (bool, error) { return true, nil }
func (*gherkinBuilder) EndRule(gherkin.RuleType) (bool, error)   { return true, nil }

func (b *gherkinBuilder) Reset() { b.backgrounds, b.sizes = map[*unit]Span{}, map[*unit]int{} }

func (b *gherkinBuilder) Build(t *gherkin.Token) (bool, error) {
	title := strings.TrimSpace(t.Keyword + ": " + tidy(t.Text))
	switch t.Type {
	case gherkin.TokenTypeFeatureLine:
		b.section(t, 1, title, title)
	case gherkin.TokenTypeRuleLine:
		b.section(t, 2, title, title)
	case gherkin.TokenTypeScenarioLine:
		b.scenario(t, title)
	case gherkin.TokenTypeBackgroundLine:
		b.inBackground = true
		b.backgrounds[b.open[len(b.open)-1]] = Span{len(b.doc.lines), len(b.doc.lines)}
		b.emit(t, line{text: title})
	case gherkin.TokenTypeExamplesLine:
		b.emit(t, line{text: title})
	case gherkin.TokenTypeStepLine:
		b.emit(t, line{text: t.Keyword + strings.TrimSpace(t.Text)})
	case gherkin.TokenTypeTableRow:
		b.emit(t, line{text: gherkinRow(t.Items, b.source[t.Location.Line-1])})
	case gherkin.TokenTypeDocStringSeparator:
		b.inDocString = !b.inDocString
		b.emit(t, line{text: `"""` + strings.TrimSpace(t.Text)})
	case gherkin.TokenTypeOther:
		b.other(t)
	case gherkin.TokenTypeTagLine:
		for _, tag := range t.Items {
			b.tags = append(b.tags, tag.Text)
		}
	case gherkin.TokenTypeComment:
		b.doc.unpinned = append(b.doc.unpinned, collapse(t.Text))
	case gherkin.TokenTypeNone, gherkin.TokenTypeEOF, gherkin.TokenTypeEmpty, gherkin.TokenTypeLanguage:
	}
	return true, nil
}

// other takes a line of a doc string as it is, and one of a description by its words.
func (b *gherkinBuilder) other(t *gherkin.Token) {
	if b.inDocString {
		b.emit(t, line{text: strings.TrimRight(t.Text, " \t")})
	} else if words := tidy(t.Text); words != "" {
		b.emit(t, line{text: words})
	}
}

// gherkinRow keeps what follows the last bar, which the parser drops.
func gherkinRow(cells []*gherkin.LineSpan, source string) string {
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "\n", `\n`)
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + escape.Replace(cell.Text) + " ")
	}
	surplus := source[strings.LastIndexByte(source, '|')+1:]
	return strings.TrimSpace(row.String() + "| " + collapse(surplus))
}

func (b *gherkinBuilder) scenario(t *gherkin.Token, title string) {
	depth := len(b.open)
	if b.open[depth-1].entry {
		depth--
	}
	u := b.section(t, depth, title, tidy(t.Text))
	u.entry, u.aliases = true, []string{slug(title)}
	for _, outer := range b.open {
		if background, ok := b.backgrounds[outer]; ok {
			u.backgrounds = append(u.backgrounds, background)
			b.repeated += b.sizes[outer]
		}
	}
}

// section starts a unit, whose name is made from the given words.
func (b *gherkinBuilder) section(t *gherkin.Token, depth int, title, name string) *unit {
	b.closeFrom(depth)
	parent := b.open[depth-1]
	parent.hasSubsections = true
	u := &unit{kind: section, parent: parent, depth: depth, line: t.Location.Line, span: Span{From: len(b.doc.lines)}}
	u.describe(phrase{plain: name})
	b.doc.units, b.open, b.inBackground = append(b.doc.units, u), append(b.open, u), false
	b.emit(t, line{text: title, depth: depth})
	return u
}

func (b *gherkinBuilder) closeFrom(depth int) {
	for _, u := range b.open[depth:] {
		u.span.To = len(b.doc.lines)
	}
	b.open = b.open[:depth]
}

// emit adds a line, and under it the tags that stood above it.
func (b *gherkinBuilder) emit(t *gherkin.Token, l line) {
	l.number = t.Location.Line
	b.doc.lines = append(b.doc.lines, l)
	if len(b.tags) > 0 {
		b.doc.lines = append(b.doc.lines, line{text: strings.Join(b.tags, " "), number: l.number})
		b.tags = nil
	}
	if b.inBackground {
		owner := b.open[len(b.open)-1]
		b.backgrounds[owner] = Span{b.backgrounds[owner].From, len(b.doc.lines)}
		b.sizes[owner] += len(l.text) + 1
	}
}
