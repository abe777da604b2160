package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
)

// Query selects notes. Its filters all have to hold.
type Query struct {
	// Text ranks the notes. Without it, the newest come first.
	Text string
	// Stale keeps the notes whose sources changed or are gone, or that expired.
	Stale     bool
	Contested bool
	Kind      Kind
	Since     time.Time
	// Limit is the most notes to return; zero means all.
	Limit int
}

// ParseKind reads a kind to search for: none, one of Kinds, or one that a note
// of this book has.
func (b *Book) ParseKind(s string) (Kind, error) {
	if kind := Kind(strings.ToLower(s)); s == "" || slices.ContainsFunc(b.notes, func(n *Note) bool { return n.Kind == kind }) {
		return kind, nil
	}
	return parseKind(s)
}

// Search returns the notes that match, best first. Superseded and dropped
// notes are found too, marked, after the live ones. It reads the sources of
// only as many notes as it needs.
func (b *Book) Search(ctx context.Context, q Query) []Judged {
	matches := b.rank(q.Text)
	var order []int
	live := make([]bool, len(b.notes))
	for at, n := range b.notes {
		if key(n.Name) == key(q.Text) {
			matches[at].Score += 1000
		}
		if (matches[at].Score > 0 || strings.TrimSpace(q.Text) == "") && (q.Kind == "" || n.Kind == q.Kind) && !n.At().Before(q.Since) {
			order, live[at] = append(order, at), b.live(n)
		}
	}
	slices.SortStableFunc(order, func(x, y int) int {
		if live[x] != live[y] {
			if live[x] {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(matches[y].Score, matches[x].Score), b.notes[y].At().Compare(b.notes[x].At()))
	})
	var found []Judged
	for _, at := range order {
		if len(found) == q.Limit && q.Limit > 0 {
			break
		}
		if j := b.Judge(ctx, b.notes[at]); (!q.Stale || j.Stale()) && (!q.Contested || j.Contested) {
			found = append(found, j)
		}
	}
	return found
}

func (b *Book) rank(text string) []wording.Match {
	documents := make([]wording.Document, len(b.notes))
	for at, n := range b.notes {
		body := n.Body + " " + strings.Join(n.Sources(), " ")
		for _, quote := range n.Quotes {
			body += " " + quote.Text
		}
		documents[at] = wording.Document{Title: n.Name + " " + n.Summary, Body: body}
	}
	return wording.Rank(text, documents)
}

// Work describes what someone is doing.
type Work struct {
	// Paths are the files at hand, relative to the root.
	Paths []string
	// Text is a prompt, a next action, the task's claims.
	Text string
}

// Relevant returns at most limit live notes that bear on the work: those that
// pin one of its paths, or whose name and summary share two words with its
// text, or one word where the text has few.
func (b *Book) Relevant(ctx context.Context, work Work, limit int) []Judged {
	if len(b.notes) == 0 {
		return nil
	}
	atHand := map[string]bool{}
	for _, file := range work.Paths {
		for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
			atHand[file[:end]] = true
		}
	}
	terms := len(wording.Terms(work.Text))
	matches := b.rank(work.Text)
	var order []int
	for at, n := range b.notes {
		m := &matches[at]
		switch {
		case !b.live(n):
			continue
		case slices.ContainsFunc(n.Sources(), func(source string) bool { return atHand[source] }):
			m.Score += 5
		case terms == 0, m.InTitle == 0, m.InTitle == 1 && m.Terms < 3 && terms > 4:
			continue
		}
		order = append(order, at)
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(matches[y].Score, matches[x].Score) })
	var found []Judged
	for _, at := range order[:max(0, min(limit, len(order)))] {
		found = append(found, b.Judge(ctx, b.notes[at]))
	}
	return found
}
