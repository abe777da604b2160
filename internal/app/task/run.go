package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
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
	plans, err := op.plans(ctx, options)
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
	ran.Outcomes, err = op.execute(ctx, plans, options)
	if err == nil && options.Stale {
		var crosschecks []report.Outcome
		crosschecks, err = op.dueCrosschecks(ctx, options.Checks, nil)
		ran.Outcomes = append(ran.Outcomes, crosschecks...)
	}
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

// execute runs the plans with what they need, and stops early only when
// interrupted. A run of the stale checks goes on with those that its own runs
// made stale. Each check has the outcome of its last run.
func (op *operation) execute(ctx context.Context, plans []recorder.Plan, options RunOptions) ([]report.Outcome, error) {
	outcomes := []report.Outcome{}
	add := func(outcome report.Outcome) {
		outcomes = append(slices.DeleteFunc(outcomes, func(earlier report.Outcome) bool { return earlier.Item.ID == outcome.Item.ID }), outcome)
	}
	sequence := recorder.Sequence{
		Recorder: op.Recorder, Ready: op.isVerified,
		Execute: func(plan recorder.Plan) (*recorder.Executed, error) {
			if op.options.Starting != nil {
				op.options.Starting(plan.Name)
			}
			plan.Timeout = cmp.Or(options.Timeout, plan.Timeout)
			executed, err := op.Execute(ctx, plan, op.options.Streams)
			if err == nil {
				add(report.Outcome{Item: executed.Item.Listed(), Status: executed.Status()})
			}
			return executed, err
		},
		Skipped: func(check string, why report.Reason) {
			why.Fix = report.Claimpin("run", check)
			item := report.Item{Type: report.TypeCheck, ID: check, Reasons: []report.Reason{why}}
			item.Settle(report.Verified)
			add(report.Outcome{Item: item.Listed(), Status: 1})
		},
	}
	err := sequence.Run(plans)
	for err == nil && options.Stale && len(plans) > 0 {
		if plans, err = op.stalePlans(ctx, &sequence); err == nil {
			err = sequence.Run(plans)
		}
	}
	if errors.Is(err, recorder.ErrInterrupted) {
		err = nil
	}
	return outcomes, err
}

func (op *operation) isVerified(check string) (bool, error) {
	j, err := op.Present.Judge()
	if err != nil {
		return false, err
	}
	return j.Check(op.Task, check).Item.Verdict == report.Verified, nil
}

// stalePlans returns the checks that are stale after some runs, and worth another.
func (op *operation) stalePlans(ctx context.Context, sequence *recorder.Sequence) ([]recorder.Plan, error) {
	names, err := op.staleChecks(ctx)
	if err != nil {
		return nil, err
	}
	defined := list.Filter(names, func(name string) bool { return len(judge.Definitions(op.Project.Config, op.Task, name)) > 0 })
	return list.Convert(sequence.Next(defined), op.Plan)
}

func (op *operation) plans(ctx context.Context, options RunOptions) (plans []recorder.Plan, err error) {
	names := options.Checks
	switch {
	case options.Stale && (len(names) > 0 || options.Definition != nil || options.Claim != nil):
		return nil, fault.New(fault.ErrInvalid, "a run of the stale checks chooses the checks itself", "give either --stale alone, or names")
	case options.Stale:
		if names, err = op.staleChecks(ctx); err != nil {
			return nil, err
		}
		names = recorder.ProducersFirst(op.Project.Config, names)
	case len(names) == 0 && options.Definition == nil:
		return nil, fault.New(fault.ErrInvalid, "no check is named", "name one, give --stale, or define one: claimpin run unit -- go test ./...")
	case options.Definition != nil && len(names) != 1:
		return nil, fault.New(fault.ErrInvalid, "a command needs exactly one name", "for example: claimpin run unit -- go test ./...")
	case options.Definition != nil:
		definition, err := op.define(names[0], *options.Definition)
		return []recorder.Plan{{Name: names[0], Definition: definition}}, err
	}
	return list.Convert(list.Distinct(names), op.Plan)
}

// staleChecks names the checks that are not verified. One that is cited but
// defined nowhere cannot be run, so it is named only if there is no other: the
// caller then gets the error that says how to define it.
func (op *operation) staleChecks(ctx context.Context) ([]string, error) {
	judged, err := op.verify(ctx)
	if err != nil {
		return nil, err
	}
	var defined, undefined []string
	for _, item := range judged.Report.Items {
		switch {
		case item.Type != report.TypeCheck || !judged.judge.Check(op.Task, item.ID).NeedsRun():
		case judged.judge.Check(op.Task, item.ID).Defined == nil:
			undefined = append(undefined, item.ID)
		default:
			defined = append(defined, item.ID)
		}
	}
	if len(defined) == 0 {
		return undefined, nil
	}
	slices.Sort(defined)
	return defined, nil
}
