package redact

import (
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/base/memo"
)

const (
	// labelName is a name such as DB_PASSWORD or API key, with the closing
	// quotes or emphasis that JSON and Markdown put after it.
	labelName = `((?:(?:api|access|secret|private) )?[a-z][\w.-]*)["'\x60*]*`
	// labelEnd is what stands between a name and its value.
	labelEnd = `(?: is +|[ \t]*(?::=|=>|[:=])(?:\*\* )?[ \t]*)`
)

var (
	// label matches a flag, or a name with what introduces its value.
	label = memo.Regexp(`(?i)(--[\w-]+) +|` + labelName + labelEnd)
	// labelledValue matches a quoted or bare value at the start of a text.
	labelledValue = memo.Regexp(`^(?:"[^"\n]+"|'[^'\n]+'|\x60[^\x60\n]+\x60|[^\s"'\x60]+)`)
)

// Prose is String for text that a person or a model wrote. It also takes a
// value whose label says that it is secret, as in DB_PASSWORD=… or "password: …".
func (r *Redactor) Prose(text string) string {
	text = r.String(text)
	var clean strings.Builder
	copied := 0
	for _, found := range label().FindAllStringSubmatchIndex(text, -1) {
		whole, start := text[found[0]:found[1]], found[1]
		named := found[4] >= 0 && SecretName(text[found[4]:found[5]])
		if start < copied || !named && !secretFlag(strings.TrimSpace(whole)) {
			continue
		}
		value := labelledValue().FindString(text[start:])
		rest := strings.TrimLeft(text[start+len(value):], " \t\r")
		alone := rest == "" || rest[0] == '\n' || strings.HasSuffix(whole, "=")
		if value != "" && strings.ContainsAny(value[:1], "\"'`") {
			start, value, alone = start+1, value[1:len(value)-1], true
		} else {
			value = strings.TrimRight(value, ".,;)")
		}
		inSentence := !alone || strings.Contains(whole, " is ")
		if literalSecret(value) && !isReference(value) && (!inSentence || !isWords(value)) {
			clean.WriteString(text[copied:start] + Mark)
			copied = start + len(value)
		}
	}
	return clean.String() + text[copied:]
}

// isReference reports whether a value says where a secret is, as <from Vault>,
// os.Getenv(…), a URL and DEPLOY_TOKEN do.
func isReference(value string) bool {
	variable := strings.Contains(value, "_") && value == strings.ToUpper(value) && !strings.ContainsFunc(value, unicode.IsDigit)
	return variable || value[0] == '<' || strings.Contains(value, "://") || strings.Contains(strings.ToLower(value), "env.") ||
		strings.Contains(value, "environ")
}

// isWords reports whether a value could be part of a sentence, as "short-lived" could.
func isWords(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-./_ ", r) })
}
