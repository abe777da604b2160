package redact

import (
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// Args returns a command line without its secrets. Beyond what String finds, it
// takes the values in NAME=value, --flag=value and --flag value where the name
// says that they are secret, also inside a shell script.
func (r *Redactor) Args(args []string) []string {
	clean := make([]string, len(args))
	for i, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		switch {
		case i > 0 && secretFlag(args[i-1]) && !strings.HasPrefix(arg, "-") && literalSecret(arg):
			clean[i] = Mark
		case assigns && strings.HasPrefix(name, "-") && !strings.Contains(name, " ") && secretFlag(name) && literalSecret(value):
			clean[i] = name + "=" + Mark
		default:
			clean[i] = r.String(namedValues(arg))
		}
	}
	return clean
}

// namedValue matches a name or flag, its separator, and a quoted or bare word.
var namedValue = memo.Regexp(`^([\w.-]+)(=| +)(?:"([^"]*)"|'([^']*)'|([^\s"';&|()<>]+\(?))`)

func namedValues(script string) string {
	var clean strings.Builder
	text, copied := []byte(script), 0
	for at := 0; at < len(text); at++ {
		start := at
		at += span(text[at:], isDotted)
		name := script[start:at]
		if name == "" || at == len(text) {
			continue
		}
		variable := text[at] == '=' && name[0] != '-' && SecretName(name)
		if !variable && !secretFlag(name) {
			continue
		}
		groups := namedValue().FindSubmatchIndex(text[start:])
		for g := 6; g < len(groups); g += 2 {
			from, to := start+groups[g], start+groups[g+1]
			if groups[g] >= 0 && literalSecret(script[from:to]) && (text[at] == '=' || text[from] != '-') {
				clean.WriteString(script[copied:from] + Mark)
				copied, at = to, to
			}
		}
	}
	return clean.String() + script[copied:]
}

// secretFlag is stricter than SecretName, because the word after a switch such
// as --auth or --no-password is no value.
func secretFlag(flag string) bool {
	if !strings.HasPrefix(flag, "-") || strings.ContainsAny(flag, "= ") {
		return false
	}
	words := nameWords(flag)
	return len(words) > 0 && !among(words[0], "NO ASK SKIP WITH WITHOUT SHOW PRINT USE CHECK REQUIRE") &&
		endsWithAny(strings.Join(words, ""), "TOKEN SECRET PASSWORD PASSWD PASSPHRASE APIKEY SECRETKEY ACCESSKEY")
}

// literalSecret reports whether a word is a value worth hiding, rather than an
// ordinary one or a reference such as $TOKEN.
func literalSecret(value string) bool {
	return !ordinary(value) && !placeholder(value) && value[0] != '`' && !strings.HasSuffix(value, "(")
}
