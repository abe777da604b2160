package task

import (
	"context"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
)

// maxCompletions bounds the test names that are offered at once.
const maxCompletions = 1000

// citeTests checks the tests that a claim names, and gives them to its draft.
func citeTests(draft *record.Claim, claim Claim) error {
	if len(draft.Checks) == 0 && (len(claim.Tests) > 0 || claim.FailsBefore) {
		return fault.New(fault.ErrInvalid, "a claim on tests needs a check that runs them", "name the check too, as in: --check unit")
	}
	names, err := list.Convert(claim.Tests, func(name string) (string, error) {
		if strings.TrimSpace(name) == "" {
			return "", fault.New(fault.ErrInvalid, "a test's name is empty", "`claimpin show "+draft.Checks[0].Name+" --tests` lists the names")
		}
		return cleanText("test name", name)
	})
	draft.Tests, draft.FailsBefore = list.Distinct(names), claim.FailsBefore
	return err
}

// inheritTests keeps a draft from shedding the tests of the claim that it
// replaces. One that names no tests gets the old ones. One that names others
// keeps the old ones as abandoned, until a confirm.
func inheritTests(draft *record.Claim, old record.Claim) {
	if len(draft.Tests) == 0 && len(draft.Checks) > 0 {
		draft.Tests = old.Tests
	}
	draft.AbandonedTests = list.Filter(list.Distinct(slices.Concat(old.Tests, old.AbandonedTests)), func(name string) bool {
		return !slices.Contains(draft.Tests, name)
	})
	draft.FailsBefore = draft.FailsBefore || old.FailsBefore
}

// TestNames returns the names that start with prefix, full or without their
// suite, of the tests in the newest runs of the checks. No checks means all.
func (t *Task) TestNames(ctx context.Context, checks []string, prefix string) ([]string, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	if len(checks) == 0 {
		checks = op.Project.CheckNames(op.Task)
	}
	var names []string
	for _, check := range checks {
		for _, r := range op.runsWithTests(check) {
			outcomes, _ := op.Present.TestOutcomes(r.Run.Tests.Outcomes) // a list that is lost offers nothing
			for test := range outcomes.All() {
				short := strings.TrimLeft(strings.TrimPrefix(test.Name, test.Suite), "./:> ")
				if strings.HasPrefix(short, prefix) {
					names = append(names, short)
				} else if strings.HasPrefix(test.Name, prefix) {
					names = append(names, test.Name)
				}
			}
		}
	}
	return list.First(list.SortedSet(names), maxCompletions), nil
}

// runsWithTests returns the task's newest runs of a check that have tests or,
// without any, the newest of another task.
func (op *operation) runsWithTests(check string) []*record.Record {
	own := list.Filter(op.Task.LatestRuns(check), func(r *record.Record) bool { return r.Run.Tests != nil })
	if len(own) > 0 {
		return own
	}
	return list.First(op.Project.Store.RecentTestRuns(check, false), 1)
}
