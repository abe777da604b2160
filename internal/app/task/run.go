package task

import (
	"context"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// RunOptions says which checks to run. See checkpoint.RunOptions.
type RunOptions struct {
	Checks     []string
	Stale      bool
	Definition *evidence.Definition
	Timeout    time.Duration
	Claim      *Claim
}

// Run runs checks one after another and records each, whatever its result. The
// options are checked first, so that a refusal stores nothing.
func (t *Task) Run(ctx context.Context, options RunOptions) (ran report.Ran, err error) {
	op, err := t.begin(ctx)
	if err != nil {
		return ran, err
	}
	plans, err := op.plans(options)
	if err != nil {
		return ran, err
	}
	var claim *record.Claim
	if options.Claim != nil {
		// The requirement is pinned as it read when the command began.
		stated := *options.Claim
		stated.Checks = slices.Concat(options.Checks, stated.Checks)
		if claim, err = op.draftClaim(stated); err != nil {
			return ran, err
		}
	}
	e := op.newExecution(ctx)
	e.timeout = options.Timeout
	if options.Stale {
		err = e.runStale(ctx, options.Checks)
	} else {
		e.asked = options.Checks
		err = e.run(plans)
	}
	ran.Outcomes = e.outcomes
	if err != nil || claim == nil {
		return ran, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := op.Reload(ctx); err != nil {
		return ran, err
	}
	item, err := op.storeClaim(ctx, claim)
	if err == nil {
		ran.Claim = &item
	}
	return ran, err
}

// plans checks the options, and plans the checks that they name.
func (op *operation) plans(options RunOptions) ([]recorder.Plan, error) {
	names := list.Distinct(options.Checks)
	switch {
	case options.Stale && options.Definition != nil:
		return nil, fault.New(fault.ErrInvalid, "a check that is given a command is always run", "leave out --stale, or the command")
	case options.Stale && options.Claim != nil && len(names) == 0:
		return nil, fault.New(fault.ErrInvalid, "the claim would rest on no check", "name its checks after --stale")
	case !options.Stale && len(names) == 0 && options.Definition == nil:
		return nil, fault.New(fault.ErrInvalid, "no check is named", "name one, give --stale, or define one: claimpin run unit -- go test ./...")
	case options.Definition != nil && len(options.Checks) != 1:
		return nil, fault.New(fault.ErrInvalid, "a command needs exactly one name", "for example: claimpin run unit -- go test ./...")
	case options.Definition != nil:
		definition, err := op.define(names[0], *options.Definition)
		return []recorder.Plan{{Name: names[0], Definition: definition}}, err
	case options.Stale:
		return nil, op.refuseUndefined(names) // they are planned once they are found to be stale
	}
	return list.Convert(names, op.Plan)
}

func (op *operation) refuseUndefined(checks []string) error {
	for _, name := range checks {
		if !op.isDefined(name) {
			return op.NoSuchCheck(name)
		}
	}
	return nil
}

func (op *operation) isDefined(check string) bool {
	_, ok := op.Defined(check)
	return ok
}
