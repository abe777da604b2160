package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/history"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// Outcomes lists the tests of a check, a run, or a claim's checks.
func (t *Task) Outcomes(ctx context.Context, id string) (*history.TestList, error) {
	judged, found, err := t.lookUp(ctx, id)
	if err != nil {
		return nil, err
	}
	shares := list.Filter(judged.shares(found), func(share judge.Share) bool { return share.Run.Run != nil })
	if len(shares) == 0 {
		return nil, fault.New(fault.ErrNotFound, id+" has no run, and so no tests", "`claimpin show "+id+"` says what it has")
	}
	all := &history.TestList{ID: id, Complete: true, Tests: []history.TestOutcome{}}
	for _, share := range shares {
		if err := judged.op.addOutcomes(all, share); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (op *operation) addOutcomes(all *history.TestList, share judge.Share) error {
	r, tests := share.Run, share.Run.Run.Tests
	switch {
	case tests == nil:
		all.Complete, all.Advice = false, testresult.NamingAdvice("")
		return nil
	case tests.Outcomes == "":
		all.Complete, all.Advice = false, "run "+r.Item()+" again: the release that recorded it kept no names"
		return nil
	}
	outcomes, err := op.Present.TestOutcomes(tests.Outcomes)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !r.Stored:
		return fault.New(fault.ErrNotFound, "the tests of "+r.Item()+" stayed on the machine that ran it", "run it here")
	case err != nil:
		return hint.Wrap(fmt.Errorf("the tests of %s cannot be read: %w", r.Item(), err), "run it again")
	case outcomes.LeftOut() != 0:
		all.Complete, all.Advice = false, testresult.TooManyAdvice
	case !outcomes.Complete():
		all.Complete, all.Advice = false, testresult.NamingAdvice(tests.Format)
	}
	inShare := map[string]bool{}
	for _, part := range share.Parts {
		inShare[part.Suite()] = true
	}
	for test := range outcomes.All() {
		if tests.ByPart && len(inShare) > 0 && !inShare[testresult.PackageOf(test.Suite)] {
			continue
		}
		all.Tests = append(all.Tests, history.TestOutcome{Check: r.Item(), Name: test.Name, Outcome: test.Outcome.String(), Failure: test.Failure})
	}
	all.Problems = append(all.Problems, outcomes.Problems()...)
	return nil
}
