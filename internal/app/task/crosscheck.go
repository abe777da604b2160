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
	wanted := func(check string) bool { return len(only) == 0 || slices.Contains(only, check) }
	items, err := crosscheck.RunDue(ctx, op.Recorder, crosscheck.Due{Also: also, Wanted: wanted, Log: op.options.Streams.Stderr})
	var outcomes []report.Outcome
	for _, item := range items {
		outcome := report.Outcome{Item: item.Listed()}
		if item.Blocks() && !item.AwaitsReview() {
			outcome.Status = 1
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, err
}
