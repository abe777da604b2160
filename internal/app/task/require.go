package task

import (
	"context"
	"fmt"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Requirements returns what Require would ask for, as judged now, and records nothing.
func (t *Task) Requirements(ctx context.Context, typed ...string) ([]report.Item, error) {
	op, refs, err := t.beginOnRefs(ctx, typed)
	if err != nil {
		return nil, err
	}
	return op.checklist(refs)
}

// Require asks for a verified claim on every requirement under the REFs.
func (t *Task) Require(ctx context.Context, typed ...string) ([]report.Item, error) {
	op, refs, err := t.beginOnRefs(ctx, typed)
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		if other := op.kindOf(string(ref)); other != "" && other != record.KindRequire {
			return nil, fmt.Errorf("require %s: %w", ref, op.idInUse(string(ref), other))
		}
	}
	for _, ref := range refs {
		if err := op.Write(ctx, func(r *record.Record) { r.Require = &record.Require{Ref: ref} }); err != nil {
			return nil, err
		}
	}
	return op.checklist(refs)
}

// Outside lists the text under the REFs that belongs to no requirement. Without
// REFs it takes those that the task requires.
func (t *Task) Outside(ctx context.Context, typed ...string) ([]spec.Passage, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	refs, err := list.Convert(typed, op.Project.Ref)
	if err != nil {
		return nil, err
	}
	if len(typed) == 0 {
		refs = op.requiredRefs()
	}
	return op.Present.Specs().Edition(list.Distinct(refs)...).Outside(), nil
}

// beginOnRefs begins an operation, and returns each typed REF once, as its file spells it.
func (t *Task) beginOnRefs(ctx context.Context, typed []string) (*operation, []spec.Ref, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, nil, err
	}
	refs, err := list.Convert(typed, op.canonicalRef)
	return op, list.Distinct(refs), err
}

func (op *operation) requiredRefs() []spec.Ref {
	var refs []spec.Ref
	for _, ref := range op.Task.Items(record.KindRequire) {
		refs = append(refs, spec.Ref(ref))
	}
	return refs
}

// canonicalRef fails unless the REF has requirements under it.
func (op *operation) canonicalRef(typed string) (spec.Ref, error) {
	ref, err := op.Project.Ref(typed)
	if err != nil {
		return "", err
	}
	if _, err := op.Present.Requirements(ref); err != nil {
		return "", requirementError(ref, err)
	}
	if one, err := op.Present.Requirement(ref); err == nil {
		ref = one.Ref // a directory has no other spelling
	}
	return ref, nil
}

func (op *operation) checklist(refs []spec.Ref) ([]report.Item, error) {
	j, err := op.Present.Judge()
	if err != nil {
		return nil, err
	}
	items := []report.Item{}
	for _, item := range j.Checklist(op.Task, refs) {
		items = append(items, item.Listed())
	}
	return items, nil
}
