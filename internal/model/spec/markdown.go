package spec

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/claimpin/claimpin/internal/base/textfile"
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote)).Parser()
})

// Normalize returns the pin of Markdown that is not in a file, such as an
// issue. Text that is past the parser's limits is pinned as it stands.
func Normalize(markdown string) string {
	if decoded, err := textfile.Decode([]byte(markdown)); err == nil {
		markdown = decoded
	}
	doc, err := parseMarkdown("", markdown)
	if err != nil {
		return markdown
	}
	return doc.text(doc.root)
}

// readMarkdown parses a file after mending the spaces that would hide its structure.
func readMarkdown(path, source string) (*document, error) {
	mended := mendSpaces(source)
	doc, err := parseMarkdown(path, mended)
	if err == nil && mended != source {
		doc.asTyped = sync.OnceValues(func() (*document, error) { return parseMarkdown(path, source) })
	}
	return doc, err
}

func parseMarkdown(path, source string) (*document, error) {
	front, body := cutFrontMatter(source)
	if err := checkComplexity(path, body); err != nil {
		return nil, err
	}
	doc := newDocument(path, markdown)
	ended := body + "\n"
	b := builder{doc: doc, source: []byte(ended), lineEnds: lineEndsOf(ended), section: doc.root, budget: maxPinSize, lineNumber: 1}
	for _, l := range front {
		b.emit(line{text: l})
	}
	b.blocks(markdownParser().Parse(text.NewReader(b.source)))
	if b.budget < 0 {
		return nil, tooComplex(path, fmt.Sprintf("expands to more than %d MiB of text", maxPinSize>>20))
	}
	b.closeSections(0)
	doc.unpinned = unusedDefinitions(body)
	markListed(doc.units)
	return doc.finish(), nil
}

// builder turns the block structure of a Markdown tree into a document.
type builder struct {
	doc      *document
	source   []byte
	lineEnds lineEnds
	budget   int // bytes that may still be produced

	lineNumber int // in the source, of the block that is being built

	prefix    string // of the next line
	indent    string // of the lines after it
	section   *unit
	levels    []int // Markdown's level of each open section
	paragraph *unit // the open ID paragraph
	item      *unit // a list item that awaits its first line
	numbered  bool  // inside a numbered list
}

func (b *builder) emit(l line) {
	l.prefix, l.number = b.prefix, b.lineNumber
	b.prefix, b.item = b.indent, nil
	b.budget -= len(l.prefix) + len(l.text)
	if b.budget >= 0 {
		b.doc.lines = append(b.doc.lines, l)
	}
}

// open starts a unit at the next line.
func (b *builder) open(kind unitKind, n ast.Node) *unit {
	u := &unit{
		kind: kind, parent: b.section, removed: b.section.removed, indent: len(b.prefix),
		span: Span{From: len(b.doc.lines)}, line: b.lineOf(n),
	}
	b.doc.units = append(b.doc.units, u)
	return u
}

func (b *builder) lineOf(n ast.Node) int { return b.lineEnds.lineAt(n.Pos()) }

func (b *builder) close(u *unit) {
	if u != nil {
		u.span.To = len(b.doc.lines)
	}
}

// nested builds n's children behind a marker.
func (b *builder) nested(n ast.Node, marker, indent string) {
	outer, lines := b.indent, len(b.doc.lines)
	b.prefix, b.indent = b.prefix+marker, outer+indent
	b.blocks(n)
	if len(b.doc.lines) == lines {
		b.emit(line{})
	}
	b.prefix, b.indent = outer, outer
}

func (b *builder) blocks(parent ast.Node) {
	for n := parent.FirstChild(); n != nil && b.budget >= 0; n = n.NextSibling() {
		b.lineNumber = b.lineOf(n)
		switch n := n.(type) {
		case *ast.Heading:
			b.heading(n)
		case *ast.Paragraph, *ast.TextBlock:
			b.prose(n)
		case *ast.List:
			b.list(n)
		case *ast.Blockquote:
			b.nested(n, "> ", "> ")
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			b.code(n)
		case *ast.HTMLBlock:
			b.html(n)
		case *gfm.Table:
			b.table(n)
		case *gfm.FootnoteList:
			b.footnotes(n)
		}
		// What is left has no words: rules, and link definitions, which count
		// where they are used.
	}
}

func (b *builder) heading(n *ast.Heading) {
	words := b.inline(n)
	if n.Parent().Kind() != ast.KindDocument {
		b.describeItem(words)
		b.emit(words.line())
		return
	}
	b.closeSections(n.Level)
	b.section.hasSubsections = true
	b.levels = append(b.levels, n.Level)
	u := b.open(section, n)
	u.depth = len(b.levels)
	u.describe(words)
	u.removed = u.removed || removedHeading(u.opening)
	b.section = u
	l := words.line()
	l.depth = u.depth
	b.emit(l)
}

// closeSections ends the sections of this level or deeper.
func (b *builder) closeSections(level int) {
	b.close(b.paragraph)
	b.paragraph = nil
	for len(b.levels) > 0 && b.levels[len(b.levels)-1] >= level {
		b.close(b.section)
		b.section, b.levels = b.section.parent, b.levels[:len(b.levels)-1]
	}
}

func (b *builder) prose(n ast.Node) {
	words := b.inline(n)
	if b.item != nil && words.dropCheckbox() {
		b.item.checkbox = true
		if b.item.number == "" {
			b.item.boxNumber, _ = cutBoxNumber(words.plain)
		}
	}
	if words.pin == "" {
		return
	}
	b.describeItem(words)
	if n.Parent().Kind() == ast.KindDocument && readLabel(words).defines {
		b.close(b.paragraph)
		b.paragraph = b.open(paragraph, n)
		b.paragraph.describe(words)
	}
	b.emit(words.line())
}

func (b *builder) describeItem(words phrase) {
	if b.item != nil {
		b.item.describe(words)
	}
}

func (u *unit) describe(words phrase) {
	u.opening, u.label, u.struck = words.plain, readLabel(words), words.struck()
}

func (b *builder) list(n *ast.List) {
	outer := b.numbered
	b.numbered = outer || n.IsOrdered()
	// Items count up from the first, whatever was typed, as they are rendered.
	for item, number := n.FirstChild(), n.Start; item != nil; item, number = item.NextSibling(), number+1 {
		u, marker := b.open(listItem, item), "- "
		if n.IsOrdered() {
			marker = strconv.Itoa(number) + ". "
			if !outer {
				u.number = strconv.Itoa(number)
			}
		}
		u.indent += len(marker)
		b.item = u
		b.nested(item, marker, strings.Repeat(" ", len(marker)))
		b.close(u)
	}
	b.numbered = outer
}

func (b *builder) code(n ast.Node) {
	info := ""
	if fenced, ok := n.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = collapse(string(fenced.Info.Value(b.source)))
	}
	code := string(n.Lines().Value(b.source))
	fence := fenceFor(code, "```")
	b.emit(line{text: fence + info})
	b.verbatim(code)
	b.emit(line{text: fence})
}

func (b *builder) verbatim(code string) {
	for l := range strings.Lines(code) {
		b.emit(line{text: strings.TrimRight(l, " \t\n")})
	}
}

func (b *builder) html(n *ast.HTMLBlock) {
	raw := string(n.Lines().Value(b.source))
	if n.HasClosure() {
		raw += string(n.ClosureLine.Value(b.source))
	}
	if strings.Contains(strings.ToLower(raw), "<pre") {
		b.verbatim(raw)
		return
	}
	if words := tidy(withoutLayout(raw)); words != "" {
		b.emit(line{text: words})
	}
}

// footnotes sets the notes aside: each belongs to the text that cites it.
func (b *builder) footnotes(list *gfm.FootnoteList) {
	doc := b.doc
	for n := list.FirstChild(); n != nil; n = n.NextSibling() {
		if note, ok := n.(*gfm.Footnote); ok {
			b.doc = &document{}
			b.nested(note, footnoteMark+": ", "  ")
			doc.footnotes[note.Index] = b.doc.lines
		}
	}
	b.doc = doc
}
