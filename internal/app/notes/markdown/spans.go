package markdown

import (
	"iter"
	"strings"
)

// Style says how a span of Markdown is set.
type Style int

// The styles of span.
const (
	Prose  Style = iota
	Code         // between backticks on one line
	Block        // a line of a fenced block, or one of its fences
	Markup       // the backticks around Code
)

// fencedLines yields each line of text, and whether it belongs to a fenced block.
func fencedLines(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		fence := ""
		for line := range strings.Lines(text) {
			trimmed, fenced := strings.TrimSpace(line), fence != ""
			switch {
			case fenced:
				if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
					fence = ""
				}
			case strings.HasPrefix(trimmed, "~~~"), strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"):
				fence, fenced = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))], true
			}
			if !yield(line, fenced) {
				return
			}
		}
	}
}

// Spans visits text piece by piece. Joined, the pieces are the text again, so
// that a caller can rewrite the prose and keep the rest.
func Spans(text string, visit func(span string, style Style)) {
	for line, fenced := range fencedLines(text) {
		if fenced {
			visit(line, Block)
		} else {
			inline(line, visit)
		}
	}
}

func inline(line string, visit func(string, Style)) {
	for {
		start := strings.IndexByte(line, '`')
		if start < 0 {
			break
		}
		rest := strings.TrimLeft(line[start:], "`")
		ticks := line[start : len(line)-len(rest)]
		code, after, closed := strings.Cut(rest, ticks)
		if !closed {
			break
		}
		visit(line[:start], Prose)
		visit(ticks, Markup)
		visit(code, Code)
		visit(ticks, Markup)
		line = after
	}
	visit(line, Prose)
}

// EvenSpace puts one space between the words of text, and none around them.
func EvenSpace(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}
