package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// withoutSideChecks returns a claim less its checks that are not in the config
// and have not failed, so that citing one more never makes it worse. A claim
// that has no other evidence keeps them.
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
