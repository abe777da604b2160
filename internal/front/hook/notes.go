package hook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

const (
	// maxOffers is how many notes one prompt brings.
	maxOffers = 3
	// maxNoteReasons is how many of a note's doubts are spelled out.
	maxNoteReasons = 2
)

// noteMemory is what a conversation has been told about notes.
type noteMemory struct {
	// Given holds how each note stood when the model last heard of it. It
	// outlasts a compaction, whose summary may repeat the note.
	Given map[string]givenNote `json:"given_notes,omitempty"`
	// Offered names the notes that prompts have brought since the context was last emptied.
	Offered []string `json:"offered_notes,omitempty"`
	// Waiting names the notes that bear on the last prompt, until the host takes context.
	Waiting []string `json:"waiting_notes,omitempty"`
}

type givenNote struct {
	State     string    `json:"state"`
	Doubtful  bool      `json:"doubtful,omitempty"`
	Text      string    `json:"text"` // the note's TextDigest
	Rewritten time.Time `json:"rewritten,omitzero"`
}

// noteTeller words what a conversation should hear about the project's notes.
type noteTeller struct {
	*noteMemory
	ctx context.Context
	// book is nil if the notes cannot be read, which `note check` reports.
	book *notes.Book
}

func (h handler) noteTeller(ctx context.Context, judged judgedTask) noteTeller {
	return noteTeller{&h.noteMemory, ctx, judged.Notes()}
}

// choose picks the notes that bear on a prompt, or on the files edited around the last checkpoint.
func (t noteTeller) choose(asked string, last *report.Checkpoint) {
	t.Waiting = nil
	if t.book == nil {
		return
	}
	work := notes.Work{Text: asked}
	if last != nil {
		work.Paths = slices.Concat(last.Dirty, last.Drift.Files)
	}
	for _, n := range t.book.Relevant(t.ctx, work, maxOffers) {
		t.Waiting = append(t.Waiting, n.Name)
	}
}

// news gives corrections of what the model was told, then the chosen notes
// that it has not had. A correction that does not fit comes at the next prompt.
func (t noteTeller) news(limit int) string {
	if t.book == nil {
		return ""
	}
	text := t.corrections(limit)
	return text + t.offers(limit-len(text))
}

// correction is what became of a note since it was given.
type correction struct {
	name, text string
	// instead is the note that the text gives in its place: itself, its successor, or none.
	instead *notes.Judged
}

func (t noteTeller) corrections(limit int) string {
	var due []correction
	for _, name := range slices.Sorted(maps.Keys(t.Given)) {
		if c := t.correctionOf(name); c.text != "" {
			due = append(due, c)
		}
	}
	text, shown := listNotes("claimpin: notes that you were given have changed.", due,
		func(c correction) string { return "- " + c.text }, "%d more follow.\n", limit)
	for _, c := range shown {
		t.forget(c.name)
		if c.instead != nil {
			t.offer(*c.instead)
		}
	}
	return text
}

// correctionOf has no text if the note is as the model believes.
func (t noteTeller) correctionOf(name string) correction {
	was, subject := t.Given[name], "note "+word(name)
	n, err := t.book.JudgeNamed(t.ctx, name)
	switch {
	case err != nil && t.book.Has(name):
		return correction{name, subject + " can no longer be read, so it may not hold.\n", nil}
	case err != nil:
		return correction{name, subject + " is withdrawn: its file is gone.\n", nil}
	case n.Retired():
		last := t.book.Latest(t.ctx, n)
		if !last.Retired() {
			return correction{name, subject + " no longer holds. It is superseded by " + describeNote(last), &last}
		}
		text := fmt.Sprintf("%s %s no longer holds. It was dropped", subject, quoted(n.Summary))
		if last.Why != "" {
			text += ": " + quoted(last.Why)
		}
		return correction{name, text + "\n", nil}
	case n.TextDigest != was.Text:
		what := "rewritten"
		if n.RewrittenBy != "" && !n.Rewritten.Equal(was.Rewritten) { // an edit by hand leaves the old name
			what += " by " + quoted(n.RewrittenBy)
		}
		return correction{name, what + ": " + describeNote(n), &n}
	case n.Label() != was.State && n.Doubtful():
		return correction{name, "now in doubt: " + describeNote(n), &n}
	case was.Doubtful && !n.Doubtful():
		return correction{name, "no longer in doubt: " + describeNote(n), &n}
	default:
		return correction{}
	}
}

func (t noteTeller) offers(limit int) string {
	var chosen []notes.Judged
	for _, name := range t.Waiting {
		n, err := t.book.JudgeNamed(t.ctx, name)
		if err == nil && !n.Retired() && !slices.Contains(t.Offered, name) {
			chosen = append(chosen, n)
		}
	}
	t.Waiting = nil
	text, shown := listNotes("claimpin: notes that may bear on this (`claimpin note show NAME`).", chosen,
		func(n notes.Judged) string { return "- " + describeNote(n) }, "%d more.\n", limit)
	for _, n := range shown {
		t.offer(n)
	}
	return text
}

// indexRoom is how much of limit the recovery prompt must leave to the index.
func (t noteTeller) indexRoom(limit int) int {
	if t.book == nil || t.book.Empty() {
		return 0
	}
	return limit / 4
}

// index lists the live notes, doubtful ones first, with a line for each.
func (t noteTeller) index(limit int) string {
	if t.book == nil {
		return ""
	}
	const head = "claimpin: the index of this project's notes (`claimpin note show NAME`). " +
		"One that is changed, missing, expired or contested is a lead, not a fact."
	entry := func(n notes.Judged) string {
		return fmt.Sprintf("- %s (%s): %s\n", word(n.Name), n.Label(), quoted(n.Summary))
	}
	text, shown := listNotes(head, t.book.Overview(t.ctx), entry, "%d more: `claimpin note search WORDS` finds them.\n", limit)
	for _, n := range shown {
		t.give(n)
	}
	return text
}

// rememberRecovery remembers the notes that a recovery prompt has shown.
func (t noteTeller) rememberRecovery(text string, offered []prompt.Note) {
	for _, note := range offered {
		if t.book == nil || !strings.Contains(text, note.Name) {
			continue
		}
		if n, err := t.book.JudgeNamed(t.ctx, note.Name); err == nil {
			t.offer(n)
		}
	}
}

func (m *noteMemory) give(n notes.Judged) {
	if m.Given == nil {
		m.Given = map[string]givenNote{}
	}
	m.Given[n.Name] = givenNote{n.Label(), n.Doubtful(), n.TextDigest, n.Rewritten}
}

func (m *noteMemory) offer(n notes.Judged) {
	m.give(n)
	m.Offered = list.Distinct(append(m.Offered, n.Name))
}

func (m *noteMemory) forget(name string) {
	delete(m.Given, name)
	m.Offered = slices.DeleteFunc(m.Offered, func(offered string) bool { return offered == name })
}

func describeNote(n notes.Judged) string {
	text := fmt.Sprintf("note %s (%s, %s): %s", word(n.Name), word(cmp.Or(string(n.Kind), "note")), n.Label(), quoted(n.Summary))
	for _, reason := range list.First(n.Item.Reasons, maxNoteReasons) {
		if reason.Subject != "" {
			reason.Subject = word(reason.Subject)
		}
		text += "\n  " + line(reason.String())
	}
	return text + "\n"
}

// listNotes is fit for a list that is left out where it is empty, or where not even its head fits.
func listNotes[T any](head string, all []T, entry func(T) string, more string, limit int) (text string, shown []T) {
	entries := make([]string, len(all))
	for at := range all {
		entries[at] = entry(all[at])
	}
	text, count := fit(head, entries, more, limit)
	if len(all) == 0 || len(text) > limit {
		return "", nil
	}
	return text, all[:count]
}
