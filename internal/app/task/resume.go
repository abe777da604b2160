package task

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

// maxPromptNotes is how many notes the recovery prompt offers.
const maxPromptNotes = 5

// ResumeOptions shapes the recovery prompt. See checkpoint.ResumeOptions.
type ResumeOptions struct {
	Template string
	MaxBytes int
}

// Resume returns the recovery prompt, and the report that it was made from.
func (t *Task) Resume(ctx context.Context, options ResumeOptions) (string, *report.Report, error) {
	judged, err := t.Judge(ctx)
	if err != nil {
		return "", nil, err
	}
	text, _, err := judged.Prompt(ctx, options)
	return text, judged.Report, err
}

// Prompt returns the recovery prompt, and the notes that it was offered.
func (j *Judgement) Prompt(ctx context.Context, options ResumeOptions) (string, []prompt.Note, error) {
	template, err := LoadTemplate(j.op.Project, options.Template)
	if err != nil {
		return "", nil, err
	}
	offered := j.relevantNotes(ctx, workOf(j.Report), maxPromptNotes)
	text, err := template.Render(j.Report, offered, options.MaxBytes)
	return text, offered, err
}

// LoadTemplate returns the template in the file as typed, else the one that the
// config names, else the built-in one.
func LoadTemplate(p *project.Project, typed string) (*prompt.Template, error) {
	var data []byte
	var err error
	name := typed
	switch {
	case typed != "":
		data, err = readTemplate(p.Abs(typed))
	case p.Config.Resume.Template != "":
		name = p.Config.Resume.Template
		data, err = p.Read(name)
	default:
		return prompt.Builtin()
	}
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("the template %s cannot be read: %w", name, err), "correct its path, or leave it out for the built-in prompt")
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("the template %s: %w", name, err)
	}
	return prompt.Parse(name, text)
}

func readTemplate(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return limit.ReadAll(file, config.MaxSize)
}

// NotesFor returns at most n notes that bear on what a user asked.
func (j *Judgement) NotesFor(ctx context.Context, asked string, n int) []prompt.Note {
	about := notes.Work{Text: asked}
	if c := j.Report.Checkpoint; c != nil {
		about.Paths = slices.Concat(c.Dirty, c.Drift.Files)
	}
	return j.relevantNotes(ctx, about, n)
}

// relevantNotes gives none for a folder that cannot be read: `note check` reports that.
func (j *Judgement) relevantNotes(ctx context.Context, about notes.Work, n int) []prompt.Note {
	book, err := notes.Open(j.op.Project.Tree)
	if err != nil || book.Empty() {
		return nil
	}
	book.Offline = true
	var relevant []prompt.Note
	for _, note := range book.Relevant(ctx, about, n) {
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
