package notes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/state/pinsource"
	"github.com/claimpin/claimpin/report"
)

// Source returns the present text of a file of the work tree.
func (b *Book) Source(path string) (string, error) { return readSource(b.tree.Root, path) }

func readSource(dir, path string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	data, _, err := readLimited(root, path, MaxSourceBytes)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", fs.ErrNotExist
	} else if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// present is what a book's sources are like now.
type present struct {
	*pinsource.Source
	mentions *mention.Tree
	root     string
	// quoted holds the sources read so far, up to MaxSourceBytes in all.
	quoted      map[string]string
	quotedBytes int
}

func (b *Book) now(ctx context.Context) *present {
	if b.present == nil {
		b.present = &present{Source: pinsource.New(ctx, b.tree), mentions: mention.NewTree(ctx, b.tree.Root), root: b.tree.Root}
	}
	b.present.Offline = b.Offline
	return b.present
}

// source returns a file's text with its white space evened out.
func (p *present) source(path string) (string, error) {
	if text, ok := p.quoted[path]; ok {
		return text, nil
	}
	text, err := readSource(p.root, path)
	if err != nil {
		return "", err
	}
	if p.quotedBytes += len(text); p.quoted == nil || p.quotedBytes > MaxSourceBytes {
		p.quoted, p.quotedBytes = map[string]string{}, len(text)
	}
	p.quoted[path] = evenSpace(text)
	return p.quoted[path], nil
}

func evenSpace(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// judge returns no reason exactly when the source still has the quote,
// wherever in the file and however it is indented or wrapped.
func (q Quote) judge(p *present, noteFile string, remedy pin.Fixes) []report.Reason {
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
	reason.Advice, reason.Fix = "correct the quote in "+noteFile+"; only if the lesson no longer holds", remedy.Drop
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
