package task

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/gate"
	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Judgement is a task as it was judged at one moment. A prompt or a checkpoint
// can be made from it without judging the task again.
type Judgement struct {
	Report *report.Report

	op    *operation
	judge *judge.Judge
	notes *notes.Book // read when it is first needed
}

// Judge judges the task's records, saved or not, and foresees the gate. It runs no check.
func (t *Task) Judge(ctx context.Context) (*Judgement, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	return op.verify(ctx)
}

// Verify returns the report of Judge.
func (t *Task) Verify(ctx context.Context) (*report.Report, error) {
	judged, err := t.Judge(ctx)
	if err != nil {
		return nil, err
	}
	return judged.Report, nil
}

// VerifyCheckpoint judges, against the present, the records that an earlier
// checkpoint covers.
func (t *Task) VerifyCheckpoint(ctx context.Context, id string) (*report.Report, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	saved, err := op.findCheckpoint(id)
	if err != nil {
		return nil, err
	}
	j, err := op.Present.Judge()
	if err != nil {
		return nil, err
	}
	j.TaskNow, op.Task = op.Task, op.Task.AsOf(saved)
	return op.report(ctx, j)
}

func (op *operation) findCheckpoint(prefix string) (*record.Record, error) {
	all := list.Filter(op.Task.All, func(r *record.Record) bool { return r.Checkpoint != nil })
	found := list.Filter(all, func(r *record.Record) bool {
		return prefix != "" && strings.HasPrefix(string(r.ID), strings.ToLower(prefix))
	})
	if len(found) == 1 {
		return found[0], nil
	}
	way := "`claimpin save` makes one"
	if len(all) > 0 {
		var newest []string
		for _, r := range all[max(0, len(all)-5):] {
			newest = append(newest, r.ID.Short())
		}
		way = "its newest are " + strings.Join(newest, ", ") + "; `claimpin history` lists all"
	}
	return nil, fault.New(fault.ErrNotFound, fmt.Sprintf("%q names %d checkpoints of task %s", prefix, len(found), op.Task.Name), way)
}

// verify is judgeTask with the gate's forecast.
func (op *operation) verify(ctx context.Context) (*Judgement, error) {
	forecast := gate.StartForecast(ctx, op.Recorder)
	defer forecast.Close()
	judged, err := op.judgeTask(ctx)
	if err != nil {
		return nil, err
	}
	forecast.AddTo(ctx, judged.Report)
	return judged, nil
}

// judgeWithoutForecast is Judge for an operation that needs only the task's own items.
func (t *Task) judgeWithoutForecast(ctx context.Context) (*Judgement, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	return op.judgeTask(ctx)
}

func (op *operation) judgeTask(ctx context.Context) (*Judgement, error) {
	j, err := op.Present.Judge()
	if err != nil {
		return nil, err
	}
	r, err := op.report(ctx, j)
	if err != nil {
		return nil, err
	}
	return &Judgement{Report: r, op: op, judge: j}, nil
}

// report judges the task with j, and adds the drift since its newest checkpoint.
func (op *operation) report(ctx context.Context, j *judge.Judge) (*report.Report, error) {
	saved := op.Task.Checkpoint()
	head, err := op.Project.Tree.Head()
	if err != nil {
		return nil, err
	}
	// git counts commits while the tree is scanned.
	counted := make(chan report.Drift, 1)
	go func() { counted <- commitsSince(ctx, op.Project.Tree.Root, saved, head) }()
	r := j.Task(op.Task)
	if saved != nil {
		changes := op.Present.Changes(gitstate.Scope{}, saved.Checkpoint.Content)
		r.Checkpoint = describeCheckpoint(saved, <-counted)
		for _, change := range list.First(changes, judge.MaxFiles) {
			r.Checkpoint.Drift.Files = append(r.Checkpoint.Drift.Files, change.Path)
		}
	}
	if len(op.Task.SinceClose) == 0 {
		r.OtherTasks = slices.DeleteFunc(op.Project.Store.OpenTasks(), func(name string) bool { return name == op.Task.Name })
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := op.Present.ScanErr(); err != nil {
		return nil, err
	}
	r.Finish()
	return r, nil
}

// item returns the report's item with that ID, or nil.
func (j *Judgement) item(id string) *report.Item { return findItem(j.Report, id) }

func findItem(r *report.Report, id string) *report.Item {
	for i := range r.Items {
		if r.Items[i].ID == id {
			return &r.Items[i]
		}
	}
	return nil
}

// judgeItem judges one claim or effect that has just been written.
func (op *operation) judgeItem(id string) (report.Item, error) {
	j, err := op.Present.Judge()
	if err != nil {
		return report.Item{}, err
	}
	return j.Item(op.Task, id).Listed(), nil
}
