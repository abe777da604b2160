package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const (
	// minValue is the length below which a value would be found in any text by
	// chance. From minMixedValue up, letters mixed with other characters will do.
	minValue      = 8
	minMixedValue = 6
	// minLine is the shortest line of a many-line value that is a secret by itself.
	minLine = 20
)

// SecretName reports whether a variable's name suggests a secret value, as
// GITHUB_TOKEN and PGPASSWORD do, and PWD, SSH_AUTH_SOCK and TOKEN_FILE do not.
func SecretName(name string) bool {
	words := nameWords(name)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if slices.Contains(words, "WEBHOOK") && (last == "URL" || last == "WEBHOOK") {
		return true
	}
	if among(last, "FILE PATH DIR HOME SOCK SOCKET URL URI HOST PORT ENDPOINT ID NAME USER USERNAME TYPE MODE METHOD PROVIDER "+
		"BACKEND STORE HELPER COMMAND CMD LENGTH SIZE LIMIT COUNT TTL TIMEOUT EXPIRY EXPIRATION ENABLED DISABLED REQUIRED REGION HEADER ARN") {
		return last == "HEADER" && slices.Contains(words, "AUTH")
	}
	for i, word := range words {
		switch {
		case among(word, "SECRETS CREDENTIAL CREDENTIALS CREDS JWT BEARER DSN"),
			endsWithAny(word, "TOKEN SECRET PASSWORD PASSWD PASSPHRASE APIKEY SECRETKEY PRIVATEKEY ACCESSKEY AUTHKEY"):
			return true
		case i > 0 && word == "KEY":
			// GIT_CONFIG_KEY_0 and CACHE_KEY name things; API_KEY opens them.
			if !among(words[i-1], "PUBLIC PUB PUBLISHABLE CACHE CONFIG SORT PARTITION PRIMARY FOREIGN PROJECT ISSUE HOST IDEMPOTENCY") {
				return true
			}
		}
	}
	return among(last, "AUTH AUTHORIZATION") || len(words) > 1 && among(last, "PASS PWD PW PAT COOKIE KEYS SALT") ||
		among(last, "SSHPASS PGPASS") || strings.HasSuffix(strings.Join(words, ""), "CONNECTIONSTRING")
}

// Secret reports whether a variable must be treated as a secret: by its name,
// or because its value holds one, as a database URL with a password does.
func Secret(name, value string) bool { return SecretName(name) || New(nil).String(value) != value }

// nameWords splits API_KEY, api-key and apiKey alike, in upper case and without digits.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToUpper(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func among(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return true
		}
	}
	return false
}

func endsWithAny(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if strings.HasSuffix(word, entry) {
			return true
		}
	}
	return false
}

// secretsIn returns the parts of a variable that must not be stored.
func secretsIn(name, value string) []string {
	var secrets []string
	value = strings.TrimSpace(value)
	if strings.Contains(value, "@") {
		if address, err := url.Parse(value); err == nil {
			if password, _ := address.User.Password(); !ordinary(password) {
				secrets = append(secrets, password)
			}
		}
	}
	if len(value) < minMixedValue || !SecretName(name) || ordinary(value) {
		return secrets
	}
	secrets = append(secrets, value)
	if strings.Contains(value, "\n") {
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if len(line) >= minLine && !strings.HasPrefix(line, "-----") {
				secrets = append(secrets, line)
			}
		}
	}
	return secrets
}

// ordinary reports whether a value is too short or too common to be a secret.
// Replacing it would maim the log, and the gaps would give it away.
func ordinary(value string) bool {
	if len(value) < minValue {
		mixed := strings.ContainsFunc(value, unicode.IsLetter) &&
			strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(value) < minMixedValue || !mixed {
			return true
		}
	}
	if filepath.IsAbs(value) || strings.HasPrefix(value, "./") {
		if _, err := os.Lstat(value); err == nil {
			return true
		}
	}
	return commonWord(value) || value == Mark
}

// commonWord knows switches, and the default passwords of test databases, which
// are also the names of programs and users.
func commonWord(value string) bool {
	return among(strings.ToLower(value), "true false enabled disabled required optional undefined default localhost 127.0.0.1 "+
		"password postgres postgresql mysql mariadb mongodb redis rabbitmq root admin guest test testing example development production")
}

// placeholder reports whether text stands for a secret rather than being one.
func placeholder(text string) bool {
	return text == Mark || text == "%s" || strings.Trim(text, "*") == "" || strings.HasPrefix(text, "{") ||
		len(text) > 1 && text[0] == '$' && (text[1] == '{' || text[1] == '(' || span([]byte(text[1:]), isWord) == len(text)-1)
}

// spellings returns a secret as it is, and as JSON, XML, URLs and Base64 spell it.
func spellings(secret string) []string {
	quoted, _ := json.Marshal(secret) // A string always marshals.
	escaped := string(quoted[1 : len(quoted)-1])
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(secret)
	forms := []string{secret, url.QueryEscape(secret), url.PathEscape(secret), escaped, markup,
		strings.NewReplacer(`\u0026`, "&", `\u003c`, "<", `\u003e`, ">").Replace(escaped),
		strings.NewReplacer(`"`, "&quot;", "'", "&apos;").Replace(markup),
		strings.NewReplacer(`"`, "&#34;", "'", "&#39;").Replace(markup),
		strings.ReplaceAll(markup, `"`, "&quot;"),
		base64.StdEncoding.EncodeToString([]byte(secret)),
		base64.StdEncoding.EncodeToString([]byte(secret + "\n")),
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
