package render

import (
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

const (
	// maxClaims bounds the claims shown for one requirement.
	maxClaims = 3
	// maxRequirementReasons bounds the reasons shown for one requirement.
	maxRequirementReasons = 3
	// maxPassages bounds the text shown as belonging to no requirement.
	maxPassages = 20
)

// Checklist is the result of `claimpin require`.
type Checklist struct {
	// Items are the requirements, in the documents' order.
	Items []report.Item `json:"items"`
	// Outside is the text under the same REFs that belongs to no requirement.
	Outside []spec.Passage `json:"outside,omitempty"`
}

// Checklist prints requirements one a line, and the text that belongs to none.
func (p *Printer) Checklist(c Checklist) {
	for _, item := range c.Items {
		p.Labelled(string(item.Verdict), item.ID+"  "+item.Text)
	}
	p.Line(Tally(c.Items))
	if len(c.Outside) == 0 {
		return
	}
	p.Line()
	p.Line("This text belongs to no requirement. At the gate, an edit of it is only a warning:")
	for _, passage := range list.First(c.Outside, maxPassages) {
		where := fmt.Sprintf("%s:%d", passage.File, passage.Line)
		if passage.Heading != "" {
			where += `, under "` + passage.Heading + `"`
		}
		p.Labelled("outside", where+": "+passage.Opening)
	}
	p.andMore(len(c.Outside) - maxPassages)
}

// Requirements prints each requirement of a project over the claims that answer it.
func (p *Printer) Requirements(r *report.Requirements) {
	p.Items(r.Damaged)
	items := make([]report.Item, len(r.Requirements))
	lastFix := ""
	for i, q := range r.Requirements {
		items[i] = report.Item{Type: report.TypeRequirement, Verdict: q.Verdict, Reasons: q.Reasons, Fix: q.Fix}
		p.Labelled(string(q.Verdict), q.Ref+"  "+q.Title)
		for _, claim := range list.First(q.Claims, maxClaims) {
			p.answer(claim)
		}
		p.andMore(len(q.Claims) - maxClaims)
		for _, reason := range list.First(q.Reasons, maxRequirementReasons) {
			p.Detail(checkPrefix(items[i], reason) + strings.TrimPrefix(reason.String(), "requirement "+q.Ref+" "))
		}
		p.andMore(len(q.Reasons) - maxRequirementReasons)
		// One stale check has the same fix for a whole run of requirements.
		if fix := Fix(items[i]); fix != "" && fix != lastFix {
			p.Detail("fix: " + fix)
			lastFix = fix
		}
	}
	if len(items) == 0 {
		p.Line("no requirement is required or cited; name a spec: claimpin requirements SPEC.md")
		return
	}
	p.Line()
	p.Line(Tally(items))
}

func (p *Printer) answer(claim report.Answer) {
	p.Detail(fmt.Sprintf("claim %s/%s, %s: %s", claim.Task, claim.ID, claim.Verdict, claim.Text))
	switch {
	case len(claim.Tests) > 0:
		p.Detail("  " + plain.Count(len(claim.Tests), "test") + " in " + strings.Join(claim.Checks, ", ") + ": " + strings.Join(list.First(claim.Tests, maxReasons), ", "))
	case len(claim.Checks) > 0:
		p.Detail("  by " + strings.Join(claim.Checks, ", "))
	}
	for _, warning := range claim.Warnings {
		p.Detail("  warning: " + warning.String())
	}
}

func (p *Printer) andMore(left int) {
	if left > 0 {
		p.Detail(fmt.Sprintf("and %d more; all are in --json", left))
	}
}
