package mention

import "strings"

// Style says how a span of Markdown is set.
type Style int

// The styles of span.
const (
	Prose  Style = iota
	Code         // between backticks on one line
	Block        // a line of a fenced block
	Markup       // the backticks and fences themselves
)

// Spans visits text piece by piece. Joined, the pieces are the text again, so
// that a caller can rewrite the prose and keep the rest.
func Spans(text string, visit func(span string, style Style)) {
	fence := ""
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			fence = ""
			visit(line, Markup)
		case fence != "":
			visit(line, Block)
		case strings.HasPrefix(trimmed, "~~~"), strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
			visit(line, Markup)
		default:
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
