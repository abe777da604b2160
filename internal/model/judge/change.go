package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Change judges the new claims of the given tasks, of which the first is the
// current one, and the checks and requirements that are asked of the change.
// The caller may add items, and must call Finish.
func (j *Judge) Change(tasks []*ledger.Task, checks []string, requirements []spec.Requirement) *report.Report {
	j.begin(tasks...)
	r := &report.Report{Task: tasks[0].Name, Items: j.damage(tasks...)}
	names := slices.Clone(checks)
	var claims []claim
	for _, task := range tasks {
		for _, c := range j.forTask(task).claims(task) {
			if slices.ContainsFunc(claims, func(other claim) bool { return other.item.ID == c.item.ID }) {
				c.item.ID = task.Name + "/" + c.item.ID
			}
			claims, names = append(claims, c), append(names, c.item.Checks...)
		}
		added := list.Filter(slices.Concat(task.Closes, task.SinceClose), j.Policy.isNew)
		r.Warnings = slices.Concat(r.Warnings, dropped(added, true), confirmed(added))
	}
	for _, c := range claims {
		r.Items = append(r.Items, c.item)
	}
	r.Items = append(r.Items, j.checkItems(names)...)
	r.Items = append(r.Items, j.changeCrosschecks(claims)...)
	r.Items = append(r.Items, j.requirementItems(requirements, claims)...)
	return r
}
