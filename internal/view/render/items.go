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
	// maxReasons bounds the reasons shown for one group of a list.
	maxReasons = 20
	// maxIDWidth keeps one long ID from pushing every line's text aside.
	maxIDWidth = 32
)

// Items prints the items that do not pass, each cause once, and then those that do.
func (p *Printer) Items(items []report.Item) {
	p.groups(Groups(items), list.Filter(items, func(item report.Item) bool { return item.Verdict.Passes() }), idWidth(items))
}

func idWidth(items []report.Item) int {
	width := 0
	for _, item := range items {
		if n := utf8.RuneCountInString(item.ID); n <= maxIDWidth {
			width = max(width, n)
		}
	}
	return width
}

func (p *Printer) groups(groups []Group, passing []report.Item, width int) {
	// Where items share a cause, empty lines show which belong together.
	spaced := slices.ContainsFunc(groups, func(group Group) bool { return len(group.Members) > 1 })
	for i, group := range groups {
		p.group(group, width, maxReasons)
		if spaced && (i+1 < len(groups) || len(passing) > 0) {
			p.Line()
		}
	}
	for _, item := range passing {
		p.group(alone(item), width, maxReasons)
	}
}

// Item prints one item with every reason.
func (p *Printer) Item(item report.Item) { p.group(alone(item), 0, len(item.Reasons)) }

func alone(item report.Item) Group {
	return Group{Causes: item.Reasons, Members: []Member{{Item: item, Label: string(item.Verdict)}}, Fix: Fix(item)}
}

// group prints several items below their causes, and a single item above them.
func (p *Printer) group(group Group, width, mostCauses int) {
	causes := group.CauseLines(mostCauses)
	if len(group.Members) > 1 {
		label := "cause"
		for _, cause := range causes {
			p.Labelled(label, cause)
			label = ""
		}
		causes = nil
	}
	for _, member := range group.Members {
		headline := Headline(member.Item)
		switch {
		case headline == "" && len(causes) > 0:
			headline, causes = causes[0], causes[1:]
		case headline == "" && member.Run != nil:
			headline = strings.Join(member.Run.Command, " ")
		}
		p.member(member, width, headline, causes)
	}
	if group.Fix != "" {
		p.Detail("fix: " + group.Fix)
	}
}

func (p *Printer) member(m Member, width int, headline string, causes []string) {
	if m.Remark != "" {
		headline += " (" + m.Remark + ")"
	}
	if m.Blocking != nil && !m.Verdict.Passes() {
		headline += " (not blocking)"
	}
	padding := strings.Repeat(" ", 2+max(0, width-utf8.RuneCountInString(m.ID)))
	p.Labelled(m.Label, m.ID+padding+headline)
	p.note(m.Note)
	if tests := Tests(m.Item); tests != "" {
		p.Detail(tests)
	}
	if m.Destination != "" {
		p.Detail("destination: " + m.Destination)
	}
	for _, cause := range causes {
		p.Detail(cause)
	}
	if parts := Parts(m.Item); parts != "" {
		p.Detail(parts)
	}
	for _, warning := range m.Warnings {
		p.Detail("warning: " + warning.String())
	}
}

// CauseLines says the group's first causes, one a line, and how many more there are.
func (g Group) CauseLines(most int) []string {
	var lines []string
	for _, reason := range list.First(g.Causes, most) {
		lines = append(lines, checkPrefix(g.Members[0].Item, reason)+reason.String())
	}
	if left := len(g.Causes) - most; left > 0 {
		lines = append(lines, fmt.Sprintf("and %d more; all are in --json", left))
	}
	return lines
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
		text = plain.Count(run.Tests.Passed, "test") + " passed"
		if run.Tests.Skipped > 0 {
			text += fmt.Sprintf(", %d skipped", run.Tests.Skipped)
		}
	}
	if len(item.Parts) > 0 {
		text += " in " + plain.Count(len(item.Parts), "part")
	}
	if run.Trust != report.TrustLocal {
		text += " (" + string(run.Trust) + " signer)"
	}
	return text + "; no rerun needed"
}

// Tests names the tests that a claim rests on, or is empty.
func Tests(item report.Item) string {
	text := plain.Some(item.Tests, 10)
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
func Fix(item report.Item) string { return WayOut(item.Advice(), item.Fix.String()) }

// WayOut joins what a person must do and the command that follows it. Either may be empty.
func WayOut(advice, command string) string {
	if advice != "" && command != "" {
		return advice + ", then: " + command
	}
	return advice + command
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
