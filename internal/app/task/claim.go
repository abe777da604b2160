package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Claim is a sentence with what it rests on. See checkpoint.Claim.
type Claim struct {
	Text         string
	ID           string
	Checks       []string
	Requirements []string
	Files        []string
	Evidence     []string
	Guess        bool
	Supersedes   string
	Tests        []string
	FailsBefore  bool
}

// Claim records a claim and returns it as judged now; a guess has no verdict.
func (t *Task) Claim(ctx context.Context, claim Claim) (report.Item, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return report.Item{}, err
	}
	draft, err := op.draftClaim(claim)
	if err != nil {
		return report.Item{}, err
	}
	return op.storeClaim(ctx, draft)
}

// draftClaim checks a claim, and pins all that it cites except its checks,
// which may be about to run.
func (op *operation) draftClaim(claim Claim) (*record.Claim, error) {
	text, err := requiredText("claim", claim.Text)
	if err != nil {
		return nil, err
	}
	draft := &record.Claim{ID: claim.ID, Text: text, Guess: claim.Guess, Supersedes: claim.Supersedes}
	if draft.ID == "" {
		draft.ID = op.defaultID(record.KindClaim, text)
		if slices.Contains(claim.Checks, draft.ID) {
			draft.ID = op.defaultID(record.KindClaim, text+" claim")
		}
	}
	if draft.Supersedes == draft.ID && len(op.Task.Latest(record.KindClaim, draft.ID)) > 0 {
		draft.Supersedes = ""
	}
	if err := op.checkID(draft.ID, record.KindClaim); err != nil {
		return nil, err
	}
	for _, name := range list.Distinct(claim.Checks) {
		if name == draft.ID {
			return nil, op.idInUse(name, record.KindRun)
		}
		if err := op.checkID(name, record.KindRun); err != nil {
			return nil, err
		}
		draft.Checks = append(draft.Checks, record.CheckPin{Name: name})
	}
	if err := citeTests(draft, claim); err != nil {
		return nil, err
	}
	if _, err := op.replacedBy(draft); err != nil {
		return nil, err
	}
	var errs [3]error
	draft.Requirements, errs[0] = pinAll(claim.Requirements, op.pinTypedRequirement)
	draft.Files, errs[1] = pinAll(claim.Files, op.pinTypedFile)
	draft.Evidence, errs[2] = pinAll(claim.Evidence, op.pinEvidence)
	return draft, cmp.Or(errs[:]...)
}

// replacedBy returns, merged into one, the claims that a draft takes the place of.
func (op *operation) replacedBy(draft *record.Claim) (record.Claim, error) {
	old := op.Task.Latest(record.KindClaim, draft.ID)
	if draft.Supersedes != "" {
		superseded := op.Task.Latest(record.KindClaim, draft.Supersedes)
		// Saying a correction again is harmless; its pins are inherited already.
		saidBefore := len(old) > 0 && slices.ContainsFunc(op.Task.RecordsOf(record.KindClaim, draft.ID), func(r *record.Record) bool {
			return r.Claim.Supersedes == draft.Supersedes
		})
		if len(superseded) == 0 && !saidBefore {
			return record.Claim{}, op.notFound("live claim", draft.Supersedes, op.Task.Items(record.KindClaim))
		}
		old = slices.Concat(old, superseded)
	}
	// A guess was never judged, so it has no pins to inherit.
	merged := judge.MergeClaim(op.Task, list.Filter(old, func(r *record.Record) bool { return !r.Claim.Guess }))
	if draft.Guess && !merged.Guess {
		return merged, fault.New(fault.ErrInvalid, fmt.Sprintf("a guess cannot supersede the claim %s", merged.ID),
			"give the guess an ID of its own; if the claim is wrong, `claimpin drop "+merged.ID+"`")
	}
	return merged, nil
}

// storeClaim pins a draft's checks, and stores it with what it inherits.
func (op *operation) storeClaim(ctx context.Context, draft *record.Claim) (report.Item, error) {
	old, err := op.replacedBy(draft)
	if err != nil {
		return report.Item{}, err
	}
	for i, p := range draft.Checks {
		draft.Checks[i] = op.pinCheck(p.Name)
	}
	op.inheritFromEarlierTasks(ctx, draft)
	op.inherit(draft, old)
	if err := op.Write(ctx, func(r *record.Record) { r.Claim = draft }); err != nil {
		return report.Item{}, err
	}
	if draft.Guess {
		return report.Item{Type: report.TypeClaim, ID: draft.ID, Text: draft.Text}.Listed(), nil
	}
	return op.judgeItem(draft.ID)
}
