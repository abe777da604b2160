package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

// MergeClaim joins the concurrent statements of one claim, so that every pin of
// each counts, and fills in the pins of checks that have had their first run.
func MergeClaim(task *ledger.Task, statements []*record.Record) record.Claim {
	merged := record.Claim{Guess: true}
	for _, r := range statements {
		c := r.Claim
		if c.Guess && !merged.Guess {
			continue
		}
		merged.ID, merged.Text, merged.Guess = c.ID, c.Text, c.Guess
		merged.Checks = list.Distinct(append(merged.Checks, firstRuns(task, r)...))
		merged.Abandoned = list.Distinct(append(merged.Abandoned, c.Abandoned...))
		merged.Tests = list.Distinct(append(merged.Tests, c.Tests...))
		merged.AbandonedTests = list.Distinct(append(merged.AbandonedTests, c.AbandonedTests...))
		merged.FailsBefore = merged.FailsBefore || c.FailsBefore
		merged.Requirements = list.Distinct(append(merged.Requirements, c.Requirements...))
		merged.Files = list.Distinct(append(merged.Files, c.Files...))
		merged.Evidence = list.Distinct(append(merged.Evidence, c.Evidence...))
		merged.Uncited = list.Distinct(append(merged.Uncited, c.Uncited...))
	}
	// Restating a claim does not hide how it was last confirmed.
	for _, r := range task.Undropped(record.KindClaim, merged.ID) {
		if confirmed := r.Claim.Confirmed; confirmed != nil && len(confirmed.Changes) > 0 {
			merged.Confirmed = confirmed
		}
	}
	return merged
}

// firstRuns pins each check that did not exist at the claim to its first run.
func firstRuns(task *ledger.Task, claim *record.Record) []record.CheckPin {
	pins := slices.Clone(claim.Claim.Checks)
	for i, p := range pins {
		if p.Command != "" {
			continue
		}
		runs := task.RecordsOf(record.KindRun, p.Name)
		at := slices.IndexFunc(runs, func(r *record.Record) bool { return !task.DescendsFrom(claim, r.ID) })
		if at >= 0 {
			run := runs[at].Run
			pins[i] = record.CheckPin{Name: p.Name, Command: run.Identity().Command, Shown: record.CommandLine(run.Definition), Inputs: run.Inputs.Before}
		}
	}
	return pins
}
