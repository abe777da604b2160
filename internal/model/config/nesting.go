package config

import "strings"

// maxNesting is the most brackets, braces and dots of keys around a value; the
// deepest setting needs three. The TOML parser's time grows with its square.
const maxNesting = 32

// tooDeep returns the line at which text nests past maxNesting, or zero.
func tooDeep(text string) int {
	depth, dots := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'', '#':
			i += skipped(text[i:]) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '.':
			dots++
		case '\n', ',':
			dots = 0
		}
		if depth+dots > maxNesting {
			return strings.Count(text[:i], "\n") + 1
		}
	}
	return 0
}

// skipped returns the length of the string or comment that opens text.
func skipped(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); quote != "#" && strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\n' && len(quote) == 1:
			return i
		case text[i] == '\\' && quote[0] == '"':
			i++
		case quote != "#" && strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	return len(text)
}
