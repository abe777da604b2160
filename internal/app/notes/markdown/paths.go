// Package markdown finds things in the text of a note or of a memory file: its
// code, the paths and notes that it names, and the lessons that it holds. It
// reads no file.
package markdown

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/base/list"
)

// Paths returns the distinct words of Markdown text that may be paths, in order.
// They are slash-separated, without a line number or fragment.
func Paths(text string) []string {
	var found []string
	Spans(text, func(span string, style Style) {
		words := strings.FieldsFunc(span, separates)
		if style == Code && len(words) > 1 {
			words = append(words, strings.TrimSpace(span)) // a path with spaces
		}
		for _, word := range words {
			if name, ok := asPath(word, style == Code); ok {
				found = append(found, name)
			}
		}
	})
	return list.Distinct(found)
}

func separates(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("()\"',;|“”‘’—，。、：（）", r)
}

func asPath(word string, code bool) (string, bool) {
	word = strings.TrimRight(word, ".:!?")
	for _, emphasis := range []string{"**", "*", "_"} {
		if len(word) > 2*len(emphasis) && strings.HasPrefix(word, emphasis) && strings.HasSuffix(word, emphasis) {
			word = word[len(emphasis) : len(word)-len(emphasis)]
		}
	}
	if strings.Contains(word, "://") || len(word) > 1024 {
		return "", false
	}
	if strings.Count(word, "[") != strings.Count(word, "]") || strings.HasSuffix(word, "]") {
		word = strings.Trim(word, "[]")
	}
	word, _, _ = strings.Cut(strings.ReplaceAll(word, `\`, "/"), "#")
	if at := strings.IndexByte(word[min(2, len(word)):], ':'); at >= 0 {
		word = word[:at+2] // a line number or a symbol; a drive letter stays
	}
	if plain, err := url.PathUnescape(word); err == nil {
		word = plain
	}
	if !strings.ContainsAny(word, "/.") && !code || !strings.ContainsFunc(word, unicode.IsLetter) ||
		strings.ContainsAny(word, "*?<>{}$~=@%") || strings.Contains(word, "...") || strings.HasPrefix(word, "-") {
		return "", false
	}
	return path.Clean(word), true
}
