package judge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Overview judges the requirements under some REFs by the claims of all tasks.
// With cited it adds each requirement that a claim cites.
func (j *Judge) Overview(current *ledger.Task, others []*ledger.Task, refs []spec.Ref, cited bool) *report.Requirements {
	j.begin(current)
	o := &overview{Judge: j, rows: map[rowKey]*row{}, shared: map[string]*Check{}, checkItems: map[string]report.Item{}}
	tasks := append([]*ledger.Task{current}, others...)
	result := &report.Requirements{Damaged: j.damage(tasks...)}
	for _, task := range tasks {
		o.collect(task, false)
		for _, closed := range task.BeforeCloses() {
			o.collect(closed, true)
		}
	}
	for _, ref := range refs {
		o.require(ref)
	}
	o.follow(cited)
	result.Requirements = o.judgeRows()
	for _, name := range slices.Sorted(maps.Keys(o.checkItems)) {
		result.Checks = append(result.Checks, o.checkItems[name])
	}
	result.Finish()
	return result
}

// overview is the state of one Overview. Its Judge has the current task.
type overview struct {
	*Judge
	claims  []*projectClaim
	answers answers[*projectClaim]
	rows    map[rowKey]*row
	// shared holds the configured checks, which are the same for every task.
	shared     map[string]*Check
	checkItems map[string]report.Item
}

// row is a requirement to report, or a REF that could not be resolved.
type row struct {
	spec.Requirement
	// unresolved says why a required REF could not be listed.
	unresolved []report.Reason
	// lost are the claims that cite a requirement which cannot be found.
	lost []*projectClaim
}

// rowKey is the same for all spellings of a REF.
type rowKey struct {
	file string
	span spec.Span
	ref  spec.Ref // where there is no span
}

func (o *overview) row(requirement spec.Requirement) *row {
	key := rowKey{ref: requirement.Ref}
	if requirement.Span != (spec.Span{}) && requirement.Ref.Fragment() != "" {
		key = rowKey{file: requirement.Ref.Path(), span: requirement.Span}
	}
	if o.rows[key] == nil {
		o.rows[key] = &row{Requirement: requirement}
	}
	return o.rows[key]
}

func (o *overview) require(ref spec.Ref) {
	under, err := o.Present.Requirements(ref)
	if err != nil {
		reason := unreadableRequire(string(ref), err)
		reason.Advice = "restore it, or correct the REF"
		o.row(spec.Requirement{Ref: ref}).unresolved = []report.Reason{reason}
		return
	}
	for _, requirement := range under {
		o.row(requirement)
	}
}

// follow finds what each claim answers now. With cited, that becomes a row.
func (o *overview) follow(cited bool) {
	for _, c := range o.claims {
		for i, p := range c.Requirements {
			if p.Ref.Remote() && !cited && o.rows[rowKey{ref: p.Ref}] == nil {
				continue // the forge need not be asked
			}
			now, moved, err := p.Follow(o.Present)
			if err != nil {
				// A closed task cannot drop its claim on what was removed since.
				if cited && (!c.closed || !pin.IsGone(err)) {
					lost := o.row(spec.Requirement{Ref: p.Ref, Title: p.Title})
					lost.lost = append(lost.lost, c)
				}
				continue
			}
			// Nobody will confirm a merged claim, and its words are intact.
			if moved && c.merged && now.Matches(p.Text) {
				c.Requirements[i] = pin.Of(now)
			}
			o.answers.add(now, c)
			if cited {
				o.row(now)
			}
		}
	}
}

func (o *overview) judgeRows() []report.Requirement {
	rows := slices.Collect(maps.Values(o.rows))
	slices.SortFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.Ref.Path(), b.Ref.Path()), a.Span.From-b.Span.From, b.Span.To-a.Span.To, cmp.Compare(a.Ref, b.Ref))
	})
	judged := make([]report.Requirement, len(rows))
	requirements := make([]spec.Requirement, len(rows))
	for i, r := range rows {
		judged[i], requirements[i] = o.judgeRow(r), r.Requirement
	}
	for _, i := range answeredByParts(requirements, func(i int) bool { return judged[i].Verdict == report.Verified }) {
		judged[i].Verdict, judged[i].Reasons, judged[i].Fix = report.Verified, nil, nil
	}
	return judged
}

// judgeRow gives a requirement the verdict of its best claim.
func (o *overview) judgeRow(r *row) report.Requirement {
	q := report.Requirement{Ref: string(r.Ref), Title: r.Title, Text: spec.Excerpt(r.Text), Line: r.Line}
	claims := list.Distinct(append(o.answers.to(r.Requirement), r.lost...))
	slices.SortStableFunc(claims, func(a, b *projectClaim) int {
		return cmp.Or(o.judged(b).Verdict.Compare(o.judged(a).Verdict), b.madeAt.Compare(a.madeAt))
	})
	for _, c := range claims {
		item := o.judged(c)
		q.Claims = append(q.Claims, report.Answer{ID: item.ID, Task: c.task.Name, Text: item.Text, Tests: item.Tests, Checks: item.Checks,
			Verdict: item.Verdict, Reasons: item.Reasons, Warnings: item.Warnings})
	}
	var item report.Item
	switch {
	case r.unresolved != nil:
		item = settled(report.Item{Reasons: r.unresolved})
	case len(claims) == 0:
		item = o.requirement(r.Requirement, nil)
	case o.judged(claims[0]).Verdict == report.Unchanged && !claims[0].merged:
		// Only a reviewer can accept a claim without a check as the answer.
		best := claims[0]
		item = o.requirement(r.Requirement, []*claim{{item: *best.item, id: best.ID, judge: o.forTask(best.task)}})
	default:
		item = *o.judged(claims[0])
	}
	q.Verdict, q.Reasons, q.Fix = item.Verdict, item.Reasons, item.Fix
	return q
}
