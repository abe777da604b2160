package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

const wayToRepeat = "to run it all the same, add --again"

// beginEffect begins an operation while no other process works on the step's name or command.
func (t *Task) beginEffect(ctx context.Context, step record.Effect) (*operation, store.Unlock, error) {
	taskName, err := t.Name(ctx)
	if err != nil {
		return nil, nil, err
	}
	var held []store.Unlock
	unlock := func() {
		for _, free := range held {
			free()
		}
	}
	// The locks are always taken in this order, so that one of two processes gets both.
	for _, key := range []string{"command " + string(step.CommandDigest()), "effect " + taskName + " " + step.Name} {
		free, err := t.Project.Store.TryLock(key)
		if free == nil {
			unlock()
			return nil, nil, cmp.Or(err, fault.New(fault.ErrConflict, "effect "+step.Name+" is running in another process", "wait for it to end, then see `claimpin verify`"))
		}
		held = append(held, free)
	}
	op, err := t.begin(ctx)
	if err != nil {
		unlock()
	}
	return op, unlock, err
}

// continueEffect is beginEffect for an effect that has started, and returns its last step.
func (t *Task) continueEffect(ctx context.Context, name string) (*operation, record.Effect, store.Unlock, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, record.Effect{}, nil, err
	}
	last := judge.EffectStep(op.Task, name)
	if last == nil {
		return nil, record.Effect{}, nil, op.notFound("effect", name, op.Task.Items(record.KindEffect))
	}
	op, unlock, err := t.beginEffect(ctx, *last.Effect)
	if err != nil {
		return nil, record.Effect{}, nil, err
	}
	last = cmp.Or(judge.EffectStep(op.Task, name), last)
	return op, *last.Effect, unlock, nil
}

// refuseRepeat refuses a step that any task shows to be unclear, or done on this content.
func (op *operation) refuseRepeat(step record.Effect) error {
	if damage := op.Task.UndroppedDamage(); len(damage) > 0 {
		return fault.New(fault.ErrUnclear, fmt.Sprintf("record %s cannot be used, and may say that effect %s has run", damage[0].ID.Short(), step.Name),
			"see `claimpin verify`; "+wayToRepeat)
	}
	for _, taskName := range op.Project.Store.EffectTasks() {
		task := op.Project.Store.Task(taskName)
		for _, effect := range task.Items(record.KindEffect) {
			last := judge.EffectStep(task, effect).Effect
			sameName := taskName == op.Task.Name && effect == step.Name
			if judge.Unclear(last) && (sameName || last.CommandDigest() == step.CommandDigest()) {
				return unclearError(taskName, last)
			}
			if doneOnSameContent(task, effect, step) {
				return fault.New(fault.ErrRepeated, fmt.Sprintf("effect %s of task %s was already done on this same content", effect, taskName), wayToRepeat)
			}
		}
	}
	return nil
}

func unclearError(task string, last *record.Effect) error {
	findOut := report.Claimpin("effect", last.Name, "--task", task, "--inspect").String()
	if last.Probe == "" || last.ProbeRedacted {
		settle := report.Claimpin("effect", last.Name, "--task", task, "--outcome").String()
		findOut = "look at " + cmp.Or(last.Destination, "its destination") + ", then " + settle + " done (or not-done)"
	}
	return fault.New(fault.ErrUnclear, fmt.Sprintf("effect %s of task %s may already have happened: its outcome is unknown", last.Name, task),
		"find out first: "+findOut+"; "+wayToRepeat)
}

func doneOnSameContent(task *ledger.Task, effect string, step record.Effect) bool {
	same := list.Filter(task.Undropped(record.KindEffect, effect), func(r *record.Record) bool {
		return r.Effect.CommandDigest() == step.CommandDigest() && slices.Contains(r.Effect.Content, step.Content[0])
	})
	return slices.ContainsFunc(task.Newest(same), func(r *record.Record) bool { return r.Effect.Outcome == record.Done })
}

// refuseIfProbeSaysDone runs the probe, if there is one, and records its answer if that is "done".
func (op *operation) refuseIfProbeSaysDone(ctx context.Context, step record.Effect, probe string) error {
	if probe == "" {
		return nil
	}
	outcome, err := process.Run(ctx, process.Spec{Argv: process.Shell(probe), Dir: op.Project.Dir})
	switch {
	case err != nil:
		return err
	case outcome.Interrupted:
		return fmt.Errorf("the probe of effect %s was interrupted, so the effect was not started", step.Name)
	case outcome.Status != 0:
		return nil
	}
	step.Witness, step.Outcome = record.ByProbe, record.Done
	if err := op.writeStep(ctx, step, nil); err != nil {
		return err
	}
	return fault.New(fault.ErrRepeated, "the probe says that effect "+step.Name+" is already done, so it was not run", wayToRepeat)
}
