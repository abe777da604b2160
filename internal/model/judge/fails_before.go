package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// testedChecks returns the checks that a --fails-before claim needs a
// crosscheck of. A linter among its checks needs none.
func (j *Judge) testedChecks(c record.Claim) []string {
	if !c.FailsBefore {
		return nil
	}
	checks := j.searched(checkNames(c))
	var tested []string
	for _, test := range j.findTests(c.Tests, checks) {
		for _, result := range test.found() {
			tested = append(tested, result.check)
		}
	}
	if len(tested) == 0 {
		tested = list.Filter(checks, func(name string) bool {
			run := j.check(name).Run
			return run != nil && run.Run.Tests != nil
		})
	}
	if len(tested) == 0 {
		return checks
	}
	return list.Distinct(tested)
}

// askedBy returns the checks that some claims need a crosscheck of.
func askedBy(claims []claim) []string {
	var checks []string
	for _, c := range claims {
		checks = append(checks, c.crosschecks...)
	}
	return list.Distinct(checks)
}

// failsBefore gives a --fails-before claim a reason unless one of its tests
// failed on the old code, in a crosscheck that counts.
func (j *Judge) failsBefore(c record.Claim) []report.Reason {
	if !c.FailsBefore {
		return nil
	}
	patterns, subject := c.Tests, strings.Join(c.Tests, ", ")
	if len(patterns) == 0 {
		patterns, subject = []string{"*"}, "a test"
	}
	var missing []string
	reason := report.Reason{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: subject + " must fail on the old code, but "}
	why := "no check of the policy backs the claim"
	checks := j.testedChecks(c)
	if len(checks) == 0 && len(c.Checks) > 0 {
		reason.Check = c.Checks[0].Name // it blocks no more than that check does
	}
	for _, check := range checks {
		found := list.Filter(j.crosschecks(check), j.answersAsk)
		if len(found) == 0 {
			missing = append(missing, check)
			continue
		}
		// Of concurrent crosschecks, each must show it.
		at := slices.IndexFunc(found, func(x Crosscheck) bool { return !x.Record.Crosscheck.NoticedBy(patterns) })
		if at < 0 {
			return nil
		}
		if !reason.Review {
			why, reason.Review = found[at].Record.Crosscheck.WhyNotNoticedBy(patterns)
			reason.Fix = j.newCrosscheckFix(check)
		}
	}
	switch {
	case len(missing) > 0:
		why, reason.Review, reason.Fix = "there is no current crosscheck against the base", false, j.newCrosscheckFix(missing...)
	case reason.Review:
		reason.Advice, reason.Fix = cross.ReviewerAdvice, nil
	case j.onceNoticed(checks, patterns):
		reason.Advice = "write a test that fails without the change (or drop the claim, if the base now has its work)"
	default:
		reason.Advice = "write a test that fails without the change"
	}
	reason.Detail += why
	return []report.Reason{reason}
}

// onceNoticed reports whether one of the tests failed on the old code in any
// of the task's crosschecks, however stale.
func (j *Judge) onceNoticed(checks, patterns []string) bool {
	return slices.ContainsFunc(checks, func(check string) bool {
		records := j.tasks[0].RecordsOf(record.KindCrosscheck, record.CrosscheckPrefix+check)
		return slices.ContainsFunc(records, func(r *record.Record) bool { return r.Crosscheck.NoticedBy(patterns) })
	})
}
