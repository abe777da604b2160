package checkpoint

import (
	"context"
	"fmt"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/workspace"
)

// Requirements returns what Require would ask for, as judged now, and records
// nothing. Without REFs it lists what the task requires already.
func (t *Task) Requirements(ctx context.Context, refs ...string) ([]Item, error) {
	task, resolved, err := t.resolve(ctx, refs)
	if err != nil {
		return nil, err
	}
	return t.checklist(ctx, task, resolved)
}

// Require asks for a verified claim on every requirement under the REFs, also
// on one that is added later. It returns those that are there now.
func (t *Task) Require(ctx context.Context, refs ...string) ([]Item, error) {
	task, resolved, err := t.resolve(ctx, refs)
	if err != nil {
		return nil, err
	}
	for _, ref := range resolved {
		if holder := t.holder(task, string(ref)); holder != "" && holder != record.KindRequire {
			return nil, fmt.Errorf("require %s: %w", ref, t.inUse(task, string(ref), holder))
		}
	}
	for _, ref := range resolved {
		if task, err = t.w.Write(ctx, task, func(r *record.Record) { r.Require = &record.Require{Ref: ref} }); err != nil {
			return nil, err
		}
	}
	return t.checklist(ctx, task, resolved)
}

// resolve returns the canonical form of REFs that all match.
func (t *Task) resolve(ctx context.Context, typed []string) (*ledger.Task, []spec.Ref, error) {
	task, err := t.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	source := t.w.Source(ctx)
	refs, err := workspace.Each(typed, func(typed string) (spec.Ref, error) {
		ref, err := t.w.Ref(typed)
		if err != nil {
			return "", err
		}
		if _, err := source.Requirements(ref); err != nil {
			return "", requirementError(ref, err)
		}
		if one, err := source.Requirement(ref); err == nil {
			ref = one.Ref // a directory has no other spelling
		}
		return ref, nil
	})
	return task, distinct(refs), err
}

func (t *Task) checklist(ctx context.Context, task *ledger.Task, refs []spec.Ref) ([]Item, error) {
	j, err := t.w.Judge(ctx)
	if err != nil {
		return nil, err
	}
	items := []Item{}
	for _, item := range j.Checklist(task, refs) {
		items = append(items, item.Listed())
	}
	return items, nil
}
