package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/report"
)

const (
	// maxReasons bounds the reasons shown for an item in a list, and
	// maxRepeated those that a claim repeats from checks in the same list.
	maxReasons  = 20
	maxRepeated = 3
	// maxIDWidth keeps one long ID from pushing every line's text aside.
	maxIDWidth = 32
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
	if len(r.Items) > 0 {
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
	switch files := c.Drift.Files; {
	case len(files) > 3:
		parts = append(parts, fmt.Sprintf("changed since: %s and %d more", strings.Join(files[:3], ", "), len(files)-3))
	case len(files) > 0:
		parts = append(parts, "changed since: "+strings.Join(files, ", "))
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
		p.Labelled("warning", string(warning.Kind)+": "+warning.Detail)
	}
	if len(r.Items)+lists > 0 {
		p.Line()
	}
	p.Line(Tally(r.Items))
}

// Tally counts the items that hold.
func Tally(items []report.Item) string {
	counts, excused := map[report.Verdict]int{}, 0
	for _, item := range items {
		if counts[item.Verdict]++; !item.Verdict.Passes() && !item.Blocks() {
			excused++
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
	if excused > 0 {
		text += fmt.Sprintf(", %d not blocking", excused)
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

// Items prints items in their order, aligned.
func (p *Printer) Items(items []report.Item) {
	width := 0
	for _, item := range items {
		if n := utf8.RuneCountInString(item.ID); n <= maxIDWidth {
			width = max(width, n)
		}
	}
	listed := func(check string) bool {
		return slices.ContainsFunc(items, func(i report.Item) bool { return i.ID == check })
	}
	for _, item := range items {
		var shown []report.Reason
		repeated := 0
		for _, reason := range item.Reasons {
			if reason.Check != "" && listed(reason.Check) {
				if repeated++; repeated > maxRepeated {
					continue
				}
			}
			shown = append(shown, reason)
		}
		p.item(item, width, shown[:min(len(shown), maxReasons)])
	}
}

// Item prints one item with every reason.
func (p *Printer) Item(item report.Item) { p.item(item, 0, item.Reasons) }

func (p *Printer) item(item report.Item, width int, shown []report.Reason) {
	headline, left := Headline(item), len(item.Reasons)-len(shown)
	if headline == "" && len(shown) > 0 {
		headline, shown = shown[0].String(), shown[1:]
	}
	if item.Blocking != nil && !item.Verdict.Passes() {
		headline += " (not blocking)"
	}
	p.Labelled(string(item.Verdict), item.ID+strings.Repeat(" ", 2+max(0, width-utf8.RuneCountInString(item.ID)))+headline)
	p.note(item.Note)
	if tests := Tests(item); tests != "" {
		p.Detail(tests)
	}
	if item.Destination != "" {
		p.Detail("destination: " + item.Destination)
	}
	for _, reason := range shown {
		p.Detail(checkPrefix(item, reason) + reason.String())
	}
	if left > 0 {
		p.Detail(fmt.Sprintf("and %d more; all are in --json", left))
	}
	for _, warning := range item.Warnings {
		p.Detail("warning: " + string(warning.Kind) + ": " + warning.Detail)
	}
	if fix := Fix(item); fix != "" {
		p.Detail("fix: " + fix)
	}
}

// checkPrefix names the check behind a claim's reason, unless that is plain.
func checkPrefix(item report.Item, reason report.Reason) string {
	if reason.Check == "" || len(item.Checks) == 1 && reason.Subject != "" {
		return ""
	}
	return reason.Check + ": "
}

// Headline is an item's text or, for a verified check, what was verified.
func Headline(item report.Item) string {
	run := item.Run
	if run == nil || item.Verdict != report.Verified {
		return item.Text
	}
	text := "passed"
	if run.Tests != nil {
		if text = plain.Count(run.Tests.Passed, "test") + " passed"; run.Tests.Skipped > 0 {
			text += fmt.Sprintf(", %d skipped", run.Tests.Skipped)
		}
	}
	if run.Trust != report.TrustLocal {
		text += " (" + string(run.Trust) + " signer)"
	}
	return text + "; no rerun needed"
}

// Tests names the tests that a claim rests on, or is empty.
func Tests(item report.Item) string {
	const most = 10
	text := strings.Join(list.First(item.Tests, most), ", ")
	if len(item.Tests) > most {
		text += fmt.Sprintf(" and %d more", len(item.Tests)-most)
	}
	switch {
	case item.FailsBefore:
		return "tests: " + cmp.Or(text, "any") + " (one must fail without the change)"
	case text != "":
		return "tests: " + text
	default:
		return ""
	}
}

// Fix says what clears an item.
func Fix(item report.Item) string { return wayOut(item.Advice(), item.Fix) }

func wayOut(advice string, fix report.Command) string {
	if advice != "" && fix != nil {
		return advice + ", then: " + fix.String()
	}
	return cmp.Or(advice, fix.String())
}

func (p *Printer) note(n *report.Note) {
	if n == nil {
		return
	}
	parts := []string{n.Kind, n.State}
	if n.Author != "" {
		parts = append(parts, "by "+n.Author)
	}
	if n.RewrittenBy != "" {
		parts = append(parts, "rewritten by "+n.RewrittenBy)
	}
	if !n.At.IsZero() {
		parts = append(parts, when.Ago(n.At, p.Now))
	}
	p.Detail(strings.Join(slices.DeleteFunc(append(parts, n.File), func(part string) bool { return part == "" }), ", "))
}
