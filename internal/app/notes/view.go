package notes

import (
	"strings"
	"time"

	"github.com/claimpin/claimpin/report"
)

// View is a judged note as commands print it in JSON.
type View struct {
	ID      string `json:"id"`
	Summary string `json:"summary"`
	report.Note
	SupersededBy string           `json:"superseded_by,omitempty"`
	Reasons      []report.Reason  `json:"reasons"`
	Warnings     []report.Warning `json:"warnings,omitempty"`
	Events       []Event          `json:"events,omitempty"`
	// The rest is set only by Whole.
	Expires time.Time `json:"expires,omitzero"`
	Pins    []string  `json:"pins,omitempty"`
	Body    string    `json:"body,omitempty"`
}

// Brief is the note without its body: enough to decide whether to read it.
func (j Judged) Brief() View {
	return View{
		ID: j.Name, Summary: j.Summary, Note: *j.Item.Note, SupersededBy: j.Successor,
		Reasons: append([]report.Reason{}, j.Item.Reasons...), Warnings: j.Item.Warnings, Events: j.Events,
	}
}

// Whole is Brief with the body and what the note rests on.
func (j Judged) Whole() View {
	v := j.Brief()
	v.Expires, v.Body = j.Expires, j.Body
	add := func(words ...string) { v.Pins = append(v.Pins, strings.Join(words, " ")) }
	for _, file := range j.Files {
		add("file", file.Path)
	}
	for _, requirement := range j.Requirements {
		add("requirement", string(requirement.Ref))
	}
	for _, quote := range j.Quotes {
		add("quote from", quote.Source+":", quote.Text)
	}
	for _, name := range j.Links {
		add("note", name)
	}
	return v
}
