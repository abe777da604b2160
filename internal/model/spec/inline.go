package spec

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// footnoteMark has no number, which a note added elsewhere would change.
const footnoteMark = "[^]"

// codeSpace stands for a space in code until the spaces around it have been
// collapsed. Text never contains it: a file with NUL is binary.
const codeSpace = "\x00"

// phrase is the text of one paragraph, heading or cell.
type phrase struct {
	pin         string // with code, links and strike-through marked
	plain       string // as a reader sees it
	lead        string // the emphasised or code text that it opens with
	linksInside bool   // it opens with a link into the same document
	footnotes   []int
}

func (p phrase) line() line {
	text := p.pin
	if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "> ") {
		text = `\` + text // not the marker that it looks like
	}
	return line{text: text, footnotes: p.footnotes}
}

// struck reports whether the whole phrase is struck through.
func (p phrase) struck() bool {
	return strings.HasPrefix(p.pin, "~~") && strings.HasSuffix(p.pin, "~~") && strings.Count(p.pin, "~~") == 2
}

// dropCheckbox removes a task list's box, since progress is not meaning, and
// reports whether there was one.
func (p *phrase) dropCheckbox() bool {
	const box = len("[x]")
	if len(p.pin) < box || len(p.plain) < box || p.pin[:box] != p.plain[:box] {
		return false
	}
	if p.pin[0] != '[' || p.pin[2] != ']' || strings.IndexByte(" xX-~", p.pin[1]) < 0 {
		return false
	}
	p.pin, p.plain = strings.TrimSpace(p.pin[box:]), strings.TrimSpace(p.plain[box:])
	return true
}

// phraseWriter flattens inline markup.
type phraseWriter struct {
	source     []byte
	pin, plain strings.Builder
	limit      int
	phrase
}

func (b *builder) inline(n ast.Node) phrase {
	w := phraseWriter{source: b.source, limit: b.budget}
	w.children(n)
	w.phrase.pin = strings.ReplaceAll(tidy(withoutLayout(w.pin.String())), codeSpace, " ")
	w.phrase.plain = norm.NFC.String(collapse(strings.Map(plainSpace, w.plain.String())))
	return w.phrase
}

func (w *phraseWriter) both(s string) {
	w.pin.WriteString(s)
	w.plain.WriteString(s)
}

func (w *phraseWriter) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil && w.pin.Len() <= w.limit; n = n.NextSibling() {
		start := w.plain.Len()
		w.node(n)
		// Only a checkbox may come before the opening.
		if before := w.plain.String()[:start]; start == 0 || start == len("[x] ") && before[0] == '[' {
			switch n := n.(type) {
			case *ast.Emphasis, *ast.CodeSpan:
				w.lead = w.plain.String()[start:]
			case *ast.Link:
				w.linksInside = len(n.Destination) > 0 && n.Destination[0] == '#'
			}
		}
	}
}

func (w *phraseWriter) node(n ast.Node) {
	switch n := n.(type) {
	case *ast.Text:
		w.text(n)
	case *ast.String:
		w.both(string(n.Value))
	case *ast.CodeSpan:
		w.code(n)
	case *ast.Emphasis:
		w.emphasis(n)
	case *gfm.Strikethrough:
		w.pin.WriteString("~~")
		w.children(n)
		w.pin.WriteString("~~")
	case *ast.Link:
		w.link(n, "[", n.Destination, n.Title)
	case *ast.Image:
		shown := w.plain.String() // a picture adds nothing to a heading's slug
		w.link(n, "![", n.Destination, n.Title)
		w.plain.Reset()
		w.plain.WriteString(shown)
	case *ast.AutoLink:
		w.both(string(n.Label(w.source)))
	case *ast.RawHTML:
		w.pin.Write(n.Segments.Value(w.source))
	case *gfm.FootnoteLink:
		w.pin.WriteString(footnoteMark)
		w.footnotes = append(w.footnotes, n.Index)
	default:
		w.children(n)
	}
}

func (w *phraseWriter) text(n *ast.Text) {
	s := unescape(n.Value(w.source))
	w.plain.WriteString(s)
	// Literal marks must not read as code or strike-through.
	for _, r := range s {
		if r == '`' || r == '~' && strings.HasSuffix(w.pin.String(), "~") {
			w.pin.WriteByte('\\')
		}
		w.pin.WriteRune(r)
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		w.both(" ")
	}
}

func (w *phraseWriter) code(n *ast.CodeSpan) {
	var code strings.Builder
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		if t, ok := c.(*ast.Text); ok {
			code.Write(t.Value(w.source))
		}
	}
	s := strings.ReplaceAll(code.String(), "\n", " ")
	fence := fenceFor(s, "`")
	w.plain.WriteString(s)
	w.pin.WriteString(fence + strings.ReplaceAll(s, " ", codeSpace) + fence)
}

// emphasis drops the marks, except inside a word, where they are more likely
// arithmetic, as in 2*3*4.
func (w *phraseWriter) emphasis(n *ast.Emphasis) {
	marks := ""
	if before := w.pin.String(); n.Level == 1 && before != "" && util.IsAlphaNumeric(before[len(before)-1]) {
		marks = "*"
	}
	w.pin.WriteString(marks)
	w.children(n)
	w.pin.WriteString(marks)
}

func (w *phraseWriter) link(n ast.Node, opening string, destination, title []byte) {
	target := unescape(destination)
	if t, ok := n.FirstChild().(*ast.Text); ok && n.ChildCount() == 1 && opening == "[" && len(title) == 0 && unescape(t.Value(w.source)) == target {
		w.both(target) // the same as the bare address
		return
	}
	w.pin.WriteString(opening)
	w.children(n)
	if len(title) > 0 {
		target += ` "` + unescape(title) + `"`
	}
	w.pin.WriteString("](" + target + ")")
}

var escapes = memo.Regexp(`\\[[:punct:]]|&#?[[:alnum:]]{1,32};`)

// unescape resolves backslash escapes and entities in one pass, so that an
// escaped ampersand starts no entity.
func unescape(raw []byte) string {
	s := string(raw)
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	return escapes().ReplaceAllStringFunc(s, func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		return html.UnescapeString(escape)
	})
}

var layout = memo.Regexp("(?i)`[^ `]*`|" + `<br ?/?>|<a (?:id|name)="[^"]*">\s*</a>|<!--\s*(?:prettier-ignore|markdownlint-)[\w\s-]*-->`)

// withoutLayout removes, outside code, the HTML that says nothing: line breaks,
// anchors and instructions to formatters. Other comments stay, since an agent
// reads them as it reads the rest.
func withoutLayout(s string) string {
	if !strings.Contains(s, "<") {
		return s
	}
	return layout().ReplaceAllStringFunc(s, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return " "
	})
}

// fenceFor returns a run of backticks, at least the given one, that code does
// not contain.
func fenceFor(code, least string) string {
	longest := 0
	for run := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return strings.Repeat("`", max(len(least), longest+1))
}

func collapse(s string) string { return strings.Join(strings.Fields(s), " ") }

// tidy makes text independent of where its lines were wrapped and of how its
// accents are encoded.
func tidy(s string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(s) {
		last, _ := utf8.DecodeLastRuneInString(out.String())
		first, _ := utf8.DecodeRuneInString(word)
		if out.Len() > 0 && !unspaced(last) && !unspaced(first) {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return norm.NFC.String(out.String())
}

// unspaced reports a character of a script that puts no spaces between words,
// so that a line may be wrapped on either side of it.
func unspaced(r rune) bool {
	const firstThai = 0x0e00
	if r < firstThai {
		return false
	}
	punctuation := 0x3000 <= r && r <= 0x30ff || 0xff00 <= r && r <= 0xff9f
	return punctuation || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
