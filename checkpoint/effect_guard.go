package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

// lockEffect reads the task while no other process works on that name or command.
func (t *Task) lockEffect(ctx context.Context, name string, step record.Effect) (*ledger.Task, store.Unlock, error) {
	choice, err := t.w.Choice(ctx)
	if err != nil {
		return nil, nil, err
	}
	var held []store.Unlock
	unlock := func() {
		for _, free := range held {
			free()
		}
	}
	// In one order, so that of two processes one gets both.
	for _, key := range []string{"command " + string(step.CommandDigest()), "effect " + choice.Name + " " + name} {
		free, err := t.w.Store.TryLock(key)
		if free == nil {
			unlock()
			return nil, nil, cmp.Or(err, hint.Wrap(fmt.Errorf("effect %s is running in another process", name), "wait for it to end, then see `claimpin verify`"))
		}
		held = append(held, free)
	}
	task, err := t.load(ctx)
	if err != nil {
		unlock()
	}
	return task, unlock, err
}

func (t *Task) lastStep(ctx context.Context, name string) (*ledger.Task, *record.Record, store.Unlock, error) {
	task, err := t.load(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	last := judge.EffectStep(task, name)
	if last == nil {
		return nil, nil, nil, notFound("effect", name, task.Name, task.Items(record.KindEffect))
	}
	task, unlock, err := t.lockEffect(ctx, name, *last.Effect)
	if err != nil {
		return nil, nil, nil, err
	}
	return task, cmp.Or(judge.EffectStep(task, name), last), unlock, nil
}

// repeats refuses a step that any task shows to be unclear, or done on this content.
func (t *Task) repeats(own *ledger.Task, step record.Effect) error {
	const again = "to run it all the same, add --again"
	if damage := own.UndroppedDamage(); len(damage) > 0 {
		return hint.Wrap(fmt.Errorf("record %s cannot be used, and may say that effect %s has run", damage[0].ID.Short(), step.Name), "see `claimpin verify`; "+again)
	}
	for _, name := range t.w.Store.EffectTasks() {
		task := t.w.Store.Task(name)
		for _, effect := range task.Items(record.KindEffect) {
			last := judge.EffectStep(task, effect).Effect
			if judge.Unclear(last) && (last.CommandDigest() == step.CommandDigest() || name == own.Name && effect == step.Name) {
				find := report.Claimpin("effect", effect, "--task", name, "--inspect").String()
				if last.Probe == "" || last.ProbeRedacted {
					find = "look at " + cmp.Or(last.Destination, "its destination") + ", then " + report.Claimpin("effect", effect, "--task", name, "--outcome").String() + " done (or not-done)"
				}
				return hint.Wrap(fmt.Errorf("effect %s of task %s may already have happened: its outcome is unknown", effect, name), "find out first: "+find+"; "+again)
			}
			alike := slices.DeleteFunc(slices.Clone(task.Undropped(record.KindEffect, effect)), func(r *record.Record) bool {
				return r.Effect.CommandDigest() != step.CommandDigest() || !slices.Contains(r.Effect.Content, step.Content[0])
			})
			if slices.ContainsFunc(task.Newest(alike), func(r *record.Record) bool { return r.Effect.Outcome == record.Done }) {
				return hint.Wrap(fmt.Errorf("effect %s of task %s was already done on this same content", effect, name), again)
			}
		}
	}
	return nil
}

// alreadyThere asks the probe first, and records and refuses if it says done.
func (t *Task) alreadyThere(ctx context.Context, task *ledger.Task, step record.Effect, probe string) error {
	if probe == "" {
		return nil
	}
	outcome, err := process.Run(ctx, process.Spec{Argv: process.Shell(probe), Dir: t.w.Dir})
	switch {
	case err != nil:
		return err
	case outcome.Interrupted:
		return fmt.Errorf("the probe of effect %s was interrupted, so the effect was not started", step.Name)
	case outcome.Status != 0:
		return nil
	}
	step.Witness = record.ByProbe
	_, err = t.record(ctx, task, step, record.Done, nil)
	return cmp.Or(err, hint.Wrap(fmt.Errorf("the probe says that effect %s is already done, so it was not run", step.Name), "to run it all the same, add --again"))
}
