package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/workspace"
)

// Summary describes a task without judging it.
type Summary struct {
	Name string `json:"name"`
	// Current marks the task that Open chose.
	Current bool `json:"current"`
	Closed  bool `json:"closed"`
	// Records counts those that no close has retired.
	Records int `json:"records"`
	Claims  int `json:"claims"`
	Checks  int `json:"checks"`
	// UpdatedAt is zero for a task without records.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	Next      string    `json:"next,omitempty"`
}

// Tasks lists the current task and all that have records, by name.
func (t *Task) Tasks(ctx context.Context) ([]Summary, error) {
	current, err := t.load(ctx)
	if err != nil {
		return nil, err
	}
	names := append(t.w.Store.TaskNames(), current.Name)
	slices.Sort(names)
	var summaries []Summary
	for _, name := range slices.Compact(names) {
		task := t.w.Store.Task(name)
		s := Summary{
			Name: name, Current: name == current.Name, Closed: len(task.SinceClose) == 0 && len(task.Closes) > 0,
			Records: len(task.SinceClose), Claims: len(task.Items(record.KindClaim)), Checks: len(task.Items(record.KindRun)),
		}
		if len(task.All) > 0 {
			s.UpdatedAt = task.All[len(task.All)-1].At
		}
		if saved := task.Checkpoint(); saved != nil {
			s.Next = saved.Checkpoint.Next
		}
		summaries = append(summaries, s)
	}
	return summaries, nil
}

// Use binds a task to this worktree, whatever branch is checked out. The empty
// name goes back to the branch.
func (t *Task) Use(name string) error {
	if name != "" {
		if err := workspace.CheckTaskName(name); err != nil {
			return err
		}
	}
	return t.w.Bind(name)
}

// Close retires all the task's records, so that its name starts afresh, and
// returns the last report on them. What was not verified counts as dropped.
func (t *Task) Close(ctx context.Context) (*Report, error) {
	task, _, r, err := t.judged(ctx)
	if err != nil {
		return nil, err
	}
	if len(task.SinceClose)+len(task.Damage) == 0 {
		return nil, hint.Wrap(fmt.Errorf("task %s has no records to close", task.Name), "`claimpin task list` shows those that have")
	}
	closing := &record.Close{Retires: []record.ID{}}
	for _, rec := range slices.Concat(task.Closes, task.SinceClose) {
		closing.Retires = append(closing.Retires, rec.ID)
	}
	for _, d := range task.Damage {
		closing.Retires = append(closing.Retires, d.ID)
	}
	for _, item := range r.Items {
		if item.Blocks() {
			closing.Unverified = append(closing.Unverified, item.ID)
		}
	}
	if _, err := t.w.Write(ctx, task, func(rec *record.Record) { rec.Close = closing }); err != nil {
		return nil, err
	}
	return r, t.w.Release(task.Name)
}
