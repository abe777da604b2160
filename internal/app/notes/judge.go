package notes

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/report"
)

// State is one word for how a note stands. It is finer than its verdict.
type State string

// The states of a note.
const (
	Unchanged  State = "unchanged"  // every pin matches
	Unchecked  State = "unchecked"  // there is nothing to compare
	Changed    State = "changed"    // a source differs
	Missing    State = "missing"    // a source or a linked note is gone
	Expired    State = "expired"    // its time is up
	Contested  State = "contested"  // a live note contradicts it
	Unknown    State = "unknown"    // a source could not be read, or is not pinned yet
	Superseded State = "superseded" // another note replaced it
	Dropped    State = "dropped"    // it was retired
)

// Judged is a note with how it stands now.
type Judged struct {
	// Note has the new path of any source that moved.
	*Note
	State State
	// Contested is set whatever the state, while a live note contradicts this one.
	Contested bool
	// Successor names the note that superseded this one.
	Successor string
	// Item has the reasons and the provenance. It has no verdict for a note
	// that is unchecked or retired.
	Item report.Item
	// Events is set by a search for what happened since some time.
	Events []Event

	// harmlessMoves are the moves that are only warned of. Confirm records them too.
	harmlessMoves []report.Reason
}

// stale reports whether a source changed or is gone, or the note expired.
func (j Judged) stale() bool { return j.State == Changed || j.State == Missing || j.State == Expired }

// Doubtful reports whether the note needs a look before it is believed. A
// remote pin that nobody looked up is no cause for that.
func (j Judged) Doubtful() bool {
	return slices.ContainsFunc(j.Item.Reasons, func(r report.Reason) bool { return !r.Offline })
}

// Retired reports whether the note is kept only as history.
func (j Judged) Retired() bool { return j.State == Superseded || j.State == Dropped }

// Label is the state, with a contest that a worse state would hide.
func (j Judged) Label() string {
	if j.Contested && j.State != Contested {
		return string(j.State + ", " + Contested)
	}
	return string(j.State)
}

// JudgeAll judges every note, in the order of their names.
func (b *Book) JudgeAll(ctx context.Context) []Judged {
	all := make([]Judged, len(b.notes))
	for at, n := range b.notes {
		all[at] = b.judge(ctx, n)
	}
	return all
}

// JudgeNamed judges the note of that name.
func (b *Book) JudgeNamed(ctx context.Context, name string) (Judged, error) {
	n, err := b.get(name)
	if err != nil {
		return Judged{}, err
	}
	return b.judge(ctx, n), nil
}

func (b *Book) judge(ctx context.Context, n *Note) Judged {
	j := Judged{Note: n, Item: report.Item{Type: report.TypeNote, ID: n.Name, Text: n.Summary}}
	switch {
	case n.Dropped:
		j.State = Dropped
	case !b.live(n):
		j.State, j.Successor = Superseded, b.successorName(n)
	default:
		b.judgeLive(b.now(ctx), &j)
	}
	j.Item.Note = &report.Note{Kind: string(n.Kind), State: j.Label(), Author: n.Author, RewrittenBy: n.RewrittenBy, At: n.At(), File: b.path(n.FileName)}
	return j
}

// judgeLive compares a note's pins with the present.
func (b *Book) judgeLive(p *present, j *Judged) {
	n, item := j.Note, &j.Item
	followed, moves := followMoves(p, n)
	j.Note = followed
	item.Reasons = slices.Concat(b.judgePins(p, followed), b.judgeLinks(n))
	for _, m := range moves {
		b.judgeMove(j, m)
	}
	if n.expired() {
		item.Reasons = append(item.Reasons, report.Reason{
			Verdict: report.Changed, Kind: report.KindAge, Detail: "expired on " + n.Expires.Format(time.DateOnly),
			Advice: rereadAdvice, Fix: n.fixes().Confirm,
		})
	}
	for _, other := range b.contradictions(n) {
		j.Contested = true
		item.Reasons = append(item.Reasons, contestReason(n, other))
	}
	filesFound := 0
	if b.foreign {
		filesFound = b.judgeForeign(p, j)
	}
	if !n.hasPins() && filesFound == 0 && len(item.Reasons) == 0 {
		j.State = Unchecked
		return
	}
	item.Settle(report.Unchanged)
	j.State = stateOf(item, j.Contested)
}

func stateOf(item *report.Item, contested bool) State {
	switch {
	case item.Verdict == report.Unchanged:
		return Unchanged
	case item.Verdict == report.Missing:
		return Missing
	case item.Reasons[0].Kind == report.KindAge:
		return Expired
	case item.Verdict == report.Changed:
		return Changed
	case contested:
		return Contested
	default:
		return Unknown
	}
}

func (n *Note) fixes() pin.Fixes {
	return pin.Fixes{Confirm: report.Claimpin("note", "confirm", n.Name), Drop: report.Claimpin("note", "drop", n.Name)}
}

// rereadAdvice goes before the fix `note confirm`.
const rereadAdvice = "read the note again; if it still holds"

// correctAdvice goes before the fix `note drop`. It names what to correct instead.
func (b *Book) correctAdvice(n *Note, what string) string {
	return "correct the " + what + " in " + b.path(n.FileName) + "; only if the lesson no longer holds"
}

func (b *Book) judgePins(p *present, n *Note) []report.Reason {
	var reasons []report.Reason
	fixes := n.fixes()
	add := func(found []report.Reason, pinned bool) {
		for _, r := range found {
			switch {
			case !pinned && r.Verdict == report.Changed:
				r.Verdict, r.Detail, r.Advice = report.Unknown, "is listed, but not pinned yet", ""
			case r.Verdict == report.Changed:
				r.Advice = rereadAdvice
			case slices.Equal(r.Fix, fixes.Drop):
				r.Advice = b.correctAdvice(n, "pin")
			}
			reasons = append(reasons, r)
		}
	}
	for _, file := range n.Files {
		add(file.Judge(p, report.KindFile, fixes), file.Digest != "")
	}
	for _, requirement := range n.Requirements {
		add(requirement.Judge(p, fixes), requirement.Text != "")
	}
	for _, quote := range n.Quotes {
		reasons = append(reasons, b.judgeQuote(p, n, quote)...)
	}
	return reasons
}

// judgeMove tells of a source that moved. That is no doubt by itself, unless
// the summary gives the old path.
func (b *Book) judgeMove(j *Judged, m move) {
	reason := report.Reason{
		Verdict: report.Changed, Kind: report.KindFile, Subject: m.from, Detail: "moved to " + m.to,
		Advice: "put the new path in the summary", Fix: j.fixes().Confirm,
	}
	if containsWhole(j.Summary, m.from) && !strings.HasSuffix(m.to, "/"+m.from) {
		j.Item.Reasons = append(j.Item.Reasons, reason)
		return
	}
	detail := m.from + " moved to " + m.to + ", and was compared there"
	if !b.foreign {
		detail += fmt.Sprintf("; `%s` records the new path", reason.Fix)
	}
	j.harmlessMoves = append(j.harmlessMoves, reason)
	j.Item.Warnings = append(j.Item.Warnings, report.Warning{Kind: report.WarnMoved, Detail: detail})
}

func (b *Book) judgeLinks(n *Note) []report.Reason {
	var reasons []report.Reason
	broken := func(name, why string) {
		reasons = append(reasons, report.Reason{
			Verdict: report.Missing, Kind: report.KindRecord, Subject: "[[" + name + "]]", Detail: "is a broken link: " + why,
			Advice: b.correctAdvice(n, "link"), Fix: n.fixes().Drop,
		})
	}
	if _, ends := b.lastOfChain(n); !ends {
		broken(b.successorName(n), "it is said to supersede this note, but no note ends that chain")
	}
	for _, name := range n.Links {
		target := b.find(name)
		next := b.newTarget(n, target)
		switch {
		case target == nil && b.brokenAs(name) != nil:
			broken(name, "that note cannot be read")
		case target == nil:
			broken(name, "there is no such note")
		case b.corrects(n, target):
		case target.Dropped || next != nil && next.Dropped:
			broken(name, "that note was dropped")
		case next != nil:
			reasons = append(reasons, report.Reason{
				Verdict: report.Changed, Kind: report.KindRecord, Subject: "[[" + name + "]]",
				Detail: "was superseded by [[" + next.Name + "]]", Advice: rereadAdvice, Fix: n.fixes().Confirm,
			})
		}
	}
	return reasons
}

func contestReason(n, other *Note) report.Reason {
	settle := report.Claimpin("note", "add", n.Name, "--update", "--supersedes", other.Name)
	if !n.maySupersede(other) {
		settle = append(settle, "--kind", string(Correction))
	}
	return report.Reason{
		Verdict: report.Unknown, Kind: report.KindEvidence, Subject: "[[" + other.Name + "]]",
		Detail: fmt.Sprintf("says %q, so both are contested", other.Summary),
		Advice: "find out which is true; if it is this one", Fix: settle,
	}
}
