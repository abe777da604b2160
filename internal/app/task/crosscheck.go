package task

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/internal/app/crosscheck"
	"github.com/claimpin/claimpin/report"
)

// Crosscheck runs new tests on the old code and old tests on the new code, and
// records what that showed. Progress goes to the task's standard error.
func (t *Task) Crosscheck(ctx context.Context, options crosscheck.Options) (*report.Report, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	options.Log = op.options.Streams.Stderr
	return crosscheck.Run(ctx, op.Recorder, options)
}

// dueCrosschecks makes the crosschecks that a setting or a claim asks for, and
// those of the checks in also. Where only is not empty, it keeps to those checks.
// What only a reviewer can clear leaves the status at 0.
func (op *operation) dueCrosschecks(ctx context.Context, only, also []string) ([]report.Outcome, error) {
	items, err := crosscheck.RunDue(ctx, op.Recorder, crosscheck.Due{Only: only, Also: also, Log: op.options.Streams.Stderr})
	var outcomes []report.Outcome
	for _, item := range items {
		outcome := report.Outcome{Item: item.Listed()}
		if item.NeedsWork() {
			outcome.Status = 1
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, err
}

// addUnmadeCrosschecks adds to a report the crosschecks that were due and could
// not be made. They left no record, so the report may not ask for them.
func addUnmadeCrosschecks(r *report.Report, outcomes []report.Outcome) {
	for _, outcome := range outcomes {
		if item := outcome.Item; item.Type == report.TypeCrosscheck && item.Crosscheck == nil {
			r.Items = slices.DeleteFunc(r.Items, func(other report.Item) bool { return other.ID == item.ID })
			r.Items = append(r.Items, item)
		}
	}
	r.Finish()
}
