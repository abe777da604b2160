package notes

import (
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// The command line and the MCP server both show notes through this file.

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

// Briefs is never nil.
func (f Found) Briefs() []View {
	views := make([]View, len(f.Notes))
	for at, j := range f.Notes {
		views[at] = j.Brief()
	}
	return views
}

// Print prints the note's state, name and summary, with its provenance and doubts.
func (j Judged) Print(p *render.Printer) {
	item := j.Item
	if item.Verdict == "" {
		item.Verdict = report.Verdict(j.State)
	}
	p.Item(item)
	if j.Successor != "" {
		p.Detail("superseded by " + j.Successor)
	}
	for _, event := range j.Events {
		p.Detail(event.sentence(p.Now))
	}
}

// PrintWhole is Print with what the note rests on, and its body.
func (j Judged) PrintWhole(p *render.Printer) {
	j.Print(p)
	for _, pin := range j.Whole().Pins {
		p.Labelled("rests on", pin)
	}
	if !j.Expires.IsZero() {
		p.Labelled("expires", j.Expires.Format(time.DateOnly))
	}
	if j.Body != "" {
		for line := range strings.SplitSeq("\n"+j.Body, "\n") {
			p.Line(line)
		}
	}
}

// Print prints the note, how it could be pinned better, and the warnings.
func (a Added) Print(p *render.Printer) {
	a.Judged.Print(p)
	switch {
	case a.State == Unchecked:
		p.Detail("nothing will show when it goes stale; pin the line that makes it true with --update --quote PATH=TEXT")
	case a.Suggestion != nil:
		p.Detail("any edit to a pinned file will mark this note; to pin only the lines that it rests on:")
		p.Detail("  " + a.Suggestion.Command.String())
	case a.pinsFiles:
		p.Detail("any edit to a pinned file will mark this note; if one line makes it true, --quote PATH=TEXT raises fewer alarms")
	}
	for _, warning := range a.Warnings {
		p.Labelled("warning", string(warning.Kind)+": "+warning.Detail)
	}
}

// Print prints the notes. whenMore is the last line if the limit cut the list.
func (f Found) Print(p *render.Printer, whenMore string) {
	for _, j := range f.Notes {
		j.Print(p)
	}
	switch {
	case f.More:
		p.Line(whenMore)
	case len(f.Notes) == 0:
		p.Line("no note matches")
	}
}

// PrintSkipped names the unreadable notes, for a command that does not judge them.
func (b *Book) PrintSkipped(p *render.Printer) {
	for _, item := range b.BrokenItems() {
		p.Labelled("warning", item.Reasons[0].String())
	}
}
