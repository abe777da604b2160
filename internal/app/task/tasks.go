package task

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/report"
)

// Tasks lists the current task and all that have records, by name.
func (t *Task) Tasks(ctx context.Context) ([]report.TaskSummary, error) {
	current, err := t.Project.LoadTask(ctx)
	if err != nil {
		return nil, err
	}
	names := append(t.Project.Store.TaskNames(), current.Name)
	var summaries []report.TaskSummary
	for _, name := range list.SortedSet(names) {
		task := t.Project.Store.Task(name)
		s := report.TaskSummary{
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

// Use binds a task to this worktree. The empty name goes back to the branch.
func (t *Task) Use(name string) error {
	if name != "" {
		if err := project.CheckTaskName(name); err != nil {
			return err
		}
	}
	return t.Project.Bind(name)
}

// Close retires all the task's records, and returns the last report on them.
func (t *Task) Close(ctx context.Context) (*report.Report, error) {
	judged, err := t.judgeWithoutForecast(ctx)
	if err != nil {
		return nil, err
	}
	task := judged.op.Task
	if len(task.SinceClose)+len(task.Damage) == 0 {
		return nil, fault.New(fault.ErrNotFound, "task "+task.Name+" has no records to close", "`claimpin task list` shows those that have")
	}
	closing := &record.Close{Retires: []record.ID{}}
	for _, r := range slices.Concat(task.Closes, task.SinceClose) {
		closing.Retires = append(closing.Retires, r.ID)
	}
	for _, d := range task.Damage {
		closing.Retires = append(closing.Retires, d.ID)
	}
	for _, item := range judged.Report.Items {
		if item.Blocks() && !judged.ranNoTests(item) {
			closing.Unverified = append(closing.Unverified, item.ID)
		}
	}
	if err := judged.op.Write(ctx, func(r *record.Record) { r.Close = closing }); err != nil {
		return nil, err
	}
	return judged.Report, t.Project.Release(task.Name)
}
