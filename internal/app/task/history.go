package task

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/history"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// shortestPrefix is how much of a record's ID a person must give.
const shortestPrefix = 4

// History returns the task's records that were written at or after since, ancestors first.
func (t *Task) History(ctx context.Context, since time.Time) ([]report.Event, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	j, err := op.Present.Judge()
	if err != nil {
		return nil, err
	}
	return events(j, list.Filter(op.Task.All, func(r *record.Record) bool { return !r.At.Before(since) })), nil
}

// Show returns the item with that ID, or the record whose ID starts with it.
func (t *Task) Show(ctx context.Context, id string) (report.Shown, error) {
	judged, found, err := t.lookUp(ctx, id)
	if err != nil {
		return report.Shown{}, err
	}
	return report.Shown{ID: found.id, Item: found.item, History: events(judged.judge, found.records)}, nil
}

// subject is what an ID names: an item, records, or both.
type subject struct {
	id      string
	item    *report.Item
	records []*record.Record
}

// lookUp judges the task, and finds what the ID names in it.
func (t *Task) lookUp(ctx context.Context, id string) (*Judgement, subject, error) {
	judged, err := t.judgeWithoutForecast(ctx)
	if err != nil {
		return nil, subject{}, err
	}
	found, err := judged.subject(id)
	return judged, found, err
}

func (j *Judgement) subject(id string) (subject, error) {
	task := j.op.Task
	if ref, err := j.op.Project.Ref(id); err == nil && j.item(id) == nil && j.item(string(ref)) != nil {
		id = string(ref)
	}
	found := subject{id: id, item: j.item(id), records: history.RecordsAbout(task.All, id)}
	if _, configured := j.op.Project.Config.Checks[id]; configured && found.item == nil {
		found.item = new(j.judge.Check(task, id).Item.Listed())
	}
	borrowed := j.borrowedRuns()
	found.records = append(found.records, list.Filter(borrowed, func(r *record.Record) bool { return r.Run.Check == id })...)
	if found.item != nil || len(found.records) > 0 {
		return found, nil
	}
	if len(id) >= shortestPrefix {
		found.records = list.Filter(slices.Concat(task.All, borrowed), func(r *record.Record) bool { return strings.HasPrefix(string(r.ID), id) })
	}
	switch len(found.records) {
	case 0:
		return subject{}, j.op.notFound("item or record", id, j.op.ids(ItemKinds))
	case 1:
		return found, nil
	default:
		return subject{}, fault.New(fault.ErrNotFound, fmt.Sprintf("%d records have an ID that starts with %s", len(found.records), id), "give more of it")
	}
}

// borrowedRuns returns the runs of other tasks on which the report's checks rest.
func (j *Judgement) borrowedRuns() []*record.Record {
	var runs []*record.Record
	for _, item := range j.Report.Items {
		if item.Run != nil && j.op.Task.Record(record.ID(item.Run.ID)) == nil {
			runs = append(runs, j.runOf(item.ID))
		}
	}
	return runs
}

func events(j *judge.Judge, records []*record.Record) []report.Event {
	all := []report.Event{}
	for _, r := range records {
		all = append(all, history.NewEvent(r, j.Trust(r)))
	}
	return all
}
