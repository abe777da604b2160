// Package plain makes text from records harmless to a terminal and to a reader.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text as one line. Control characters, marks that reorder or
// hide text, and bytes that are not UTF-8 become visible escapes.
func Line(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, harmful) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteByte(' ')
		case size == 1 && (r == utf8.RuneError || harmful(r)):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case harmful(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// Lines is Line for a text that keeps its line breaks and tabs. Colour codes
// are removed, since a log is full of them.
func Lines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(withoutColour(text)) {
		body := strings.TrimRight(line, "\r\n")
		cells := strings.Split(body, "\t")
		for i, cell := range cells {
			cells[i] = Line(cell)
		}
		out.WriteString(strings.Join(cells, "\t"))
		if body != line {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func withoutColour(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var isColour bool
		if text, isColour = strings.CutPrefix(strings.TrimLeft(after, "0123456789;:"), "m"); !isColour {
			out.WriteString("\x1b[")
			text = after
		}
	}
}

func harmful(r rune) bool {
	const firstTag, lastTag = 0xE0000, 0xE007F
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r >= firstTag && r <= lastTag
}

// Cut shortens text to at most limit bytes, ending in "…" if it had to, and
// splits no character.
func Cut(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	if limit < len(mark) {
		return ""
	}
	end := limit - len(mark)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// Count puts a number before a noun, with an "s" unless it is one.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some joins at most so many names, and counts the rest: "a, b and 3 more".
func Some(names []string, most int) string { return SomeOf(names, most, len(names)) }

// SomeOf is Some for a list that holds only the first of a larger total.
func SomeOf(names []string, most, total int) string {
	shown := names[:min(len(names), most)]
	if total > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), total-len(shown))
	}
	return strings.Join(shown, ", ")
}
