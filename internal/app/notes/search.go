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
	// Since keeps the notes to which something happened from then on, and sets their Events.
	Since time.Time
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
	scores := b.words().Search(q.Text)
	for at, n := range b.notes {
		if key(n.Name) == key(q.Text) {
			scores[at] += 1000
		}
	}
	score := b.passToSuccessors(scores)
	var live, retired []*Note
	for _, n := range b.notes {
		switch {
		case score[n] == 0 && strings.TrimSpace(q.Text) != "", q.Kind != "" && n.Kind != q.Kind:
		case b.live(n):
			live = append(live, n)
		default:
			retired = append(retired, n)
		}
	}
	sortByScore(live, score)
	sortByScore(retired, score)
	var recent *period
	if !q.Since.IsZero() {
		recent = newPeriod(ctx, b, q.Since)
	}
	var found []Judged
	for _, n := range append(live, retired...) {
		if len(found) == q.Limit && q.Limit > 0 {
			break
		}
		j := b.Judge(ctx, n)
		if q.Stale && !j.Stale() || q.Contested && !j.Contested {
			continue
		}
		if recent != nil {
			j.Events = recent.events(n, j)
		}
		if recent == nil || len(j.Events) > 0 {
			found = append(found, j)
		}
	}
	return found
}

// words returns the index of the notes' words, which numbers them as b.notes does.
func (b *Book) words() *wording.Index {
	if b.wordIndex == nil {
		documents := make([]wording.Document, len(b.notes))
		for at, n := range b.notes {
			body := n.Body + " " + strings.Join(n.Sources(), " ")
			for _, quote := range n.Quotes {
				body += " " + quote.Text
			}
			documents[at] = wording.Document{Name: n.Name, Title: n.Summary, Body: body}
		}
		b.wordIndex = wording.NewIndex(documents)
	}
	return b.wordIndex
}

// passToSuccessors maps notes to their scores, and gives the last note of a
// chain the best score in it: words that match an old note lead to its correction.
func (b *Book) passToSuccessors(scores []float64) map[*Note]float64 {
	score := map[*Note]float64{}
	for at, n := range b.notes {
		if scores[at] == 0 {
			continue
		}
		score[n] = max(score[n], scores[at])
		if last, ok := b.successor(n); ok {
			score[last] = max(score[last], scores[at])
		}
	}
	return score
}

// sortByScore puts the best first, and among equals the newest.
func sortByScore(notes []*Note, score map[*Note]float64) {
	slices.SortStableFunc(notes, func(x, y *Note) int { return cmp.Or(cmp.Compare(score[y], score[x]), y.At().Compare(x.At())) })
}

// Work describes what someone is doing.
type Work struct {
	// Paths are the files at hand, relative to the root.
	Paths []string
	// Text is a prompt, a next action, the task's claims.
	Text string
}

// nearBest is the share of the best note's relevance that another must have.
const nearBest = 0.8

// Relevant returns at most limit live notes that bear on the work: first those
// that share enough words with its text, then those that pin one of its paths.
func (b *Book) Relevant(ctx context.Context, work Work, limit int) []Judged {
	atHand := map[string]bool{}
	for _, file := range work.Paths {
		for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
			atHand[file[:end]] = true
		}
	}
	score, best := b.passToSuccessors(b.words().Relevance(work.Text)), 0.0
	for n, relevance := range score {
		if relevance > best && b.live(n) {
			best = relevance
		}
	}
	var relevant []*Note
	for _, n := range b.notes {
		pinsPath := len(atHand) > 0 && slices.ContainsFunc(n.Sources(), func(source string) bool { return atHand[source] })
		if (pinsPath || score[n] >= max(1, nearBest*best)) && b.live(n) {
			relevant = append(relevant, n)
		}
	}
	sortByScore(relevant, score)
	var found []Judged
	for _, n := range relevant[:min(limit, len(relevant))] {
		found = append(found, b.Judge(ctx, n))
	}
	return found
}
