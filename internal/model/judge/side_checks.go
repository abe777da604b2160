package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// A side check is one that is not in the config.

// withoutSideChecks returns a claim less its side checks that have not failed, so
// that citing one more never makes it worse. A claim that has no other evidence
// keeps them.
func (j *Judge) withoutSideChecks(c record.Claim) record.Claim {
	configured := func(p record.CheckPin) bool { return j.configured(p.Name) }
	if !slices.ContainsFunc(c.Checks, configured) && len(c.Files)+len(c.Evidence) == 0 {
		return c
	}
	c.Abandoned = list.Filter(c.Abandoned, configured)
	c.Checks = list.Filter(c.Checks, func(p record.CheckPin) bool {
		return configured(p) || j.check(p.Name).Item.Verdict == report.Failed
	})
	return c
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
