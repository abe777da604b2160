package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// DueCrosscheck is a crosscheck to make.
type DueCrosscheck struct {
	Check string
	// Base is a commit, or empty for the default base.
	Base string
}

// DueCrosschecks returns one against the default base for each check in also, and
// for each that a setting or a claim asks for and that has no current one. It
// then adds those that are worth repeating, each against its own base.
func (j *Judge) DueCrosschecks(task *ledger.Task, also []string) []DueCrosscheck {
	j.begin(task)
	unanswered := list.Filter(slices.Concat(j.Config.Crosschecked(), askedBy(j.claims(task))), func(check string) bool {
		return !slices.ContainsFunc(j.crosschecks(check), j.answersAsk)
	})
	var due []DueCrosscheck
	for _, check := range slices.Concat(unanswered, also) {
		due = append(due, DueCrosscheck{Check: check})
	}
	for _, id := range task.Items(record.KindCrosscheck) {
		check := strings.TrimPrefix(id, record.CrosscheckPrefix)
		for _, c := range list.Filter(j.crosschecks(check), Crosscheck.isWorthRepeating) {
			again := DueCrosscheck{Check: check}
			if base := c.Record.Crosscheck.Base; !base.Default {
				again.Base = base.Commit
			}
			due = append(due, again)
		}
	}
	// The default base comes first, since a later crosscheck against it would hide the others.
	slices.SortStableFunc(due, func(a, b DueCrosscheck) int { return strings.Compare(a.Base, b.Base) })
	// A crosscheck of a check that fails could only say so again.
	return list.Filter(list.Distinct(due), func(d DueCrosscheck) bool {
		check := j.check(d.Check)
		return check.Defined != nil && check.Item.Verdict != report.Failed
	})
}

// isWorthRepeating reports whether a crosscheck failed, or is unknown for a cause
// that the author can remove.
func (c Crosscheck) isWorthRepeating() bool { return c.Fails || c.Current && c.Item.Fix != nil }
