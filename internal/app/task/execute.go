package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/report"
)

// execution runs the checks of one operation, each after those that it needs.
type execution struct {
	op       *operation
	sequence recorder.Sequence
	// timeout overrides the checks' own, unless it is zero.
	timeout time.Duration
	// asked names the checks that are run whether stale or not. Of any other
	// split check, only the stale parts run.
	asked []string
	// keepGoing puts the error of a check that cannot be run in notRun, and goes on.
	keepGoing bool

	// outcomes has each check's last run.
	outcomes    []report.Outcome
	notRun      []error
	interrupted bool
}

func (op *operation) newExecution(ctx context.Context) *execution {
	e := &execution{op: op, outcomes: []report.Outcome{}}
	e.sequence = recorder.Sequence{
		Recorder: op.Recorder, Ready: op.IsVerified, Skipped: e.skip,
		Execute: func(plan recorder.Plan) (*recorder.Executed, error) { return e.execute(ctx, plan) },
	}
	return e
}

// run stops early only after an error or an interrupt.
func (e *execution) run(plans []recorder.Plan) error {
	err := e.sequence.Run(plans)
	if errors.Is(err, recorder.ErrInterrupted) {
		e.interrupted = true
		return nil
	}
	return err
}

func (e *execution) execute(ctx context.Context, plan recorder.Plan) (*recorder.Executed, error) {
	if e.op.options.Starting != nil {
		e.op.options.Starting(plan.Name)
	}
	plan.Timeout = cmp.Or(e.timeout, plan.Timeout)
	if plan.Definition.Split != evidence.NoSplit && !slices.Contains(e.asked, plan.Name) {
		j, err := e.op.Present.Judge()
		if err != nil {
			return nil, err
		}
		plan.Parts = j.Check(e.op.Task, plan.Name).StaleParts()
	}
	executed, err := e.op.Execute(ctx, plan, e.op.options.Streams)
	if err != nil {
		return nil, e.fail(err)
	}
	e.add(report.Outcome{Item: executed.Item.Listed(), Status: executed.Status()})
	return executed, nil
}

// fail returns the error that ends the execution, or nil if it goes on.
func (e *execution) fail(err error) error {
	if !e.keepGoing {
		return err
	}
	e.notRun = append(e.notRun, err)
	return nil
}

func (e *execution) skip(check string, why report.Reason) {
	why.Fix = report.Claimpin("run", check)
	item := report.Item{Type: report.TypeCheck, ID: check, Reasons: []report.Reason{why}}
	item.Settle(report.Verified)
	e.add(report.Outcome{Item: item.Listed(), Status: 1})
}

func (e *execution) add(outcome report.Outcome) {
	e.outcomes = slices.DeleteFunc(e.outcomes, func(earlier report.Outcome) bool { return earlier.Item.ID == outcome.Item.ID })
	e.outcomes = append(e.outcomes, outcome)
}
