package mcpserver

import (
	"cmp"
	"fmt"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/report"
)

const defaultNotes = 20

func (s *server) addNotes() {
	addNoteTool(s, "note_search", reads, "Find the project's notes, best first, each with its state. "+
		"One that is changed, missing, expired or contested is a lead, not a fact.", searchNotes)
	addNoteTool(s, "note_show", reads, "Read one note in full, with its state, author and pins.", showNote)
	addNoteTool(s, "note_check", reads, "Judge every note against the present state of its sources.", checkNotes)
	addNoteTool(s, "note_add", rewrites, "Write down a lesson that outlives the task and that the code does not show, pinned to the "+
		"lines that make it true: prefer quotes to files. Search first. Correct a wrong note by superseding it. Progress belongs in save.", addNote)
}

func addNoteTool[In, Out any](s *server, name string, kind access, description string, handle func(*call, *notes.Book, In) (*Out, error)) {
	addTool(s, name, kind, description, func(c *call, in In) (*Out, error) {
		t, err := c.open()
		if err != nil {
			return nil, err
		}
		book, err := notes.Open(t.Project.Tree)
		if err != nil {
			return nil, err
		}
		return handle(c, book, in)
	})
}

type searchInput struct {
	Query     string `json:"query,omitempty" jsonschema:"words to look for; without any, the newest notes come first"`
	Stale     bool   `json:"stale,omitempty" jsonschema:"only notes that are changed, missing or expired"`
	Contested bool   `json:"contested,omitempty" jsonschema:"only notes that another contradicts"`
	Kind      string `json:"kind,omitempty" jsonschema:"observation, interpretation, guess or correction"`
	Since     string `json:"since,omitempty" jsonschema:"list what happened to notes since a date, a span such as 2d, yesterday, or a weekday"`
	Limit     uint16 `json:"limit,omitempty" jsonschema:"the most notes to return; by default 20"`
}

type searchOutput struct {
	Notes   []notes.View `json:"notes"`
	More    bool         `json:"more" jsonschema:"more notes match than the limit allows"`
	Skipped []string     `json:"skipped,omitempty" jsonschema:"files that could not be read as notes"`
	Bounded
}

func searchNotes(c *call, book *notes.Book, in searchInput) (*searchOutput, error) {
	since, err := when.Since(in.Since, time.Now())
	if err != nil {
		return nil, fmt.Errorf("since: %w", err)
	}
	found, err := book.Search(c.ctx, notes.Query{
		Text: in.Query, Stale: in.Stale, Contested: in.Contested, Kind: in.Kind, Since: since, Limit: cmp.Or(int(in.Limit), defaultNotes),
	})
	if err != nil {
		return nil, err
	}
	found.Print(c.Printer, "more notes match")
	book.PrintSkipped(c.Printer)
	out := &searchOutput{Notes: found.Briefs(), More: found.More}
	for _, broken := range book.BrokenItems() {
		out.Skipped = append(out.Skipped, broken.Note.File)
	}
	return out, nil
}

type noteInput struct {
	Name string `json:"name"`
}

type noteOutput struct {
	Note       notes.View        `json:"note"`
	Warnings   []report.Warning  `json:"warnings,omitempty"`
	Suggestion *notes.Suggestion `json:"suggestion,omitempty" jsonschema:"quotes that could take the place of the pinned files"`
	Bounded
}

func showNote(c *call, book *notes.Book, in noteInput) (*noteOutput, error) {
	judged, err := book.JudgeNamed(c.ctx, in.Name)
	if err != nil {
		return nil, err
	}
	judged.PrintWhole(c.Printer)
	return &noteOutput{Note: judged.Whole()}, nil
}

func checkNotes(c *call, book *notes.Book, _ struct{}) (*reportOutput, error) {
	r := book.Check(c.ctx)
	c.Body(r)
	return &reportOutput{Report: *r}, nil
}

func addNote(c *call, book *notes.Book, draft notes.Draft) (*noteOutput, error) {
	t, err := c.open()
	if err != nil {
		return nil, err
	}
	draft.Agent = c.agent
	added, err := book.Add(c.ctx, draft, t.Project)
	if err != nil {
		return nil, err
	}
	added.Print(c.Printer)
	return &noteOutput{Note: added.Whole(), Warnings: added.Warnings, Suggestion: added.Suggestion}, nil
}
