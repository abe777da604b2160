package render

import (
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/report"
)

// Report prints a task's report: where it stands, then its Body.
func (p *Printer) Report(r *report.Report) {
	p.Line("task ", r.Task, ", ", p.standing(r.Checkpoint))
	if c := r.Checkpoint; c != nil {
		p.carried("summary", c.Summary, c.SummaryFrom)
		p.carried("next", c.Next, c.NextFrom)
	}
	p.Line()
	p.Body(r)
	p.Forecast(r)
	if len(r.WithForecast()) > 0 {
		return
	}
	if len(r.OtherTasks) > 0 {
		p.Line("other tasks have records: ", strings.Join(r.OtherTasks, ", "))
		p.Line("take one up with: claimpin task use NAME")
	} else {
		p.Line("record a check with: claimpin run NAME -- COMMAND")
	}
}

func (p *Printer) standing(c *report.Checkpoint) string {
	if c == nil {
		return "not saved yet"
	}
	text := "saved " + when.Ago(c.SavedAt, p.Now) + Place(c)
	if drift := Drift(c); drift != "" {
		text += "; " + drift
	}
	return text
}

// Place says at which commit, and with how many dirty files, a checkpoint was saved.
func Place(c *report.Checkpoint) string {
	text := ""
	if c.Commit != "" {
		text = " at " + ShortCommit(c.Commit)
	}
	if len(c.Dirty) > 0 {
		text += " with " + plain.Count(len(c.Dirty), "dirty file")
	}
	return text
}

// Drift says how the work tree has moved since a checkpoint, or nothing.
func Drift(c *report.Checkpoint) string {
	var parts []string
	switch d := c.Drift; {
	case d.Ahead > 0 && d.Behind > 0:
		parts = append(parts, fmt.Sprintf("HEAD is %s ahead and %d behind", plain.Count(d.Ahead, "commit"), d.Behind))
	case d.Ahead > 0:
		parts = append(parts, "HEAD is "+plain.Count(d.Ahead, "commit")+" ahead")
	case d.Behind > 0:
		parts = append(parts, "HEAD is "+plain.Count(d.Behind, "commit")+" behind")
	case d.Head != c.Commit && d.Head != "":
		parts = append(parts, "HEAD is now "+ShortCommit(d.Head))
	}
	if len(c.Drift.Files) > 0 {
		parts = append(parts, "changed since: "+plain.Some(c.Drift.Files, 3))
	}
	return strings.Join(parts, "; ")
}

// ShortCommit abbreviates a commit as git does.
func ShortCommit(commit string) string { return commit[:min(len(commit), 7)] }

func (p *Printer) carried(name, text string, from *report.Moment) {
	if from != nil {
		text += " (written " + when.Ago(from.At, p.Now) + ")"
	}
	if text != "" {
		p.Line(name, ": ", text)
	}
}

// Body prints a report's items worst first, what is only listed, and the tally.
func (p *Printer) Body(r *report.Report) {
	p.Items(r.Items)
	lists := len(r.Guesses) + len(r.Todos) + len(r.Unchecked) + len(r.Warnings)
	if len(r.Items) > 0 && lists > 0 {
		p.Line()
	}
	p.entries("guess", r.Guesses)
	p.entries("todo", r.Todos)
	p.entries("unchecked", r.Unchecked)
	for _, warning := range r.Warnings {
		p.Labelled("warning", warning.String())
	}
	if len(r.Items)+lists > 0 {
		p.Line()
	}
	p.Line(Tally(r.Items))
}

// Forecast prints what the gate would block on beyond the report's items, if anything.
func (p *Printer) Forecast(r *report.Report) {
	if r.Gate == nil || len(r.Gate.Items) == 0 {
		return
	}
	var needWork, awaitReview []Group
	for _, group := range Groups(r.WithForecast()) {
		members := list.Filter(group.Members, func(m Member) bool { return m.Index >= len(r.Items) })
		switch {
		case len(members) == 0:
			continue
		case len(members) < len(group.Members):
			group = Group{Members: members} // the cause and the fix stand above
		}
		if members[0].AwaitsReview() {
			awaitReview = append(awaitReview, group)
		} else {
			needWork = append(needWork, group)
		}
	}
	section := func(title string, groups []Group) {
		if len(groups) > 0 {
			p.Line()
			p.Line(title)
			p.groups(groups, nil, idWidth(r.Gate.Items))
		}
	}
	section("the merge gate, against "+r.Gate.Branch+", will also ask for:", needWork)
	section("at the merge gate, only a reviewer can clear:", awaitReview)
}

// Done prints how a session ended.
func (p *Printer) Done(r *report.Report, exported *report.Sent, finished bool) {
	p.Body(r)
	p.Forecast(r)
	p.Line()
	p.Line(savedLine(r))
	if exported != nil {
		p.Exported(exported)
	}
	items := r.WithForecast()
	left := list.Filter(items, func(item report.Item) bool { return item.NeedsWork() })
	forReviewer := list.Filter(items, func(item report.Item) bool { return item.AwaitsReview() })
	switch {
	case len(items) == 0:
		p.Line("not done: nothing was checked; record a check with: claimpin run NAME -- COMMAND")
	case !finished:
		p.Line("not done: ", plain.Count(len(left), "item"), " to clear; follow each fix above, then: claimpin done")
	case len(forReviewer) > 0:
		p.Line("done, with ", plain.Count(len(forReviewer), "item"), " for a reviewer")
	default:
		p.Line("done")
	}
}

// Tally counts the items that pass.
func Tally(items []report.Item) string {
	counts, notBlocking := map[report.Verdict]int{}, 0
	for _, item := range items {
		counts[item.Verdict]++
		if !item.Verdict.Passes() && !item.Blocks() {
			notBlocking++
		}
	}
	verified, unchanged := counts[report.Verified], counts[report.Unchanged]
	text := fmt.Sprintf("%d of %d verified", verified, len(items))
	switch {
	case len(items) == 0:
		return "nothing to judge"
	case verified == 0 && (unchanged > 0 || items[0].Type == report.TypeNote): // a note is never verified
		text = fmt.Sprintf("%d of %d unchanged", unchanged, len(items))
	case unchanged > 0:
		text += fmt.Sprintf(", %d unchanged", unchanged)
	}
	if notBlocking > 0 {
		text += fmt.Sprintf(", %d not blocking", notBlocking)
	}
	return text
}

func (p *Printer) entries(label string, entries []report.Entry) {
	for _, entry := range entries {
		p.Entry(label, entry)
	}
}

// Entry prints something that is listed and not judged.
func (p *Printer) Entry(label string, entry report.Entry) {
	p.Labelled(label, entry.ID+"  "+entry.Text)
	p.note(entry.Note)
}
