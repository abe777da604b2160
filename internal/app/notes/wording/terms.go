// Package wording compares short texts by their words: which say the same,
// which may disagree, and which best answer a query. It knows English function
// words and endings; in other languages every word counts as written.
package wording

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Terms returns the words of text that carry meaning, lower-cased and stemmed,
// in order. An identifier such as maxRetries or retry.conf gives its parts.
func Terms(text string) []string {
	var terms []string
	eachWord(text, func(word string) {
		if roles()[word] == content {
			terms = append(terms, stem(word))
		}
	})
	return terms
}

// Filler reports whether leaving a lower-case word out keeps a sentence's meaning.
func Filler(word string) bool { return roles()[word] == filler }

// role is what a word does in a sentence.
type role int

const (
	content  role = iota
	filler        // leaving it out keeps the meaning
	negation      // turns the meaning round
	ordering      // makes the order of the other words matter
)

var roles = sync.OnceValue(func() map[string]role {
	table := map[string]role{}
	for role, words := range map[role]string{
		filler: `a also always an and are as at be been being by can could did do does for had has have here how i if in is it its
			just may me must my of or our please s should so that the their them then there these they this those us ve was we were
			what when where which who why will with would you your`,
		negation: `aren avoid cannot couldn didn doesn don hasn haven isn mustn neither never no nor not shouldn t wasn without won`,
		ordering: `after before from instead into over than to`,
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] = role
		}
	}
	return table
})

// eachWord visits the lower-cased words of text. A number keeps its inner
// points. Scripts that are written without spaces give overlapping pairs.
func eachWord(text string, visit func(string)) {
	start, previous := -1, ' '
	flush := func(end int) {
		if start >= 0 {
			visit(strings.ToLower(text[start:end]))
		}
		start = -1
	}
	for at, r := range text {
		switch {
		case Unspaced(r):
			flush(at)
			end := at + utf8.RuneLen(r)
			if next, size := utf8.DecodeRuneInString(text[end:]); Unspaced(next) {
				visit(text[at : end+size])
			} else if !Unspaced(previous) {
				visit(text[at:end])
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			if unicode.IsUpper(r) && unicode.IsLower(previous) && startsWithLower(text[at+utf8.RuneLen(r):]) {
				flush(at)
			}
			if start < 0 {
				start = at
			}
		case r == '.' && unicode.IsDigit(previous) && at+1 < len(text) && unicode.IsDigit(rune(text[at+1])):
		default:
			flush(at)
		}
		previous = r
	}
	flush(len(text))
}

func startsWithLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

// Unspaced reports whether r belongs to a script that puts no spaces between words.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}

// stem removes the commonest English endings, so that retry, retries, retried
// and retrying are one term. The result need not be a word.
func stem(word string) string {
	if len(word) < 4 || hasDigit(word) {
		return word
	}
	switch {
	case strings.HasSuffix(word, "ies"), strings.HasSuffix(word, "ied"):
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "s") && !slices.Contains([]string{"ss", "us", "is"}, word[len(word)-2:]):
		word = word[:len(word)-1]
	}
	for _, ending := range []string{"ing", "ed"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 && strings.ContainsAny(base, "aeiouy") {
			if last := base[len(base)-1]; len(base) > 3 && last == base[len(base)-2] && strings.IndexByte("bgmnpt", last) >= 0 {
				base = base[:len(base)-1]
			}
			word = base
			break
		}
	}
	if len(word) > 3 {
		word = strings.TrimSuffix(word, "e")
	}
	return word
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789.") == "" }

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }
