package testresult

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/digest"
)

// Bounds on one text, in bytes.
const (
	maxTextSize = 300
	maxNameSize = 1000
)

// printable returns text as one short line.
func printable(text string) string {
	text = oneLine(text)
	if len(text) > maxTextSize {
		return withoutLastWord(text[:maxTextSize])
	}
	return text
}

// printableName returns a test's name as one line. A name that is too long ends
// in a digest of the whole, so that it stays unique.
func printableName(name string) string {
	name = oneLine(name)
	if strings.Contains(name, otherGroupMark) {
		name = strings.ReplaceAll(name, otherGroupMark, groupMark)
	}
	if len(name) > maxNameSize {
		return withoutLastWord(name[:maxNameSize]) + digest.Short(name)
	}
	return name
}

// printablePrefix is printableName for a suite and its separator. A separator
// without a suite is dropped.
func printablePrefix(prefix string) string {
	suite, separator := cutSeparator(prefix)
	clean := printableName(suite)
	switch clean {
	case "":
		return ""
	case suite:
		return prefix
	}
	return clean + separator
}

// withoutLastWord ends a text that was cut short. Half a secret would get past
// redaction, so the word that was cut goes too.
func withoutLastWord(text string) string {
	return text[:strings.LastIndexAny(text, " \"'([{<,")+1] + "…"
}

// oneLine returns text as UTF-8 without control characters or escape sequences.
// Bytes that are not UTF-8 are read as Latin-1.
func oneLine(text string) string {
	if isPlainASCII(text) {
		return strings.TrimSpace(text)
	}
	plain, _ := stripEscapes([]byte(text))
	var out strings.Builder
	for len(plain) > 0 {
		r, size := utf8.DecodeRune(plain)
		if r == utf8.RuneError && size == 1 {
			r = rune(plain[0])
		}
		if unicode.IsControl(r) {
			r = ' '
		}
		out.WriteRune(r)
		plain = plain[size:]
	}
	return strings.TrimSpace(out.String())
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}
