package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Change judges the new claims of the given tasks, of which the first is the
// current one, and the checks and requirements that are asked of the change.
// The caller may add items, and must call Finish.
func (j *Judge) Change(tasks []*ledger.Task, checks []string, requirements []spec.Requirement) *report.Report {
	j.begin(tasks...)
	r := &report.Report{Task: tasks[0].Name}
	names := slices.Clone(checks)
	var claims []claim
	for _, task := range tasks {
		for _, item := range j.forTask(task).damage(task) {
			if !slices.ContainsFunc(r.Items, func(other report.Item) bool { return other.ID == item.ID }) {
				r.Items = append(r.Items, item)
			}
		}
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

// forTask returns a judge like j whose fixes act on the given task.
func (j *Judge) forTask(task *ledger.Task) *Judge {
	if task == j.tasks[0] {
		return j
	}
	other := *j
	other.Flags = []string{"--task", task.Name}
	return &other
}

// JudgedCheck returns what the last Task or Change found for a check, judging it
// now if it was no item.
func (j *Judge) JudgedCheck(name string) *Check { return j.check(name) }

// VerifyingRuns returns every run that verifies a check, if the check is verified.
// There are several where it was run again on the same content, and their
// artifacts may differ.
func (j *Judge) VerifyingRuns(name string) []*record.Record {
	check := j.check(name)
	if check.Item.Verdict != report.Verified {
		return nil
	}
	if check.split != nil {
		return check.Counting
	}
	cj := j.newCheckJudge(name, *check.Defined)
	return list.Filter(check.Matching, func(r *record.Record) bool {
		return r == check.Run || cj.judge(taskRun{ledger.NewPartial(r.Task, []*record.Record{r}), r}).Verdict == report.Verified
	})
}

// distrust marks a check that the gate can neither trust nor run: it blocks
// only if it failed.
func distrust(item *report.Item) {
	if item.Verdict == report.Failed {
		return
	}
	item.Reasons = append(item.Reasons, report.Reason{Verdict: report.Untrusted, Kind: report.KindDefinition, Subject: item.ID,
		Detail: "is not a check of the policy, so the gate can neither trust nor run it", Advice: "add it to claimpin.toml on the base branch"})
	item.Settle(report.Verified)
	item.Blocking = new(false)
}

// blocks reports whether one of a claim's reasons holds up the report. A reason
// that comes from a check which does not block, or is about one, does not.
func (j *Judge) blocks(claim *report.Item, reason report.Reason) bool {
	check := reason.Check
	if check == "" && reason.Kind == report.KindDefinition {
		check = reason.Subject
	}
	return !slices.Contains(claim.Checks, check) || j.check(check).Item.Blocking == nil
}

// confirmed lists, for the reviewer, the confirms that accepted a difference.
func confirmed(records []*record.Record) []report.Warning {
	var warnings []report.Warning
	for _, r := range records {
		if c := r.Claim; c != nil && c.Confirmed != nil && len(c.Confirmed.Changes) > 0 {
			detail := "claim " + c.ID + " was confirmed: " + strings.Join(c.Confirmed.Changes, "; ")
			warnings = append(warnings, report.Warning{Kind: report.WarnConfirmed, Detail: detail})
		}
	}
	return warnings
}
