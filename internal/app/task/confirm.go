package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// ConfirmOptions says which claims to confirm. See checkpoint.ConfirmOptions.
type ConfirmOptions struct {
	IDs       []string
	Accepting func(claim string, differences []report.Reason)
}

// Confirm accepts the present requirements, commands and files of claims. It
// runs each claim's checks, and pins anew only if they pass.
func (t *Task) Confirm(ctx context.Context, options ConfirmOptions) (report.Confirmed, error) {
	result := report.Confirmed{Items: []report.Item{}, Refused: []string{}}
	op, err := t.begin(ctx)
	if err != nil {
		return result, err
	}
	named, err := op.splitNotes(options.IDs)
	if err != nil {
		return result, err
	}
	confirmations, err := list.Convert(named.ids, op.prepareConfirmation)
	if err != nil {
		return result, err
	}
	var checks []string
	for _, c := range confirmations {
		checks = append(checks, c.checks...)
	}
	plans, err := list.Convert(list.Distinct(checks), op.Plan)
	if err != nil {
		return result, err
	}
	if options.Accepting == nil {
		options.Accepting = func(string, []report.Reason) {}
	}
	for _, c := range confirmations {
		options.Accepting(c.claim.ID, c.differences)
	}
	for _, name := range named.notes {
		note, err := named.book.Confirm(ctx, name)
		if err != nil {
			return result, err
		}
		options.Accepting(name, note.Accepted)
		result.Items = append(result.Items, note.Item.Listed())
	}
	e := op.newExecution(ctx)
	err = e.run(plans)
	result.Outcomes = e.outcomes
	if err != nil {
		return result, err
	}
	for _, c := range confirmations {
		passed, err := op.passed(c, result.Outcomes)
		if err != nil {
			return result, err
		}
		if !passed {
			result.Refused = append(result.Refused, c.claim.ID)
			continue
		}
		item, err := op.storeConfirmation(ctx, c)
		if err != nil {
			return result, err
		}
		result.Items = append(result.Items, item)
	}
	return result, nil
}

// confirmation is a claim with the pins that it will have if its checks pass.
type confirmation struct {
	claim       record.Claim
	checks      []string
	differences []report.Reason
	// replaces are the claim's records when the differences were found.
	replaces []*record.Record
}

// passed reports whether a claim's checks have just passed or, where it cites
// tests, whether they have just run and those tests passed.
func (op *operation) passed(c *confirmation, outcomes []report.Outcome) (bool, error) {
	byTests := len(c.claim.Tests) > 0
	for _, check := range c.checks {
		if !slices.ContainsFunc(outcomes, func(o report.Outcome) bool { return o.Item.ID == check && (o.Status == 0 || byTests) }) {
			return false, nil
		}
	}
	if !byTests {
		return true, nil
	}
	j, err := op.Present.Judge()
	return err == nil && j.TestsPass(op.Task, c.claim.Tests, c.checks), err
}

func (op *operation) prepareConfirmation(id string) (*confirmation, error) {
	latest := op.Task.Latest(record.KindClaim, id)
	if len(latest) == 0 {
		return nil, op.notFound("claim", id, op.Task.Items(record.KindClaim))
	}
	old := withoutUncited(judge.MergeClaim(op.Task, latest))
	if old.Guess {
		return nil, fault.New(fault.ErrInvalid, id+" is a guess, which has nothing to confirm", "state it as a claim, with --check and --supersedes "+id)
	}
	if len(old.Checks)+len(old.Files)+len(old.Evidence) == 0 {
		return nil, fault.New(fault.ErrInvalid, "the claim "+id+" cites no evidence, so nothing could confirm it",
			"first give it a check: "+report.Claimpin("claim", old.Text, "--id", id, "--check", "NAME").String())
	}
	j, err := op.Present.Judge()
	if err != nil {
		return nil, err
	}
	item := j.Item(op.Task, id)
	c := &confirmation{checks: item.Checks, replaces: latest}
	if c.claim, err = op.pinAnew(old); err != nil {
		return nil, err
	}
	c.differences = list.Filter(item.Reasons, isAboutPin)
	redactor, reworded := redact.New(os.Environ()), false
	for _, reason := range c.differences {
		c.claim.Confirmed.Changes = append(c.claim.Confirmed.Changes, redactor.String(reason.String()))
		reworded = reworded || reason.Kind == report.KindRequirement && reason.Verdict == report.Changed
	}
	c.claim.Confirmed.WithoutEdit = reworded && !op.editedSince(j, old, c.claim)
	return c, nil
}

// isAboutPin reports whether a claim's reason is a difference in something that
// it pinned. Confirming accepts no other: a check's run and a crosscheck must be made.
func isAboutPin(reason report.Reason) bool { return reason.Check == "" && reason.Subject != "" }

// pinAnew returns a claim with its requirements, files and evidence as they are now.
func (op *operation) pinAnew(old record.Claim) (record.Claim, error) {
	claim := record.Claim{ID: old.ID, Text: old.Text, Confirmed: &record.Confirmation{}}
	claim.Tests, claim.FailsBefore = old.Tests, old.FailsBefore && len(old.Checks) > 0
	var errs [3]error
	claim.Requirements, errs[0] = pinAll(old.Requirements, func(p pin.Requirement) (pin.Requirement, error) {
		now, _, err := p.Follow(op.Present)
		if err != nil {
			return p, hint.Wrap(requirementError(p.Ref, err), "restore it; if it was both renamed and reworded, `claimpin drop "+old.ID+"` and make the claim anew")
		}
		return pin.Of(now), nil
	})
	claim.Files, errs[1] = pinAll(old.Files, func(p pin.File) (pin.File, error) { return op.pinFile(p.Path) })
	claim.Evidence, errs[2] = pinAll(old.Evidence, func(p pin.Evidence) (pin.Evidence, error) { return op.pinEvidence(p.Ref) })
	return claim, errors.Join(errs[:]...)
}

// editedSince reports whether anything that the claim rests on has changed since
// it was pinned, apart from the requirements' own files.
func (op *operation) editedSince(j *judge.Judge, old, now record.Claim) bool {
	isSpec := func(path string) bool {
		return slices.ContainsFunc(slices.Concat(old.Requirements, now.Requirements), func(p pin.Requirement) bool { return p.Ref.Path() == path })
	}
	for _, p := range old.Checks {
		defined := j.Check(op.Task, p.Name).Defined
		if runs := op.Task.RecordsOf(record.KindRun, p.Name); p.Inputs == "" && len(runs) > 0 {
			p.Inputs = runs[0].Run.Inputs.Before
		}
		if defined == nil || p.Inputs == "" {
			return true // nothing to compare with, so nothing to warn of
		}
		changes := op.Present.Changes(j.Scope(defined.Definition), p.Inputs)
		if slices.ContainsFunc(changes, func(c gitstate.Change) bool { return !isSpec(c.Path) }) {
			return true
		}
	}
	return slices.ContainsFunc(old.Files, func(p pin.File) bool { return !isSpec(p.Path) && !slices.Contains(now.Files, p) })
}

func (op *operation) storeConfirmation(ctx context.Context, c *confirmation) (report.Item, error) {
	if err := op.Reload(ctx); err != nil {
		return report.Item{}, err
	}
	sameRecord := func(a, b *record.Record) bool { return a.ID == b.ID }
	if !slices.EqualFunc(op.Task.Latest(record.KindClaim, c.claim.ID), c.replaces, sameRecord) {
		return report.Item{}, fault.New(fault.ErrConflict, fmt.Sprintf("the claim %s was changed while its checks ran", c.claim.ID), "confirm it again")
	}
	for _, name := range c.checks {
		c.claim.Checks = append(c.claim.Checks, op.pinCheck(name))
	}
	if err := op.Write(ctx, func(r *record.Record) { r.Claim = &c.claim }); err != nil {
		return report.Item{}, err
	}
	return op.judgeItem(c.claim.ID)
}
