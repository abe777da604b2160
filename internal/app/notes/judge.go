package notes

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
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

	moved []report.Reason // one for each source that moved
}

// Stale reports whether a source changed or is gone, or the note expired.
func (j Judged) Stale() bool { return j.State == Changed || j.State == Missing || j.State == Expired }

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
		all[at] = b.Judge(ctx, n)
	}
	return all
}

// JudgeNamed is Get followed by Judge.
func (b *Book) JudgeNamed(ctx context.Context, name string) (Judged, error) {
	n, err := b.Get(name)
	if err != nil {
		return Judged{}, err
	}
	return b.Judge(ctx, n), nil
}

// Judge compares one note's pins with the present.
func (b *Book) Judge(ctx context.Context, n *Note) Judged {
	j := Judged{Note: n, Item: report.Item{Type: report.TypeNote, ID: n.Name, Text: n.Summary}}
	switch {
	case n.Dropped:
		j.State = Dropped
	case !b.live(n):
		j.State, j.Successor = Superseded, b.supersededBy(n)
	default:
		b.judgeLive(b.now(ctx), &j)
	}
	j.Item.Note = &report.Note{Kind: string(n.Kind), State: j.Label(), Author: n.Author, RewrittenBy: n.RewrittenBy, At: n.At(), File: b.path(n.FileName)}
	return j
}

func (b *Book) judgeLive(p *present, j *Judged) {
	n, item := j.Note, &j.Item
	fixes := pin.Fixes{Confirm: report.Claimpin("note", "confirm", n.Name), Drop: report.Claimpin("note", "drop", n.Name)}
	pins := len(n.Files) + len(n.Requirements) + len(n.Quotes) + len(n.Links)
	followed, moved := followMoves(p, n)
	item.Reasons = slices.Concat(b.judgePins(p, followed, fixes), b.judgeLinks(n, fixes))
	for _, m := range moved {
		j.Note = followed
		b.judgeMove(j, m, fixes)
	}
	if b.foreign {
		gone, named := b.judgeMentions(p, followed)
		item.Reasons = append(item.Reasons, gone...)
		if pins == 0 && named > len(gone) {
			item.Warnings = append(item.Warnings, report.Warning{
				Kind: report.WarnNotCompared, Detail: "it has no pin, so only the existence of the files that it names was checked",
			})
		}
		pins += named
	}
	if !n.Expires.IsZero() && !time.Now().Before(n.Expires) {
		item.Reasons = append(item.Reasons, report.Reason{
			Verdict: report.Changed, Kind: report.KindAge, Detail: "expired on " + n.Expires.Format(time.DateOnly),
			Advice: rereadAdvice, Fix: fixes.Confirm,
		})
	}
	for _, other := range b.contradictions(n) {
		j.Contested = true
		item.Reasons = append(item.Reasons, report.Reason{
			Verdict: report.Unknown, Kind: report.KindEvidence, Subject: "[[" + other.Name + "]]",
			Detail: fmt.Sprintf("says %q, so both are contested", other.Summary),
			Advice: "find out which is true; if it is this one", Fix: report.Claimpin("note", "add", n.Name, "--update", "--supersedes", other.Name),
		})
	}
	if b.foreign { // no command of ours writes there
		for at := range item.Reasons {
			item.Reasons[at].Advice, item.Reasons[at].Fix = "correct or delete "+b.path(n.FileName), nil
		}
	}
	if pins == 0 && len(item.Reasons) == 0 {
		j.State = Unchecked
		return
	}
	item.Settle(report.Unchanged)
	j.State = stateOf(item, j.Contested)
}

const rereadAdvice = "read the note again; if it still holds"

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

// judgeMove tells of a source that moved. That is no doubt by itself, unless
// the summary gives the old path.
func (b *Book) judgeMove(j *Judged, m move, fixes pin.Fixes) {
	j.moved = append(j.moved, report.Reason{
		Verdict: report.Changed, Kind: report.KindFile, Subject: m.from, Detail: "moved to " + m.to,
		Advice: "put the new path in the summary", Fix: fixes.Confirm,
	})
	if containsWhole(j.Summary, m.from) && !strings.HasSuffix(m.to, "/"+m.from) {
		j.Item.Reasons = append(j.Item.Reasons, j.moved[len(j.moved)-1])
		return
	}
	detail := m.from + " moved to " + m.to + ", and was compared there"
	if !b.foreign {
		detail += fmt.Sprintf("; `%s` records the new path", fixes.Confirm)
	}
	j.Item.Warnings = append(j.Item.Warnings, report.Warning{Kind: report.WarnMoved, Detail: detail})
}

func (b *Book) judgePins(p *present, n *Note, fixes pin.Fixes) []report.Reason {
	var reasons []report.Reason
	add := func(found []report.Reason, pinned bool) {
		for _, r := range found {
			switch {
			case !pinned && r.Verdict == report.Changed:
				r.Verdict, r.Detail, r.Advice = report.Unknown, "is listed, but not pinned yet", ""
			case r.Verdict == report.Changed:
				r.Advice = rereadAdvice
			case slices.Equal(r.Fix, fixes.Drop):
				r.Advice = "correct the pin in " + b.path(n.FileName) + "; only if the lesson no longer holds"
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
		reasons = append(reasons, quote.judge(p, b.path(n.FileName), fixes)...)
	}
	return reasons
}

func (b *Book) judgeLinks(n *Note, fixes pin.Fixes) []report.Reason {
	var reasons []report.Reason
	broken := func(name, why string) {
		reasons = append(reasons, report.Reason{
			Verdict: report.Missing, Kind: report.KindRecord, Subject: "[[" + name + "]]", Detail: "is a broken link: " + why,
			Advice: "correct the link in " + b.path(n.FileName) + "; only if the lesson no longer holds", Fix: fixes.Drop,
		})
	}
	if _, ok := b.successor(n); !ok {
		broken(b.supersededBy(n), "it is said to supersede this note, but no note ends that chain")
	}
	for _, name := range n.Links {
		target := b.Find(name)
		if target == nil {
			if b.brokenAs(name) != nil {
				broken(name, "that note cannot be read")
			} else {
				broken(name, "there is no such note")
			}
			continue
		}
		// A correction may well point at what it corrects.
		switch last, ok := b.successor(target); {
		case last == n || slices.Contains(b.contested[n], target):
		case target.Dropped || ok && last.Dropped:
			broken(name, "that note was dropped")
		case ok && last != target:
			reasons = append(reasons, report.Reason{
				Verdict: report.Changed, Kind: report.KindRecord, Subject: "[[" + name + "]]",
				Detail: "was superseded by [[" + last.Name + "]]", Advice: rereadAdvice, Fix: fixes.Confirm,
			})
		}
	}
	return reasons
}

// judgeMentions reports the files that a note names and that are gone, and
// counts all that it names.
func (b *Book) judgeMentions(p *present, n *Note) (reasons []report.Reason, named int) {
	seen := n.Sources()
	for _, m := range mention.Find(n.Summary + "\n" + n.Body) {
		if beside := filepath.FromSlash(path.Join(path.Dir(n.FileName), m)); filepath.IsLocal(beside) && path.Ext(m) != "" {
			if _, err := os.Lstat(filepath.Join(b.dir, beside)); err == nil {
				continue // another file of the memory folder
			}
		}
		file, presence := p.mentions.Look(m)
		if presence == mention.Elsewhere || slices.Contains(seen, file) {
			continue
		}
		named, seen = named+1, append(seen, file)
		if presence == mention.Gone {
			detail := "is named here, but does not exist"
			if to := p.moves.find(file, func(string) bool { return true }); to != "" {
				detail = "is named here, but moved to " + to
			}
			reasons = append(reasons, report.Reason{Verdict: report.Missing, Kind: report.KindFile, Subject: file, Detail: detail})
		}
	}
	return reasons, named
}

// RequirementText returns the present text of a requirement, in its pinned form.
func (b *Book) RequirementText(ctx context.Context, ref spec.Ref) (string, error) {
	now, err := b.now(ctx).Requirement(ref)
	return now.Text, err
}
