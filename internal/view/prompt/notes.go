package prompt

import (
	"context"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

const maxNotes = 5

// Note is a lesson that bears on the work, with how it stands now.
type Note struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Kind    string `json:"kind"`
	State   string `json:"state"`
}

// Notes returns the few notes that bear on a report's files and words. A folder
// that cannot be read gives none: `note check` reports that.
func Notes(ctx context.Context, tree *gitstate.Worktree, r *report.Report) []Note {
	book, err := notes.Open(tree)
	if err != nil || book.Empty() {
		return nil
	}
	book.Offline = true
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
	var relevant []Note
	for _, n := range book.Relevant(ctx, notes.Work{Paths: paths, Text: strings.Join(words, "\n")}, maxNotes) {
		relevant = append(relevant, Note{Name: n.Name, Summary: n.Summary, Kind: string(n.Kind), State: n.Label()})
	}
	return relevant
}
