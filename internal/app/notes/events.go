package notes

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// EventKind says what happened to a note.
type EventKind string

// The kinds of event.
const (
	EventAdded      EventKind = "added"
	EventRewritten  EventKind = "rewritten"
	EventUpdated    EventKind = "updated" // confirmed, or given another pin
	EventSuperseded EventKind = "superseded"
	EventDropped    EventKind = "dropped"
	EventContested  EventKind = "contested"
	EventWentStale  EventKind = "went stale"
)

// Event is something that happened to a note.
type Event struct {
	Kind EventKind `json:"kind"`
	At   time.Time `json:"at"`
	// By is who did it, where that is known.
	By string `json:"by,omitempty"`
}

// sentence says what happened, as in "rewritten 2 days ago by codex".
func (e Event) sentence(now time.Time) string {
	text := string(e.Kind) + " " + when.Ago(e.At, now)
	if e.By != "" {
		text += " by " + e.By
	}
	return text
}

// period finds what happened to notes since a time. A note's front matter has
// what claimpin did to it. Edits by hand, and changes to sources, come from git.
type period struct {
	repo
	book  *Book
	since time.Time
	// base was HEAD when the period began, and is empty if there was none.
	base string
	// editedNotes are the note files that differ from base.
	editedNotes []string
	lastChanges memo.Map[string, fileChange]
}

func newPeriod(r repo, b *Book, since time.Time) *period {
	p := &period{repo: r, book: b, since: since}
	p.base = r.line("rev-list", "-1", "--first-parent", "--before="+since.UTC().Format(time.RFC3339), "HEAD")
	if p.base != "" {
		p.editedNotes = r.fields("diff-index", "--name-only", "--diff-filter=M", "-z", p.base, "--", ":(literal)"+b.path("."))
	}
	return p
}

// events lists what happened to a note in the period, oldest first.
func (p *period) events(n *Note, j Judged) []Event {
	added := Event{EventAdded, n.Created, n.Author}
	if n.Created.IsZero() && n.Updated.IsZero() {
		added.At = n.At()
	}
	events := []Event{added, {EventRewritten, n.Rewritten, n.RewrittenBy}, p.rewriteByHand(n)}
	if !n.Updated.Equal(n.Rewritten) {
		events = append(events, Event{Kind: EventUpdated, At: n.Updated})
	}
	if j.Retired() {
		events = append(events, p.retirement(n))
	}
	for _, other := range p.book.contradictions(n) {
		events = append(events, Event{Kind: EventContested, At: later(n.At(), other.At())})
	}
	if j.stale() {
		events = append(events, Event{Kind: EventWentStale, At: p.staleSince(j)})
	}
	events = slices.DeleteFunc(events, func(e Event) bool { return e.At.Before(p.since) })
	slices.SortStableFunc(events, func(x, y Event) int { return x.At.Compare(y.At) })
	return events
}

// retirement says when a note was dropped or superseded.
func (p *period) retirement(n *Note) Event {
	if n.Dropped {
		return Event{Kind: EventDropped, At: cmp.Or(n.DroppedAt, n.Modified)}
	}
	event := Event{Kind: EventSuperseded, At: n.SupersededAt}
	if next := p.book.find(p.book.successorName(n)); next != nil {
		event.At = cmp.Or(event.At, next.Created, next.At())
	}
	return event
}

// atBase returns the note as it was when the period began, or nil.
func (p *period) atBase(n *Note) *Note {
	data, found := p.blob(p.base, p.book.path(n.FileName))
	if !found {
		return nil
	}
	old, _ := parse(n.FileName, data)
	return old
}

// rewriteByHand finds a change of the text that left no mark in the front matter.
func (p *period) rewriteByHand(n *Note) Event {
	file := p.book.path(n.FileName)
	if !slices.Contains(p.editedNotes, file) {
		return Event{}
	}
	old := p.atBase(n)
	if old == nil || old.TextDigest == n.TextDigest || !old.Rewritten.Equal(n.Rewritten) {
		return Event{}
	}
	change := p.lastChange(file)
	return Event{EventRewritten, change.at, change.by}
}

// staleSince returns the earliest time at which one of the note's pins is known
// to have been broken. That is zero if it was so before the period.
func (p *period) staleSince(j Judged) time.Time {
	var times []time.Time
	for _, reason := range j.Item.Reasons {
		switch {
		case reason.Verdict == report.Unknown:
		case reason.Kind == report.KindAge:
			times = append(times, j.Expires)
		case reason.Kind == report.KindRecord:
			times = append(times, p.linkBrokenAt(strings.Trim(reason.Subject, "[]")))
		case p.brokenAtBase(j.Note, reason.Subject):
			return time.Time{}
		default:
			times = append(times, p.lastChange(spec.Ref(reason.Subject).Path()).at)
		}
	}
	return slices.MinFunc(times, time.Time.Compare)
}

// linkBrokenAt says when the named note was retired, or its file deleted.
func (p *period) linkBrokenAt(name string) time.Time {
	if linked := p.book.find(name); linked != nil {
		return p.retirement(linked).At
	}
	return p.lastChange(p.book.path(name + ".md")).at
}

// brokenAtBase reports whether the note had its present pins when the period
// began, and one on this file did not hold even then.
func (p *period) brokenAtBase(n *Note, file string) bool {
	old := p.atBase(n)
	data, found := p.blob(p.base, file)
	if old == nil || !found || !old.Updated.Equal(n.Updated) {
		return false
	}
	text, _ := textfile.Decode(data)
	return slices.ContainsFunc(old.Files, func(f pin.File) bool { return f.Path == file && string(f.Digest) != digest.Hex(data) }) ||
		slices.ContainsFunc(old.Quotes, func(q Quote) bool {
			return q.Source == file && !containsWhole(markdown.EvenSpace(text), markdown.EvenSpace(q.Text))
		})
}

// fileChange is when a path was last edited or deleted, and by whom if git knows.
type fileChange struct {
	at time.Time
	by string
}

func (p *period) lastChange(path string) fileChange {
	change, _ := p.lastChanges.Get(path, p.findLastChange)
	return change
}

func (p *period) findLastChange(path string) (fileChange, error) {
	last := p.line("log", "-1", "--first-parent", "--no-show-signature", "--format=%ct %an", "--", ":(literal)"+path)
	seconds, author, _ := strings.Cut(last, " ")
	committed, err := strconv.ParseInt(seconds, 10, 64)
	uncommitted := p.fields("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", ":(literal)"+path)
	if err == nil && len(uncommitted) == 0 {
		return fileChange{time.Unix(committed, 0).UTC(), oneLine(author)}, nil
	}
	at := p.modified(path)
	for _, entry := range uncommitted {
		at = later(at, p.modified(entry[len("XY "):]))
	}
	return fileChange{at: at}, nil
}

// modified is a file's own time, or that of its folder if it was deleted.
func (p *period) modified(path string) time.Time {
	for file := filepath.Join(p.root, filepath.FromSlash(path)); file != filepath.Dir(file); file = filepath.Dir(file) {
		if info, err := os.Lstat(file); err == nil {
			return info.ModTime().UTC().Truncate(time.Second)
		}
	}
	return time.Time{}
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
