package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Gate is what a merge gate asks of a change. Its policy is the Judge's Config.
type Gate struct {
	// Checks and Requirements are those that the policy requires of this change.
	Checks       []string
	Requirements []spec.Requirement
	// New reports whether the base lacks a record. Other claims are history.
	New func(*record.Record) bool
	// Fresh holds the runs that the gate has just made, which outrank all others.
	Fresh map[record.ID]bool
	// Rerun is the command that makes the gate run a check itself.
	Rerun report.Command
}

// Change judges a change on the records of the given tasks, of which the first
// is the current one. The caller may add items, and must call Finish.
func (j *Judge) Change(tasks []*ledger.Task, gate *Gate) *report.Report {
	j.gate, j.checks = gate, nil
	j.begin(tasks...)
	r := &report.Report{Task: tasks[0].Name}
	names := slices.Clone(gate.Checks)
	var claims []claim
	for _, task := range tasks {
		for _, item := range j.damage(task) {
			if !slices.ContainsFunc(r.Items, func(other report.Item) bool { return other.ID == item.ID }) {
				r.Items = append(r.Items, item)
			}
		}
		for _, c := range j.claims(task) {
			if slices.ContainsFunc(claims, func(other claim) bool { return other.item.ID == c.item.ID }) {
				c.item.ID = task.Name + "/" + c.item.ID
			}
			claims, names = append(claims, c), append(names, c.item.Checks...)
		}
		news := slices.DeleteFunc(slices.Concat(task.Closes, task.SinceClose), func(r *record.Record) bool { return !gate.New(r) })
		r.Warnings = slices.Concat(r.Warnings, dropped(news, true), confirmed(news))
	}
	for _, c := range claims {
		r.Items = append(r.Items, c.item)
	}
	r.Items = append(r.Items, j.checkItems(names)...)
	answers := j.answers(claims)
	for _, requirement := range gate.Requirements {
		r.Items = append(r.Items, j.requirement(requirement, answers))
	}
	return r
}

// Judged returns what the last Task or Change found for a check, judging it
// now if it was no item.
func (j *Judge) Judged(name string) *Check { return j.check(name) }

// Verifying returns every run that verifies a check, if the check is verified.
// There are several where it was run again on the same content, and their
// artifacts may differ.
func (j *Judge) Verifying(name string) []*record.Record {
	check := j.check(name)
	if check.Item.Verdict != report.Verified {
		return nil
	}
	t := j.newTrial(name, *check.Defined)
	return slices.DeleteFunc(slices.Clone(check.Matching), func(r *record.Record) bool {
		return r != check.Run && t.judge(candidate{ledger.NewPartial(r.Task, []*record.Record{r}), r}).Verdict != report.Verified
	})
}

// admits sets aside, in the gate, the runs of signers that the policy does not accept.
func (t *trial) admits(r *record.Record) bool {
	return t.gate == nil || t.gate.Fresh[r.ID] || t.defined.From != nil || t.Trust(r) != report.TrustForeign
}

// acrossTasks returns each task's newest matching runs, so that the worse
// counts. A drop hides no run here, since anyone may write one.
func (t *trial) acrossTasks(check *Check) []candidate {
	var newest []candidate
	for _, task := range t.tasks {
		runs := task.RecordsOf(record.KindRun, t.name)
		if at := slices.IndexFunc(runs, func(r *record.Record) bool { return t.gate.Fresh[r.ID] }); at >= 0 {
			check.Matching = nil
			t.weigh(check, task, runs)
			return []candidate{{task, runs[at]}}
		}
		newest = append(newest, t.weigh(check, task, runs)...)
	}
	return append(newest, t.borrow(check, t.lenders())...)
}

// outsidePolicy marks a check that the gate can neither trust nor run: it
// blocks only if it failed.
func outsidePolicy(item *report.Item) {
	if item.Verdict == report.Failed {
		return
	}
	item.Reasons = append(item.Reasons, report.Reason{Verdict: report.Untrusted, Kind: report.KindDefinition, Subject: item.ID,
		Detail: "is not a check of the policy, so the gate can neither trust nor run it", Advice: "add it to claimpin.toml on the base branch"})
	item.Settle(report.Verified)
	item.Blocking = new(false)
}

// excuse marks a claim that is unproven only through checks outside the policy.
func (j *Judge) excuse(item *report.Item, own []report.Reason) {
	blocks := func(name string) bool { return j.check(name).Item.Blocks() }
	ofOutsider := func(r report.Reason) bool {
		return r.Kind == report.KindDefinition && slices.Contains(item.Checks, r.Subject) && j.check(r.Subject).Item.Blocking != nil
	}
	if !item.Verdict.Passes() && len(slices.DeleteFunc(own, ofOutsider)) == 0 && !slices.ContainsFunc(item.Checks, blocks) {
		item.Blocking = new(false)
	}
}

// confirmed lists the confirms for the reviewer.
func confirmed(records []*record.Record) []report.Warning {
	var warnings []report.Warning
	for _, r := range records {
		if c := r.Claim; c != nil && c.Confirmed != nil {
			detail := "claim " + c.ID + " was confirmed: " + strings.Join(c.Confirmed.Changes, "; ")
			warnings = append(warnings, report.Warning{Kind: report.WarnConfirmed, Detail: strings.TrimSuffix(detail, ": ")})
		}
	}
	return warnings
}
