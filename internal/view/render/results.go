package render

import (
	"fmt"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Outcomes prints the verdicts of runs, and of the claims that rest on them.
func (p *Printer) Outcomes(outcomes []report.Outcome, claims ...report.Item) {
	var items []report.Item
	for _, outcome := range outcomes {
		items = append(items, outcome.Item)
	}
	several := len(outcomes) > 1
	if several {
		p.Line()
	}
	p.Items(append(items, claims...))
	if several {
		p.Line(Tally(items))
	}
}

// Ran prints the result of running checks.
func (p *Printer) Ran(ran report.Ran) {
	if ran.Claim != nil {
		p.Outcomes(ran.Outcomes, *ran.Claim)
	} else {
		p.Outcomes(ran.Outcomes)
	}
}

// Claim prints a claim that has just been recorded. A guess has no verdict.
func (p *Printer) Claim(item report.Item) {
	if item.Verdict == "" {
		p.Entry("guess", report.Entry{ID: item.ID, Text: item.Text})
	} else {
		p.Items([]report.Item{item})
	}
}

// Differences prints what a confirm is about to accept.
func (p *Printer) Differences(id string, differences []report.Reason) {
	p.Labelled("confirm", id)
	for _, difference := range differences {
		p.Detail(difference.String())
	}
}

// Confirmed prints the result of a confirm.
func (p *Printer) Confirmed(result report.Confirmed) {
	p.Outcomes(result.Outcomes, result.Items...)
	for _, id := range result.Refused {
		p.Line(id, " is not confirmed, since a check or one of its tests did not pass; its pins are as they were")
	}
}

// Shown prints an item with its past.
func (p *Printer) Shown(shown report.Shown) {
	if shown.Item != nil {
		p.Item(*shown.Item)
	} else {
		p.Line(shown.ID, " is not a judged item now")
	}
	p.Events(shown.History)
}

// Saved prints a new checkpoint, and its export unless that is nil.
func (p *Printer) Saved(r *report.Report, exported *report.Sent) {
	p.Line(savedLine(r), "; ", Tally(r.Items))
	if exported != nil {
		p.Exported(exported)
	}
}

func savedLine(r *report.Report) string {
	return "saved " + record.ID(r.Checkpoint.ID).Short() + " of task " + r.Task + Place(r.Checkpoint)
}

// Exported prints what an export came to.
func (p *Printer) Exported(sent *report.Sent) {
	if sent.Bytes == 0 {
		p.Line("nothing to export: .claimpin/ has all of task ", sent.Task)
	} else {
		p.Line("exported ", describeSent(sent), " to ", sent.To)
	}
}

// Pushed prints what a push came to.
func (p *Printer) Pushed(sent *report.Sent) {
	if sent.Bytes == 0 {
		p.Line("nothing to push: ", sent.To, " has all of task ", sent.Task)
	} else {
		p.Line("pushed ", describeSent(sent), " to ", sent.Ref, " on ", sent.To)
	}
}

func describeSent(sent *report.Sent) string {
	words := plain.Count(sent.Records, "record")
	if sent.Borrowed > 0 {
		words += fmt.Sprintf(" (%d from other tasks)", sent.Borrowed)
	}
	if sent.Logs > 0 {
		words += " and " + plain.Count(sent.Logs, "log")
	}
	return words + " of task " + sent.Task
}

// Warnings prints warnings that belong to no item.
func (p *Printer) Warnings(warnings ...string) {
	for _, warning := range warnings {
		p.Line("claimpin: warning: ", warning)
	}
}
