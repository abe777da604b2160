package task

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Drop retires items, todos, requires or notes. If an ID is unknown, nothing is dropped.
func (t *Task) Drop(ctx context.Context, why string, ids ...string) ([]report.Dropped, error) {
	why, err := cleanText("reason", why)
	if err != nil {
		return nil, err
	}
	judged, err := t.judgeWithoutForecast(ctx)
	if err != nil {
		return nil, err
	}
	op := judged.op
	named, err := op.splitNotes(ids)
	if err != nil {
		return nil, err
	}
	drops, err := list.Convert(named.ids, judged.dropOfTyped)
	if err != nil {
		return nil, err
	}
	var dropped []report.Dropped
	for _, drop := range drops {
		drop.Why = why
		if err := op.Write(ctx, func(r *record.Record) { r.Drop = drop }); err != nil {
			return dropped, err
		}
		dropped = append(dropped, report.Dropped{ID: drop.ID, Verdict: drop.Verdict})
	}
	if slices.ContainsFunc(drops, func(d *record.Drop) bool { return d.Type == report.TypeCheck }) {
		after := judged.judge.Task(op.Task)
		for i := range dropped {
			dropped[i].Stays = findItem(after, dropped[i].ID) != nil
		}
	}
	for _, name := range named.notes {
		if err := named.book.Drop(ctx, name, why); err != nil {
			return dropped, err
		}
		dropped = append(dropped, report.Dropped{ID: name})
	}
	return dropped, nil
}

// dropOfTyped tries what was typed as an ID, and then as a REF in each spelling.
func (j *Judgement) dropOfTyped(typed string) (*record.Drop, error) {
	if drop := j.dropOf(typed); drop != nil {
		return drop, nil
	}
	if ref, err := j.op.Project.Ref(typed); err == nil {
		if drop := j.dropOf(string(ref)); drop != nil {
			return drop, nil
		}
		requirement, err := j.op.Present.Requirement(ref)
		if drop := j.dropOf(string(requirement.Ref)); err == nil && drop != nil {
			return drop, nil
		}
	}
	return nil, j.op.notFound("item", typed, j.op.ids(ItemKinds))
}

// dropOf returns nil where the task has nothing with that ID.
func (j *Judgement) dropOf(id string) *record.Drop {
	task := j.op.Task
	for _, d := range task.UndroppedDamage() {
		if !d.Bundle && (id == d.ID.Short() || id == string(d.ID)) {
			return &record.Drop{ID: string(d.ID), Type: report.TypeRecord, Verdict: d.Verdict}
		}
	}
	if len(task.Undropped(record.KindRequire, id)) > 0 {
		worst := report.Verified
		for _, item := range j.judge.Checklist(task, []spec.Ref{spec.Ref(id)}) {
			if item.Verdict.Compare(worst) < 0 && j.item(item.ID) != nil {
				worst = item.Verdict
			}
		}
		return &record.Drop{ID: id, Type: report.TypeRequirement, Verdict: worst}
	}
	if item := j.item(id); item != nil && item.Type != report.TypeRecord {
		return &record.Drop{ID: id, Type: item.Type, Verdict: item.Verdict, NoTests: j.ranNoTests(*item)}
	}
	if slices.ContainsFunc(slices.Concat(j.Report.Todos, j.Report.Guesses), func(e report.Entry) bool { return e.ID == id }) {
		return &record.Drop{ID: id}
	}
	return nil
}

// ranNoTests reports whether the item is a check that found no test to run, as
// after a mistyped filter. One that did not build has failed, and is not such a check.
func (j *Judgement) ranNoTests(item report.Item) bool {
	if item.Type != report.TypeCheck || item.Run == nil {
		return false
	}
	tests := j.runOf(item.ID).Run.Tests
	return tests != nil && tests.Counted && tests.Ran() == 0 && len(tests.Problems) == 0
}
