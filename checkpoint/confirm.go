package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/report"
)

// ConfirmOptions says which claims to confirm.
type ConfirmOptions struct {
	// IDs name claims or, where the task has no such ID, notes.
	IDs []string
	// Accepting, if set, is shown each claim's differences before any check runs.
	Accepting func(claim string, differences []Reason)
}

// Confirmed is the result of Confirm.
type Confirmed struct {
	Outcomes []Outcome `json:"outcomes"`
	// Items are those that were pinned anew, as they stand now.
	Items []Item `json:"items"`
	// Refused names those with a check that did not pass. Their pins stay.
	Refused []string `json:"refused"`
}

// Confirm accepts the present requirements, commands and files of claims. It
// follows a section that moved, runs each claim's checks, and pins anew only
// if they pass.
func (t *Task) Confirm(ctx context.Context, options ConfirmOptions) (result Confirmed, err error) {
	result = Confirmed{Items: []Item{}, Refused: []string{}}
	task, err := t.load(ctx)
	if err != nil {
		return result, err
	}
	j, err := t.w.Judge(ctx)
	if err != nil {
		return result, err
	}
	ids, book, noteNames, err := t.splitNotes(task, options.IDs)
	if err != nil {
		return result, err
	}
	if options.Accepting == nil {
		options.Accepting = func(string, []Reason) {}
	}
	var renewals []*renewal
	var checks []string
	for _, id := range ids {
		r, err := t.renew(ctx, j, task, id)
		if err != nil {
			return result, err
		}
		renewals, checks = append(renewals, r), append(checks, r.checks...)
	}
	plans, err := workspace.Each(distinct(checks), func(name string) (workspace.Plan, error) { return t.w.Plan(task, name) })
	if err != nil {
		return result, err
	}
	for _, r := range renewals {
		options.Accepting(r.claim.ID, r.differences)
	}
	for _, name := range noteNames {
		note, err := book.Confirm(ctx, name)
		if err != nil {
			return result, err
		}
		options.Accepting(name, note.Accepted)
		result.Items = append(result.Items, note.Item.Listed())
	}
	if result.Outcomes, err = t.execute(ctx, task, plans); err != nil {
		return result, err
	}
	for _, r := range renewals {
		if slices.ContainsFunc(r.checks, func(name string) bool { return !passed(result.Outcomes, name) }) {
			result.Refused = append(result.Refused, r.claim.ID)
			continue
		}
		item, err := t.repin(ctx, r)
		if err != nil {
			return result, err
		}
		result.Items = append(result.Items, item)
	}
	return result, nil
}

func passed(outcomes []Outcome, check string) bool {
	return slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Item.ID == check && o.Status == 0 })
}

// renewal is a claim with the pins that it will have if its checks pass.
type renewal struct {
	claim       record.Claim
	checks      []string
	differences []Reason
	// from are the statements that were read, and shown.
	from []*record.Record
}

func (t *Task) renew(ctx context.Context, j *judge.Judge, task *ledger.Task, id string) (*renewal, error) {
	current := task.Latest(record.KindClaim, id)
	if len(current) == 0 {
		return nil, notFound("claim", id, task.Name, task.Items(record.KindClaim))
	}
	old := judge.MergeClaim(task, current)
	if old.Guess {
		return nil, hint.Wrap(fmt.Errorf("%s is a guess, which has nothing to confirm", id), "state it as a claim, with --check and --supersedes "+id)
	}
	item := j.Item(task, id)
	r := &renewal{claim: record.Claim{ID: id, Text: old.Text, Confirmed: &record.Confirmation{}}, checks: item.Checks, from: current}
	if len(old.Checks)+len(old.Files)+len(old.Evidence) == 0 {
		return nil, hint.Wrap(fmt.Errorf("the claim %s cites no evidence, so nothing could confirm it", id),
			"first give it a check: "+report.Claimpin("claim", old.Text, "--id", id, "--check", "NAME").String())
	}
	source := t.w.Source(ctx)
	var errs []error
	for _, p := range old.Requirements {
		now, _, err := p.Follow(source)
		if err != nil {
			return nil, hint.Wrap(requirementError(p.Ref, err), "restore it; if it was both renamed and reworded, `claimpin drop "+id+"` and make the claim anew")
		}
		r.claim.Requirements = append(r.claim.Requirements, pin.Of(now))
	}
	for _, p := range old.Files {
		now, err := pinFile(source, p.Path)
		r.claim.Files, errs = append(r.claim.Files, now), append(errs, err)
	}
	for _, p := range old.Evidence {
		now, err := pinEvidence(source, p.Ref)
		r.claim.Evidence, errs = append(r.claim.Evidence, now), append(errs, err)
	}
	r.claim.Requirements, r.claim.Files, r.claim.Evidence = distinct(r.claim.Requirements), distinct(r.claim.Files), distinct(r.claim.Evidence)
	reworded, redactor := false, redact.New(os.Environ())
	for _, reason := range item.Reasons {
		if reason.Check == "" {
			r.differences = append(r.differences, reason)
			r.claim.Confirmed.Changes = append(r.claim.Confirmed.Changes, redactor.String(reason.String()))
			reworded = reworded || reason.Kind == report.KindRequirement && reason.Verdict == Changed
		}
	}
	r.claim.Confirmed.WithoutEdit = reworded && !t.edited(j, task, old, r.claim)
	return r, errors.Join(errs...)
}

// edited reports whether anything that the claim rests on has changed since it
// was pinned, apart from the requirements' own files.
func (t *Task) edited(j *judge.Judge, task *ledger.Task, old, now record.Claim) bool {
	isSpec := func(path string) bool {
		return slices.ContainsFunc(slices.Concat(old.Requirements, now.Requirements), func(p pin.Requirement) bool { return p.Ref.Path() == path })
	}
	for _, p := range old.Checks {
		defined := j.Check(task, p.Name).Defined
		if runs := task.RecordsOf(record.KindRun, p.Name); p.Inputs == "" && len(runs) > 0 {
			p.Inputs = runs[0].Run.Inputs.Before
		}
		if defined == nil || p.Inputs == "" {
			return true // nothing to compare with, so nothing to warn of
		}
		changes := j.Present.Changes(defined.Scope(judge.ProjectScope(t.w.Config)), p.Inputs)
		if slices.ContainsFunc(changes, func(c gitstate.Change) bool { return !isSpec(c.Path) }) {
			return true
		}
	}
	return slices.ContainsFunc(old.Files, func(p pin.File) bool { return !isSpec(p.Path) && !slices.Contains(now.Files, p) })
}

func (t *Task) repin(ctx context.Context, r *renewal) (Item, error) {
	task, err := t.w.Load(ctx)
	if err != nil {
		return Item{}, err
	}
	if !slices.EqualFunc(task.Latest(record.KindClaim, r.claim.ID), r.from, func(a, b *record.Record) bool { return a.ID == b.ID }) {
		return Item{}, hint.Wrap(fmt.Errorf("the claim %s was changed while its checks ran", r.claim.ID), "confirm it again")
	}
	for _, name := range r.checks {
		r.claim.Checks = append(r.claim.Checks, t.pinCheck(task, name))
	}
	if task, err = t.w.Write(ctx, task, func(rec *record.Record) { rec.Claim = &r.claim }); err != nil {
		return Item{}, err
	}
	return t.item(ctx, task, r.claim.ID)
}
