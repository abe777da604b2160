package crosscheck

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/report"
)

// Due says which of the crosschecks that are due to make.
type Due struct {
	// Also names further checks that need one, such as those that the base's policy asks for.
	Also []string
	// Only, unless it is empty, names the checks to keep to.
	Only []string
	Log  io.Writer
}

// RunDue makes the crosschecks that are due, and returns their items. One that
// could not be made has a blocking item without a result. An interrupt is also an error.
//
// Run the stale checks first: one that fails is not crosschecked.
func RunDue(ctx context.Context, rec *recorder.Recorder, due Due) ([]report.Item, error) {
	j, err := rec.Present.Judge()
	if err != nil {
		return nil, err
	}
	var items []report.Item
	for _, next := range j.DueCrosschecks(rec.Task, due.Also) {
		if len(due.Only) > 0 && !slices.Contains(due.Only, next.Check) {
			continue
		}
		item, err := makeDue(ctx, rec, next, due.Log)
		if err != nil {
			item = notMade(next.Check, err)
		}
		items = append(items, item)
		if errors.Is(err, ErrInterrupted) || ctx.Err() != nil {
			return items, err
		}
	}
	return items, nil
}

func makeDue(ctx context.Context, rec *recorder.Recorder, due judge.DueCrosscheck, log io.Writer) (report.Item, error) {
	base, err := chooseBase(ctx, rec, due.Check, due.Base)
	if err != nil && due.Base != "" { // that commit is gone
		base, err = chooseBase(ctx, rec, due.Check, "")
	}
	if err != nil {
		return report.Item{}, err
	}
	made, err := Record(ctx, rec, Request{Check: due.Check, Base: base, Log: log})
	if err != nil {
		return report.Item{}, err
	}
	return judgeRecord(rec, made)
}

func notMade(check string, err error) report.Item {
	problem, advice := hint.Split(err)
	reason := report.Reason{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: "could not be made: " + problem, Advice: advice, Fix: report.Claimpin("crosscheck", check)}
	if errors.Is(err, baseline.ErrNoDefault) {
		reason.Advice, reason.Fix = "choose the commit that this work started from", append(reason.Fix, "--base", "REF")
	}
	item := report.Item{Type: report.TypeCrosscheck, ID: record.CrosscheckPrefix + check, Reasons: []report.Reason{reason}}
	item.Settle(report.Verified)
	return item
}
