package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/report"
)

// maxShownQuoteBytes bounds a quote in a message.
const maxShownQuoteBytes = 120

// judgeQuote returns no reason exactly when the source still has the quote.
func (b *Book) judgeQuote(p *present, n *Note, q Quote) []report.Reason {
	found, err := p.hasQuote(q)
	if found {
		return nil
	}
	reason := report.Reason{Kind: report.KindFile, Subject: q.Source, Advice: b.correctAdvice(n, "quote"), Fix: n.fixes().Drop}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		reason.Verdict, reason.Detail = report.Missing, "was deleted"
	case err != nil:
		reason = report.Reason{Verdict: report.Unknown, Kind: report.KindFile, Subject: q.Source, Detail: "could not be read: " + err.Error()}
	default:
		reason.Verdict, reason.Detail = report.Changed, fmt.Sprintf("no longer has the quote %q", shortLine(q.Text, maxShownQuoteBytes))
	}
	return []report.Reason{reason}
}

// containsWhole reports whether text has quote other than as part of a longer
// word or number: "limit=2" is not in "limit=25" or "limit=2.5".
func containsWhole(text, quote string) bool {
	first, _ := utf8.DecodeRuneInString(quote)
	last, _ := utf8.DecodeLastRuneInString(quote)
	for from := 0; quote != ""; {
		at := strings.Index(text[from:], quote)
		if at < 0 {
			break
		}
		before, after := text[:from+at], text[from+at+len(quote):]
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if unicode.IsDigit(last) && len(after) > 1 && next == '.' && unicode.IsDigit(rune(after[1])) {
			next = last
		}
		if unicode.IsDigit(first) && len(before) > 1 && previous == '.' && unicode.IsDigit(rune(before[len(before)-2])) {
			previous = first
		}
		if !joins(previous, first) && !joins(last, next) {
			return true
		}
		from += at + 1
	}
	return false
}

// joins reports whether two neighbouring characters are part of one word.
func joins(a, b rune) bool {
	inWord := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') && !wording.Unspaced(r)
	}
	return inWord(a) && inWord(b)
}
