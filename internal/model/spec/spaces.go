package spec

import (
	"strings"
	"unicode"
)

// mendSpaces replaces the no-break and other unusual spaces that editors paste
// into the markers at the start of a line, and drops invisible characters
// there. Markdown would take "##\u00a0Refunds" for a paragraph, and so hide a
// requirement. Fenced code is left alone.
//
// Pins that were stored from the text as typed still match; see textAsTyped.
func mendSpaces(source string) string {
	if !strings.ContainsFunc(source, unusualSpace) {
		return source
	}
	var out strings.Builder
	fence := ""
	for l := range strings.Lines(source) {
		words := strings.TrimLeftFunc(l, func(r rune) bool {
			return unusualSpace(r) || strings.ContainsRune(" \t#>-+*=|:.)[]xX0123456789", r)
		})
		markers := l[:len(l)-len(words)]
		switch {
		case fence == "":
			markers = strings.Map(plainSpace, markers)
			if opensFence(words) {
				fence = words[:3]
			}
		case strings.HasPrefix(words, fence):
			fence = ""
		}
		out.WriteString(markers + words)
	}
	return out.String()
}

func unusualSpace(r rune) bool {
	return r > unicode.MaxASCII && (unicode.Is(unicode.Zs, r) || invisible(r))
}

// invisible reports the zero-width space, the word joiner, the marks of writing
// direction and a stray byte order mark.
func invisible(r rune) bool {
	return r == '\u200b' || r == '\u2060' || r == '\u200e' || r == '\u200f' || r == '\ufeff'
}

// plainSpace is a mapping for strings.Map.
func plainSpace(r rune) rune {
	switch {
	case invisible(r):
		return -1
	case unusualSpace(r):
		return ' '
	}
	return r
}

// textAsTyped returns the pin that a fragment has where spaces are not mended,
// as the first release read every file, or "".
func (d *document) textAsTyped(fragment string) string {
	typed, err := d.asTyped()
	if err != nil {
		return ""
	}
	u, _, err := typed.lookUp(fragment)
	if err != nil {
		return ""
	}
	return typed.text(u)
}
