package notes

import (
	"context"
	"fmt"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/report"
)

// maxPairWarnings keeps notes that follow one pattern from burying the verdicts.
const maxPairWarnings = 20

// Check judges every note. A file that cannot be read is an item that does not
// pass; unchecked and superseded notes are listed apart.
func (b *Book) Check(ctx context.Context) *report.Report {
	r := &report.Report{Items: b.BrokenItems()}
	for _, j := range b.JudgeAll(ctx) {
		entry := report.Entry{ID: j.Name, Text: j.Summary, By: j.Successor, Note: j.Item.Note}
		switch j.State {
		case Dropped:
		case Superseded:
			r.Superseded = append(r.Superseded, entry)
		case Unchecked:
			r.Unchecked = append(r.Unchecked, entry)
		default:
			r.Items = append(r.Items, j.Item)
		}
	}
	pairs := b.Pairs()
	for _, pair := range list.First(pairs, maxPairWarnings) {
		r.Warnings = append(r.Warnings, pair.warning())
	}
	if len(pairs) > maxPairWarnings {
		r.Warnings = append(r.Warnings, report.Warning{
			Kind:   report.WarnMayDisagree,
			Detail: fmt.Sprintf("%d more pairs of notes are alike; `claimpin note review` lists them", len(pairs)-maxPairWarnings),
		})
	}
	r.Finish()
	return r
}

// BrokenItems returns one item for each file that was skipped.
func (b *Book) BrokenItems() []report.Item {
	var items []report.Item
	for _, broken := range b.broken {
		file := b.path(broken.File)
		item := report.Item{
			Type: report.TypeNote, ID: nameOf(broken.File), Note: &report.Note{State: string(Unknown), File: file},
			Reasons: []report.Reason{{
				Verdict: report.Unknown, Kind: report.KindRecord, Subject: file,
				Detail: "was skipped: " + oneLine(broken.Problem), Advice: "repair or delete the file",
			}},
		}
		item.Settle(report.Unknown)
		items = append(items, item)
	}
	return items
}

// Pair is two live notes on one subject, neither of which mentions the other.
type Pair struct {
	A, B *Note
	// Duplicate is set where they say the same. Otherwise they may disagree.
	Duplicate bool
}

// Pairs finds the notes whose summaries are alike. It goes by words alone, so
// these are candidates for a reader to decide. Headings are not compared.
func (b *Book) Pairs() []Pair {
	var live []*Note
	var sentences []wording.Sentence
	for _, n := range b.notes {
		if b.live(n) && !n.Heading {
			live, sentences = append(live, n), append(sentences, wording.NewSentence(n.Summary))
		}
	}
	var pairs []Pair
	for _, pair := range wording.Pairs(sentences) {
		x, y := live[pair.A], live[pair.B]
		if !b.refersTo(x, y) && !b.refersTo(y, x) {
			pairs = append(pairs, Pair{x, y, pair.Relation == wording.Duplicate})
		}
	}
	return pairs
}

func (p Pair) warning() report.Warning {
	if p.Duplicate {
		return report.Warning{Kind: report.WarnDuplicate, Detail: fmt.Sprintf("%s and %s say the same: %q", p.A.Name, p.B.Name, p.A.Summary)}
	}
	return report.Warning{
		Kind:   report.WarnMayDisagree,
		Detail: fmt.Sprintf("%s and %s are candidates for a contradiction: %q, but %q", p.A.Name, p.B.Name, p.A.Summary, p.B.Summary),
	}
}
