package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/history"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

// Event is one record as history tells it: what, who, when and at which commit.
type Event = history.Event

// History returns the task's records that were written at or after since,
// ancestors first. It includes those that were superseded, dropped or closed.
func (t *Task) History(ctx context.Context, since time.Time) ([]Event, error) {
	task, err := t.load(ctx)
	if err != nil {
		return nil, err
	}
	j, err := t.w.Judge(ctx)
	if err != nil {
		return nil, err
	}
	return events(j, slices.DeleteFunc(slices.Clone(task.All), func(r *record.Record) bool { return r.At.Before(since) })), nil
}

// Shown is one item with its past.
type Shown struct {
	ID string `json:"id"`
	// Item is nil for what is not judged: a guess, a todo, a single record, or
	// something superseded or dropped.
	Item *Item `json:"item,omitempty"`
	// History is the item's chain of runs, steps or corrections, oldest first.
	History []Event `json:"history"`
}

// Show returns the item with that ID, or the record whose ID starts with it.
func (t *Task) Show(ctx context.Context, id string) (Shown, error) {
	shown, _, j, chain, err := t.lookUp(ctx, id)
	if err == nil {
		shown.History = events(j, chain)
	}
	return shown, err
}

// Log returns the stored output of a check, a run, an effect, or a claim's checks.
func (t *Task) Log(ctx context.Context, id string) ([]byte, error) {
	shown, task, j, chain, err := t.lookUp(ctx, id)
	if err != nil {
		return nil, err
	}
	var sources []*record.Record
	switch item := shown.Item; {
	case item != nil && item.Run != nil:
		sources = []*record.Record{j.Check(task, id).Run}
	case item != nil && len(item.Checks) > 0:
		for _, name := range item.Checks {
			sources = append(sources, j.Check(task, name).Run)
		}
	default:
		for _, r := range chain {
			if r.Run != nil || r.Effect != nil && (sources == nil || r.Effect.Witness == record.ByExit) {
				sources = []*record.Record{r}
			}
		}
	}
	if sources = slices.DeleteFunc(sources, func(r *record.Record) bool { return r == nil }); len(sources) == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s has no run, and so no log", id), "`claimpin show "+id+"` says what it has")
	}
	var all []byte
	for _, r := range sources {
		log, err := t.logOf(r)
		if err != nil {
			return nil, err
		}
		if len(sources) > 1 {
			all = fmt.Appendf(all, "==> %s <==\n", r.Item())
		}
		all = append(all, log...)
	}
	return all, nil
}

func (t *Task) logOf(r *record.Record) ([]byte, error) {
	name := cmp.Or(r.Effect, &record.Effect{}).Log
	if r.Run != nil {
		name = r.Run.Log
	}
	if name == "" {
		return nil, nil
	}
	log, err := t.w.Store.Blob(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !r.Stored:
		return nil, hint.Wrap(fmt.Errorf("the log of %s was withheld by the machine that ran it", r.Item()), "export or push there with --logs, or run it here")
	case err != nil:
		return nil, hint.Wrap(fmt.Errorf("the log of %s cannot be read: %w", r.Item(), err), "run it again for a new one")
	}
	return log, nil
}

func (t *Task) lookUp(ctx context.Context, id string) (Shown, *ledger.Task, *judge.Judge, []*record.Record, error) {
	task, j, r, err := t.judged(ctx)
	if err != nil {
		return Shown{}, nil, nil, nil, err
	}
	if ref, err := t.w.Ref(id); err == nil && find(r, id) == nil && find(r, string(ref)) != nil {
		id = string(ref)
	}
	shown, chain := Shown{ID: id, Item: find(r, id)}, history.RecordsAbout(task.All, id)
	if _, configured := t.w.Config.Checks[id]; configured && shown.Item == nil {
		shown.Item = new(j.Check(task, id).Item.Listed())
	}
	runs := slices.Clone(task.All)
	for _, item := range r.Items {
		if item.Run != nil && task.Record(record.ID(item.Run.ID)) == nil {
			borrowed := j.Check(task, item.ID).Run
			if runs = append(runs, borrowed); item.ID == id {
				chain = append(chain, borrowed)
			}
		}
	}
	const shortest = 4
	if shown.Item == nil && len(chain) == 0 && len(id) >= shortest {
		chain = slices.DeleteFunc(runs, func(r *record.Record) bool { return !strings.HasPrefix(string(r.ID), id) })
		if len(chain) > 1 {
			return shown, nil, nil, nil, hint.Wrap(fmt.Errorf("%d records have an ID that starts with %s", len(chain), id), "give more of it")
		}
	}
	if shown.Item == nil && len(chain) == 0 {
		err = notFound("item or record", id, task.Name, t.ids(task))
	}
	return shown, task, j, chain, err
}

func events(j *judge.Judge, records []*record.Record) []Event {
	all := []Event{}
	for _, r := range records {
		all = append(all, history.NewEvent(r, j.Trust(r)))
	}
	return all
}
