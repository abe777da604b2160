package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

// summary is the headline, the bar and the filter's choices.
type summary struct {
	Headline string
	OK       bool
	Total    int
	// Shares are sorted worst first.
	Shares []share
}

// share is one verdict's part of the bar.
type share struct {
	Verdict report.Verdict
	Count   int
}

func summarise(items []report.Item, ok bool) summary {
	s := summary{OK: ok, Total: len(items)}
	for _, item := range worstFirst(items) {
		if len(s.Shares) == 0 || s.Shares[len(s.Shares)-1].Verdict != item.Verdict {
			s.Shares = append(s.Shares, share{Verdict: item.Verdict})
		}
		s.Shares[len(s.Shares)-1].Count++
	}
	return s
}

func worstFirst(lists ...[]report.Item) []report.Item {
	items := slices.Concat(lists...)
	slices.SortStableFunc(items, func(a, b report.Item) int { return a.Verdict.Compare(b.Verdict) })
	return items
}

func projectHeadline(requirements []report.Item, damaged int) string {
	verified := list.Filter(requirements, func(item report.Item) bool { return item.Verdict == report.Verified })
	unchanged := list.Filter(requirements, func(item report.Item) bool { return item.Verdict == report.Unchanged })
	text := fmt.Sprintf("%d of %s verified", len(verified), plain.Count(len(requirements), "requirement"))
	if len(requirements) == 0 {
		text = "no requirement is required or cited"
	}
	if len(unchanged) > 0 {
		text += fmt.Sprintf(", %d unchanged", len(unchanged))
	}
	if damaged > 0 {
		text += ", " + plain.Count(damaged, "damaged record")
	}
	return text
}

// verdicts are those under which the filter shows a part of the page.
type verdicts []report.Verdict

func (v *verdicts) add(more ...report.Verdict) { *v = list.Distinct(append(*v, more...)) }

// Classes returns the class names that page.css filters by.
func (v verdicts) Classes() string {
	classes := []string{"filtered"}
	for _, verdict := range v {
		classes = append(classes, "has-"+string(verdict))
	}
	return strings.Join(classes, " ")
}

// warning is a warning with the item that has it. Owner is empty for the task's own.
type warning struct {
	report.Warning
	Owner string
}

const warningsShown = 8

func warningsOf(lists ...[]report.Item) folded[warning] {
	var warnings []warning
	for _, item := range slices.Concat(lists...) {
		for _, w := range item.Warnings {
			warnings = append(warnings, warning{w, item.ID})
		}
	}
	return fold(warnings, warningsShown)
}
