package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Rewording is a requirement of the base that a change rewords and claims,
// though it edits nothing that the claim rests on.
type Rewording struct {
	Old, Now spec.Requirement
	// EarlierTask names a task whose claim had pinned the old words, if one did.
	EarlierTask string
}

// reviewRewordings shows the reviewer the old and new words. Where an earlier
// task had pinned the old ones, the claim is changed until it is confirmed.
func (j *Judge) reviewRewordings(task *ledger.Task, c record.Claim, item *report.Item) {
	if j.Policy.Reworded == nil || len(c.Requirements) == 0 {
		return
	}
	for _, r := range j.Policy.Reworded(task, c) {
		ref, change, wording := string(r.Now.Ref), spec.Rewording(r.Now.Ref, r.Old.Text, r.Now.Text), pin.Wording(r.Now.Ref, r.Old.Text, r.Now.Text)
		item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnClaimedWithoutEdit, Wording: wording,
			Detail: ref + " was reworded, and no input of the claim's checks was edited: " + change})
		if r.EarlierTask == "" || !pinsWords(c, r.Now) || confirmedWords(task, c.ID, r.Now) {
			continue
		}
		confirm := j.fix("confirm", c.ID)
		item.Reasons = append(item.Reasons, report.Reason{Verdict: report.Changed, Kind: report.KindRequirement, Subject: ref, Line: r.Now.Line,
			Detail: change + ", since task " + r.EarlierTask + " claimed it", Advice: "bring code and tests in line", Fix: confirm, Wording: wording})
		item.Settle(report.Verified)
		item.Fix, item.Blocking = confirm, nil
	}
}

func pinsWords(c record.Claim, now spec.Requirement) bool {
	return slices.ContainsFunc(c.Requirements, func(p pin.Requirement) bool { return now.Matches(p.Text) })
}

func confirmedWords(task *ledger.Task, id string, now spec.Requirement) bool {
	return slices.ContainsFunc(task.Undropped(record.KindClaim, id), func(r *record.Record) bool {
		return r.Claim.Confirmed != nil && pinsWords(*r.Claim, now)
	})
}
