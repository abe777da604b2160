// Package mention finds the files that a piece of prose names, and tells which
// of them are gone. It serves notes that were written without pins.
package mention

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Mention is a word that may be a path.
type Mention struct {
	// Path is slash-separated, without a line number or fragment.
	Path string
	// Sure is set where the word can hardly be anything but a file of the
	// project. Others count only if the project is known to have had them.
	Sure bool
}

// Find returns the distinct mentions in Markdown text, in order.
func Find(text string) []Mention {
	var found []Mention
	seen := map[string]int{}
	add := func(word string, marked, example bool) {
		m, ok := read(word, marked)
		m.Sure = m.Sure && !example
		if at, again := seen[m.Path]; ok && again {
			found[at].Sure = found[at].Sure || m.Sure
		} else if ok {
			seen[m.Path] = len(found)
			found = append(found, m)
		}
	}
	Spans(text, func(span string, style Style) {
		words := strings.FieldsFunc(span, separates)
		if style == Code && len(words) > 1 {
			add(strings.TrimSpace(span), true, true) // a path with spaces
		}
		for _, word := range words {
			// A command's arguments are often files that it creates.
			command := style == Code && strings.ContainsRune(strings.TrimSpace(span), ' ')
			linked := style == Prose && len(span) < 4096 && strings.Contains(span, "]("+word+")")
			add(word, style == Code || linked, style == Block || command && !strings.Contains(word, "/"))
		}
	})
	return found
}

func separates(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("()\"',;|“”‘’—，。、：（）", r)
}

// extensions are those that mark a word as a file name.
var extensions = sync.OnceValue(func() []string {
	return strings.Fields(`bat c cc cfg cjs clj cmake conf cpp cs csproj css csv dart env erl ex exs go gradle graphql h hcl hpp hs html ini
		ipynb java js json jsonc jsx kt kts lock lua md mdx mjs mk mod php pl proto ps1 py pyi rb rs rst scala scss sh sql svelte swift
		tf tmpl toml ts tsx txt vue xml yaml yml zig`)
})

func read(word string, marked bool) (Mention, bool) {
	word = strings.TrimRight(word, ".:!?")
	for _, emphasis := range []string{"**", "*", "_"} {
		if len(word) > 2*len(emphasis) && strings.HasPrefix(word, emphasis) && strings.HasSuffix(word, emphasis) {
			word = word[len(emphasis) : len(word)-len(emphasis)]
		}
	}
	if strings.Contains(word, "://") || len(word) > 1024 {
		return Mention{}, false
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
	if !strings.ContainsAny(word, "/.") && !marked || !strings.ContainsFunc(word, unicode.IsLetter) ||
		strings.ContainsAny(word, "*?<>{}$~=@%") || strings.Contains(word, "...") || strings.HasPrefix(word, "-") {
		return Mention{}, false
	}
	word = path.Clean(word)
	parts := strings.Split(word, "/")
	base := parts[len(parts)-1]
	extension := strings.TrimPrefix(path.Ext(base), ".")
	file := len(base) > len(extension)+1 && slices.Contains(extensions(), extension)
	product := extension == "js" && unicode.IsUpper(rune(base[0])) && len(parts) == 1 // Node.js
	host := len(parts) > 1 && strings.Contains(strings.TrimLeft(parts[0], "."), ".")  // example.com/x.go
	placeholder := strings.Contains("/"+word, "/path/to/")
	return Mention{Path: word, Sure: file && (marked || len(parts) > 1) && !product && !host && !placeholder}, true
}
