package gate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/crosscheck"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// sameBase reports whether a crosscheck had the old files that this change has.
func (g *gate) sameBase(c *record.Crosscheck) bool {
	if c.Base.Commit == g.base.Fork.Commit {
		return true
	}
	// On the default branch a crosscheck keeps its base, although each commit moves the forecast's.
	if g.forecast && g.Base == "HEAD" && c.Base.Default {
		return true
	}
	policy := g.project.Config
	inputs, err := g.recorder.Present.Manifest(judge.CrosscheckScope(policy, policy.Checks[c.Check].Definition()))
	return err == nil && crosscheck.BaseInputs(g.base.Fork, inputs) == c.Base.Inputs && g.base.Fork.Err() == nil
}

// runCrosschecks makes, with Run, each crosscheck that blocks, unless its check
// has failed. It then judges the change again.
func (r *runs) runCrosschecks(ctx context.Context) (err error) {
	if !r.Run {
		return nil
	}
	var due []string
	for _, item := range r.judged.report.Items {
		check := strings.TrimPrefix(item.ID, record.CrosscheckPrefix)
		if item.Type == report.TypeCrosscheck && item.Blocks() && r.judged.judge.JudgedCheck(check).Item.Verdict != report.Failed {
			due = append(due, check)
		}
	}
	if len(due) == 0 {
		return nil
	}
	for _, check := range due {
		if err := r.crosscheck(ctx, check); err != nil {
			return err
		}
	}
	r.judged, err = r.judgeRecords(ctx)
	return err
}

func (r *runs) crosscheck(ctx context.Context, check string) error {
	base := crosscheck.Base{Commit: r.base.Fork.Commit, Default: true}
	made, err := crosscheck.Record(ctx, r.recorder, crosscheck.Request{Check: check, Base: base, Log: r.Log, Tasks: r.judged.judge.Tasks()})
	switch {
	case errors.Is(err, crosscheck.ErrInterrupted) || ctx.Err() != nil:
		return errors.New("the gate was interrupted while it crosschecked " + check)
	case err != nil:
		r.recorder.Present = r.recorder.Present.Later(ctx)
		r.notRun[record.CrosscheckPrefix+check] = failedStart(err)
	default:
		r.rules.Fresh[made.ID] = true
	}
	return r.writes.note(r.recorder.Present, check)
}

// applyReview lets the items pass that wait for a reviewer, or says how to. They
// keep their verdicts, and stay listed.
func (g *gate) applyReview(r *report.Report) {
	for i := range r.Items {
		item := &r.Items[i]
		if !item.AwaitsReview() {
			continue
		}
		item.Fix = g.again("--reviewed")
		advice := "have a reviewer look at it"
		if g.Reviewed {
			item.Fix, advice, item.Blocking = nil, "", new(false)
			item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnAccepted, Detail: "passed with --reviewed"})
		}
		item.Reasons = slices.Clone(item.Reasons)
		for n := range item.Reasons {
			reason := &item.Reasons[n]
			if reason.Advice != "" && !g.Reviewed && item.Type != report.TypeClaim {
				reason.Advice += ", or " + advice
			} else {
				reason.Advice = advice
			}
			reason.Fix = item.Fix
		}
	}
}
