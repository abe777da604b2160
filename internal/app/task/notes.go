package task

import (
	"context"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

// maxPromptNotes is how many notes the recovery prompt offers.
const maxPromptNotes = 5

// Notes returns the project's notes, to be offered and judged. It returns nil
// for a folder that cannot be read: `note check` reports that.
func (j *Judgement) Notes() *notes.Book {
	if j.notes == nil {
		if book, err := notes.OpenForOffers(j.op.Project.Tree, j.op.Project.Store); err == nil {
			j.notes = book
		}
	}
	return j.notes
}

// promptNotes returns the notes that bear on the report's files and words.
func (j *Judgement) promptNotes(ctx context.Context) (relevant []prompt.Note) {
	book := j.Notes()
	if book == nil {
		return nil
	}
	for _, note := range book.Relevant(ctx, workOf(j.Report), maxPromptNotes) {
		relevant = append(relevant, prompt.Note{Name: note.Name, Summary: note.Summary, Kind: string(note.Kind), State: note.Label()})
	}
	return relevant
}

// workOf returns the files and the words of a report.
func workOf(r *report.Report) notes.Work {
	var paths, words []string
	if c := r.Checkpoint; c != nil {
		paths, words = slices.Concat(c.Dirty, c.Drift.Files), []string{c.Summary, c.Next}
	}
	for _, item := range r.Items {
		words = append(words, item.Text)
		for _, reason := range item.Reasons {
			paths = append(paths, spec.Ref(reason.Subject).Path())
		}
		for _, ref := range item.Requirements {
			paths = append(paths, spec.Ref(ref).Path())
		}
	}
	for _, entry := range slices.Concat(r.Todos, r.Guesses) {
		words = append(words, entry.Text)
	}
	return notes.Work{Paths: paths, Text: strings.Join(words, "\n")}
}
