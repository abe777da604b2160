package split

import (
	"bytes"
	"iter"
	"path"
	"strings"
)

// maxArguments bounds the arguments of a call that are read as one path.
const maxArguments = 12

// mentions yields the words of a source text that have a slash in them. It also
// joins quoted words that follow each other, as in Join("..", "b", "x"), since
// they may be one path or several.
//
// It knows no syntax, so it also finds paths in comments, which costs only a rerun.
func mentions(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		var words [][]byte
		for len(text) > 0 {
			words, text = nextWords(words[:0], text)
			for i, word := range words {
				if i > 0 && path.Base(string(words[i-1])) == ".." {
					continue // no path starts here
				}
				isPath := bytes.IndexByte(word, '/') >= 0 && len(bytes.Trim(word, "/")) > 0
				if isPath && !yield(string(word)) {
					return
				}
				joined := words[i:min(i+maxArguments, len(words))]
				if len(joined) > 1 && !yield(string(bytes.Join(joined, []byte("/")))) {
					return
				}
			}
		}
	}
}

// nextWords appends the first word of text, and the quoted words that follow it
// directly. It also returns the text after them.
func nextWords(words [][]byte, text []byte) (_ [][]byte, rest []byte) {
	for len(text) > 0 && !isPathByte(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isPathByte(text[0]) {
		end := wordEnd(text)
		words, text = append(words, text[:end]), skipToNextArgument(text[end:])
	}
	return words, text
}

// skipToNextArgument skips a closing quote, a separator and an opening quote, as
// in "a", "b" and "a" + "b" and "a").join("b". It leaves any other text as it is.
func skipToNextArgument(text []byte) []byte {
	if !startsWithQuote(text) {
		return text
	}
	rest := bytes.TrimLeft(text[1:], " \t\r\n,+")
	call, isChained := bytes.CutPrefix(bytes.TrimLeft(rest, " \t\r\n)"), []byte(".join("))
	if isChained {
		rest = call
	}
	if !startsWithQuote(rest) {
		return text
	}
	return rest[1:]
}

func startsWithQuote(text []byte) bool {
	return len(text) > 0 && (text[0] == '"' || text[0] == '\'' || text[0] == '`')
}

// wordEnd returns the length of the path that text starts with.
func wordEnd(text []byte) int {
	end := 0
	for end < len(text) && isPathByte(text[end]) {
		end++
	}
	return end
}

func isPathByte(c byte) bool {
	isAlphanumeric := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
	return isAlphanumeric || c >= 0x80 || c == '/' || c == '.' || c == '_' || c == '-' || c == '@' || c == '+'
}

// cleanMention makes a mention relative. What stood before its leading slash,
// such as ${root}, is not known.
func cleanMention(mention string) string { return path.Clean(strings.TrimLeft(mention, "/")) }

// leadsOutward reports whether a clean path leads to a parent directory, and on from there.
func leadsOutward(clean string) bool {
	return strings.HasPrefix(clean, "../") && path.Base(clean) != ".."
}

// outwardPaths returns the paths in a text that lead outward.
func outwardPaths(text []byte) facts {
	var found facts
	for mention := range mentions(text) {
		if clean := cleanMention(mention); leadsOutward(clean) {
			found.add(factPath, clean)
		}
	}
	return found
}

// containsAny reports whether text has one of the parts in it.
func containsAny(text []byte, parts ...string) bool {
	for _, part := range parts {
		if bytes.Contains(text, []byte(part)) {
			return true
		}
	}
	return false
}
