package judge

import (
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Policy says which records count. The zero value is that of verify, which
// takes the author's records at their word; the merge gate is stricter.
type Policy struct {
	// ListedSignersOnly sets aside a run of a configured check unless this
	// machine or a signer in the config signed it.
	ListedSignersOnly bool
	// ConfiguredChecksOnly makes any other check untrusted. Its probes are not
	// run, and it blocks only if it failed. A claim that has other evidence goes by that.
	ConfiguredChecksOnly bool
	// AllRuns takes the worst of every task's newest run, dropped or not.
	// Otherwise the task's own run comes first, and a drop hides it.
	AllRuns bool
	// SkipArtifacts is for a checkout that never built them.
	SkipArtifacts bool
	// Evidence is the least that answers a requirement.
	Evidence config.Evidence
	// AtBase reports whether the base of the change has a record. Such claims
	// are not judged. It may be nil.
	AtBase func(*record.Record) bool
	// Fresh holds the runs that the caller has just made, which outrank all others.
	Fresh map[record.ID]bool
	// Crosschecks names the checks whose crosscheck the policy asks of the change.
	Crosschecks []string
	// SameBase, if set, reports whether a crosscheck had the change's base.
	SameBase func(*record.Crosscheck) bool
	// NeedsReviewer leaves to a reviewer what the author has accepted, and a
	// requirement whose claim rests on no check.
	NeedsReviewer bool
	// Reworded, if set, finds the requirements of a claim that the change rewords
	// without editing anything that the claim rests on.
	Reworded func(*ledger.Task, record.Claim) []Rewording
	// Rerun, if set, replaces `claimpin run` as the fix for a configured check.
	Rerun report.Command
}

// isNew reports whether a record came with the change that is judged.
func (p *Policy) isNew(r *record.Record) bool { return p.AtBase == nil || !p.AtBase(r) }
