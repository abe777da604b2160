package checkpoint

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Todo records something that remains unresolved. An empty ID stands for a slug
// of the text. A todo is listed and never judged.
func (t *Task) Todo(ctx context.Context, text, id string) (Entry, error) {
	text, err := sentence("todo", text)
	if err != nil {
		return Entry{}, err
	}
	task, err := t.load(ctx)
	if err != nil {
		return Entry{}, err
	}
	if id == "" {
		id = t.defaultID(task, record.KindTodo, text)
	}
	if err := t.available(task, id, record.KindTodo); err != nil {
		return Entry{}, err
	}
	if old := task.Latest(record.KindTodo, id); len(old) > 0 && old[0].Todo.Text != text {
		return Entry{}, t.inUse(task, id, record.KindTodo)
	}
	_, err = t.w.Write(ctx, task, func(r *record.Record) { r.Todo = &record.Todo{ID: id, Text: text} })
	return Entry{ID: id, Text: text}, err
}

// Dropped says what an item was when it was dropped. A todo or a guess has no Verdict.
type Dropped struct {
	ID      string  `json:"id"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Stays marks a check that is still judged, since it is required or cited.
	Stays bool `json:"stays,omitempty"`
}

// Drop retires items, todos, requires or notes; history keeps them. Reports warn of
// one that was not verified. If an ID is unknown, nothing is dropped.
func (t *Task) Drop(ctx context.Context, why string, ids ...string) ([]Dropped, error) {
	why, err := storable("reason", why)
	if err != nil {
		return nil, err
	}
	task, j, r, err := t.judged(ctx)
	if err != nil {
		return nil, err
	}
	ids, book, noteNames, err := t.splitNotes(task, ids)
	if err != nil {
		return nil, err
	}
	var drops []*record.Drop
	for _, id := range ids {
		drop := t.dropOf(j, task, r, id)
		if ref, err := t.w.Ref(id); drop == nil && err == nil {
			drop = t.dropOf(j, task, r, string(ref))
			if one, err := j.Present.Requirement(ref); drop == nil && err == nil {
				drop = t.dropOf(j, task, r, string(one.Ref))
			}
		}
		if drop == nil {
			return nil, notFound("item", id, task.Name, t.ids(task))
		}
		drop.Why, drops = why, append(drops, drop)
	}
	var dropped []Dropped
	for _, drop := range drops {
		if task, err = t.w.Write(ctx, task, func(r *record.Record) { r.Drop = drop }); err != nil {
			return dropped, err
		}
		dropped = append(dropped, Dropped{ID: drop.ID, Verdict: drop.Verdict})
	}
	if slices.ContainsFunc(drops, func(d *record.Drop) bool { return d.Type == report.TypeCheck }) {
		after := j.Task(task)
		for i := range dropped {
			dropped[i].Stays = find(after, dropped[i].ID) != nil
		}
	}
	for _, name := range noteNames {
		if err := book.Drop(ctx, name, why); err != nil {
			return dropped, err
		}
		dropped = append(dropped, Dropped{ID: name})
	}
	return dropped, nil
}

// dropOf returns nil where the task has nothing with that ID.
func (t *Task) dropOf(j *judge.Judge, task *ledger.Task, r *Report, id string) *record.Drop {
	for _, d := range task.UndroppedDamage() {
		if !d.Bundle && (id == d.ID.Short() || id == string(d.ID)) {
			return &record.Drop{ID: string(d.ID), Type: report.TypeRecord, Verdict: d.Verdict}
		}
	}
	if len(task.Undropped(record.KindRequire, id)) > 0 {
		drop := &record.Drop{ID: id, Type: report.TypeRequirement, Verdict: Verified}
		for _, item := range j.Checklist(task, []spec.Ref{spec.Ref(id)}) {
			if item.Verdict.Compare(drop.Verdict) < 0 && find(r, item.ID) != nil {
				drop.Verdict = item.Verdict
			}
		}
		return drop
	}
	if item := find(r, id); item != nil && item.Type != report.TypeRecord {
		return &record.Drop{ID: id, Type: item.Type, Verdict: item.Verdict}
	}
	if slices.ContainsFunc(slices.Concat(r.Todos, r.Guesses), func(e report.Entry) bool { return e.ID == id }) {
		return &record.Drop{ID: id}
	}
	return nil
}
