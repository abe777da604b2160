package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/list"
)

// Query selects notes. Its filters all have to hold.
type Query struct {
	// Text ranks the notes. Without it, the newest come first.
	Text string
	// Stale keeps the notes whose sources changed or are gone, or that expired.
	Stale     bool
	Contested bool
	Kind      string
	// Since keeps the notes to which something happened from then on, and sets their Events.
	Since time.Time
	// Limit is the most notes to return; zero means all.
	Limit int
}

// Found is the outcome of Search.
type Found struct {
	Notes []Judged
	// More says that further notes match, beyond the query's limit.
	More bool
}

// Search returns the notes that match, best first. Superseded and dropped
// notes are found too, marked, after the live ones. It reads the sources of
// only as many notes as it needs.
func (b *Book) Search(ctx context.Context, q Query) (found Found, err error) {
	kind, err := b.searchedKind(q.Kind)
	if err != nil {
		return found, err
	}
	var recent *period
	if !q.Since.IsZero() {
		recent = newPeriod(b.repo(ctx), b, q.Since)
	}
	for _, n := range b.rank(q.Text) {
		if kind != "" && n.Kind != kind {
			continue
		}
		j := b.judge(ctx, n)
		if q.Stale && !j.stale() || q.Contested && !j.Contested {
			continue
		}
		if recent != nil {
			j.Events = recent.events(n, j)
			if len(j.Events) == 0 {
				continue
			}
		}
		if q.Limit > 0 && len(found.Notes) == q.Limit {
			found.More = true
			break
		}
		found.Notes = append(found.Notes, j)
	}
	return found, nil
}

// searchedKind accepts no kind, one of Kinds, or one that a note of this book has.
func (b *Book) searchedKind(typed string) (Kind, error) {
	kind := Kind(strings.ToLower(typed))
	if kind == "" || slices.ContainsFunc(b.notes, func(n *Note) bool { return n.Kind == kind }) {
		return kind, nil
	}
	return parseKind(typed)
}

// rank returns the notes that have any word of the text, or all if there is no text.
func (b *Book) rank(text string) []*Note {
	const exactNameScore = 1000
	scores := b.words().Search(text)
	for at, n := range b.notes {
		if key(n.Name) == key(text) {
			scores[at] += exactNameScore
		}
	}
	score := b.passToSuccessors(scores)
	matches := list.Filter(b.notes, func(n *Note) bool { return score[n] > 0 || strings.TrimSpace(text) == "" })
	sortByScore(matches, score)
	retired := list.Filter(matches, func(n *Note) bool { return !b.live(n) })
	return append(list.Filter(matches, b.live), retired...)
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
		last, _ := b.lastOfChain(n)
		score[n], score[last] = max(score[n], scores[at]), max(score[last], scores[at])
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
	for _, n := range list.First(relevant, limit) {
		found = append(found, b.judge(ctx, n))
	}
	return found
}
