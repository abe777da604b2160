package redact

import (
	"bytes"
	"strings"
)

// shapes lists the secrets that are known by their look. A rule that fails must
// not have read past the next place where it could match, or one long line
// would take quadratic time.
func shapes() []rule {
	rules := []rule{
		{"-----BEGIN ", privateKey},
		{"eyJ", webToken},
		{"://", urlPassword},
		after("Bearer ", 20, isBearer), after("bearer ", 20, isBearer),
		after("uthorization: Basic ", 8, isBase64), after("UTHORIZATION: basic ", 8, isBase64),
		after("hooks.slack.com/services/", 24, isBase64),
		after("AccountKey=", 40, isBase64), // Azure storage
		after("_authToken=", 20, isBearer), // .npmrc
	}
	for _, family := range []struct {
		prefixes string
		least    int
		body     func(byte) bool
	}{
		{"ghp_ gho_ ghu_ ghr_", 30, isAlnum},                          // GitHub
		{"ghs_ github_pat_", 30, isDotted},                            // GitHub
		{"glpat- gldt- glrt- glptt- glcbt- gloas-", 20, isDotted},     // GitLab
		{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", 20, isWord},     // Slack
		{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", 20, isWord}, // model providers
		{"sk_live_ rk_live_ sk_test_ rk_test_ whsec_", 16, isAlnum},   // Stripe
		{"pypi-AgE GOCSPX- dckr_pat_", 24, isWord},                    // PyPI, Google, Docker
		{"dop_v1_ shpat_ rubygems_ AGE-SECRET-KEY-1", 32, isAlnum},    // DigitalOcean, Shopify, RubyGems, age
	} {
		for prefix := range strings.FieldsSeq(family.prefixes) {
			rules = append(rules, token(prefix, family.least, family.body))
		}
	}
	return append(rules,
		word("AKIA", 16, 16, isUpperOrDigit), word("ASIA", 16, 16, isUpperOrDigit), // AWS
		word("AIza", 35, 35, isWord), word("ya29.", 30, maxShape, isDotted), // Google
		word("npm_", 36, 36, isAlnum),
		word("hf_", 34, 40, isAlnum),  // Hugging Face
		word("sk-", 32, 200, isAlnum), // OpenAI and its imitators
		word("SG.", 66, 66, isDotted), // SendGrid
		word("hvs.", 24, 400, isWord), // Vault
	)
}

// token is a prefix that occurs nowhere else, and at least least more characters.
func token(prefix string, least int, body func(byte) bool) rule {
	return rule{prefix, func(_, rest []byte) (int, int) {
		if n := span(rest, body); n >= least {
			return 0, len(prefix) + max(least, len(bytes.TrimRight(rest[:n], ".")))
		}
		return 0, 0
	}}
}

// word is a token whose prefix is short enough to occur by chance, so it must
// stand alone, have its known length and look random.
func word(prefix string, least, most int, body func(byte) bool) rule {
	return rule{prefix, func(before, rest []byte) (int, int) {
		if !startsWord(before) {
			return 0, 0
		}
		text := bytes.TrimRight(rest[:span(rest[:min(len(rest), most+2)], body)], ".")
		if len(text) < least || len(text) > most || !bytes.ContainsAny(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
			return 0, 0
		}
		return 0, len(prefix) + len(text)
	}}
}

// after is a secret that follows a label. The label stays.
func after(label string, least int, body func(byte) bool) rule {
	return rule{label, func(_, rest []byte) (int, int) {
		if n := span(rest, body); n >= least {
			return len(label), len(label) + n
		}
		return 0, 0
	}}
}

// webToken matches a signed JWT: three parts, the first a JSON object.
func webToken(before, rest []byte) (start, end int) {
	if !startsWord(before) {
		return 0, 0
	}
	for part := range 3 {
		n := span(rest[end:], isWord)
		end += n
		if n < 8 {
			return 0, 0
		}
		if part < 2 {
			if end == len(rest) || rest[end] != '.' {
				return 0, 0
			}
			end++
		}
	}
	return 0, len("eyJ") + end
}

// urlPassword matches the password in scheme://user:password@host.
func urlPassword(_, rest []byte) (start, end int) {
	authority := rest[:span(rest, func(c byte) bool { return c > ' ' && strings.IndexByte("/\"'<>\\?#,", c) < 0 })]
	colon, at := bytes.IndexByte(authority, ':'), bytes.LastIndexByte(authority, '@')
	if colon < 0 || colon > maxLead/2 || at <= colon+1 {
		return 0, 0
	}
	if password := string(authority[colon+1 : at]); placeholder(password) || commonWord(password) {
		return 0, 0
	}
	return len("://") + colon + 1, len("://") + at
}

// privateKey matches a PEM, OpenSSH or PGP private key, whatever stands at the
// start of its lines. Of one that is cut off it matches as much as there is. A
// header that no key follows is only a mention.
func privateKey(_, rest []byte) (start, end int) {
	const dashes, leastRun, longestGap = "-----", 32, 256
	label, body, found := bytes.Cut(rest, []byte(dashes))
	if !found || len(label) > 40 || !bytes.Contains(label, []byte("PRIVATE KEY")) {
		return 0, 0
	}
	offset := len("-----BEGIN ") + len(label) + len(dashes)
	body, trailer, _ := bytes.Cut(body, []byte(dashes))
	for at := 0; at < len(body) && at-end <= longestGap; at++ {
		n := span(body[at:], isBase64)
		at += n
		if n >= leastRun || n > 0 && end > 0 && at >= len(body)-2 && at-n-end <= 2 {
			end = at
		}
	}
	if end == 0 {
		return 0, 0
	}
	if footer := "END " + string(label) + dashes; bytes.HasPrefix(trailer, []byte(footer)) {
		end = len(body) + len(dashes) + len(footer)
	}
	return 0, offset + end
}

// startsWord reports whether a word can start after before. A colour code, an
// escaped line end and a percent escape end in a letter, yet part words.
func startsWord(before []byte) bool {
	n := len(before)
	if n == 0 || !isWord(before[n-1]) || n >= 2 && before[n-2] == '\\' || n >= 3 && before[n-3] == '%' {
		return true
	}
	return before[n-1] == 'm' && bytes.HasSuffix(bytes.TrimRight(before[:n-1], "0123456789;"), []byte("["))
}

func span(text []byte, in func(byte) bool) int {
	for i, c := range text {
		if !in(c) {
			return i
		}
	}
	return len(text)
}

func isUpperOrDigit(c byte) bool { return c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' }
func isAlnum(c byte) bool        { return isUpperOrDigit(c) || c >= 'a' && c <= 'z' }
func isWord(c byte) bool         { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool       { return isWord(c) || c == '.' }
func isBase64(c byte) bool       { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBearer(c byte) bool       { return isDotted(c) || isBase64(c) || c == '~' }
