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

// noteEntry is one item of a list, and what to remember if it is shown.
type noteEntry struct {
	text  string
	shown func()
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
	var corrections, offers []noteEntry
	for _, name := range slices.Sorted(maps.Keys(t.Given)) {
		if entry, changed := t.correction(name); changed {
			corrections = append(corrections, entry)
		}
	}
	text := listNotes("claimpin: notes that you were given have changed.", corrections, "%d more follow.", limit)
	for _, name := range t.Waiting {
		n, err := t.book.JudgeNamed(t.ctx, name)
		if err == nil && !n.Retired() && !slices.Contains(t.Offered, name) {
			offers = append(offers, noteEntry{"- " + describeNote(n), func() { t.offer(n) }})
		}
	}
	t.Waiting = nil
	return text + listNotes("claimpin: notes that may bear on this (`claimpin note show NAME`).", offers, "%d more.", limit-len(text))
}

// correction says what became of a note since it was given.
func (t noteTeller) correction(name string) (entry noteEntry, changed bool) {
	was, subject := t.Given[name], "- note "+word(name)
	forget := func() {
		delete(t.Given, name)
		t.Offered = slices.DeleteFunc(t.Offered, func(offered string) bool { return offered == name })
	}
	n, err := t.book.JudgeNamed(t.ctx, name)
	switch {
	case err != nil && t.book.Has(name):
		return noteEntry{subject + " can no longer be read, so it may not hold.\n", forget}, true
	case err != nil:
		return noteEntry{subject + " is withdrawn: its file is gone.\n", forget}, true
	case n.Retired():
		last := t.book.Latest(t.ctx, n)
		if !last.Retired() {
			return noteEntry{subject + " no longer holds. It is superseded by " + describeNote(last), func() { forget(); t.offer(last) }}, true
		}
		text := fmt.Sprintf("%s %s no longer holds. It was dropped", subject, quoted(n.Summary))
		if last.Why != "" {
			text += ": " + quoted(last.Why)
		}
		return noteEntry{text + "\n", forget}, true
	case n.TextDigest != was.Text:
		what := "- rewritten"
		if n.RewrittenBy != "" && !n.Rewritten.Equal(was.Rewritten) { // an edit by hand leaves the old name
			what += " by " + quoted(n.RewrittenBy)
		}
		return noteEntry{what + ": " + describeNote(n), func() { t.offer(n) }}, true
	case n.Label() != was.State && n.Doubtful():
		return noteEntry{"- now in doubt: " + describeNote(n), func() { t.offer(n) }}, true
	case was.Doubtful && !n.Doubtful():
		return noteEntry{"- no longer in doubt: " + describeNote(n), func() { t.offer(n) }}, true
	default:
		return noteEntry{}, false
	}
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
	var entries []noteEntry
	for _, n := range t.book.Overview(t.ctx) {
		text := fmt.Sprintf("- %s (%s): %s\n", word(n.Name), n.Label(), quoted(n.Summary))
		entries = append(entries, noteEntry{text, func() { t.give(n) }})
	}
	const head = "claimpin: the index of this project's notes (`claimpin note show NAME`). " +
		"One that is changed, missing, expired or contested is a lead, not a fact."
	return listNotes(head, entries, "%d more: `claimpin note search WORDS` finds them.", limit)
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

// listNotes joins as many entries as the limit allows, and counts the others with the format rest.
func listNotes(head string, entries []noteEntry, rest string, limit int) string {
	text := head + " " + dataNote + "\n"
	room := limit - len(fmt.Sprintf(rest+"\n", len(entries)))
	if len(entries) == 0 || len(text) > room {
		return ""
	}
	for at, entry := range entries {
		if len(text)+len(entry.text) > room {
			return text + fmt.Sprintf(rest+"\n", len(entries)-at)
		}
		text += entry.text
		entry.shown()
	}
	return text
}
