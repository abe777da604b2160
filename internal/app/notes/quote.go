package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/report"
)

// holds reports whether the source has the quote.
func (q Quote) holds(p *present) bool {
	text, err := p.source(q.Source)
	return err == nil && containsWhole(text, evenSpace(q.Text))
}

// judge returns no reason exactly when the source still has the quote,
// wherever in the file and however it is indented or wrapped.
func (q Quote) judge(p *present, noteFile string, fixes pin.Fixes) []report.Reason {
	reason := report.Reason{Kind: report.KindFile, Subject: q.Source}
	text, err := p.source(q.Source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		reason.Verdict, reason.Detail = report.Missing, "was deleted"
	case err != nil:
		reason.Verdict, reason.Detail = report.Unknown, "could not be read: "+err.Error()
		return []report.Reason{reason}
	case containsWhole(text, evenSpace(q.Text)):
		return nil
	default:
		reason.Verdict, reason.Detail = report.Changed, fmt.Sprintf("no longer has the quote %q", plain.Cut(oneLine(q.Text), 120))
	}
	reason.Advice, reason.Fix = "correct the quote in "+noteFile+"; only if the lesson no longer holds", fixes.Drop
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

func joins(a, b rune) bool {
	inWord := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') && !wording.Unspaced(r)
	}
	return inWord(a) && inWord(b)
}
