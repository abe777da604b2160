package task

import (
	"context"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Done is the result of ending a session.
type Done struct {
	Saved
	// Outcomes are those of the checks and crosschecks that were run.
	Outcomes []report.Outcome
	// Finished says that the task verifies, and that the gate would ask its
	// author for nothing more. What only a reviewer can clear does not count.
	Finished bool
}

// Done ends a session: it runs what is stale and what the gate will ask for, and
// then saves. It saves even if a check fails or cannot be run.
func (t *Task) Done(ctx context.Context, options SaveOptions) (Done, error) {
	// A text that will be refused is better refused before the checks run.
	if err := setTexts(&record.Checkpoint{}, nil, options); err != nil {
		return Done{}, err
	}
	op, err := t.begin(ctx)
	if err != nil {
		return Done{}, err
	}
	e := op.newExecution(ctx)
	e.keepGoing = true
	if err := e.runStale(ctx, nil); err != nil {
		e.notRun = append(e.notRun, err)
	}
	done := Done{Outcomes: e.outcomes}
	ctx = context.WithoutCancel(ctx)
	judged, err := t.Judge(ctx)
	if err != nil {
		return done, err
	}
	for _, err := range e.notRun {
		problem, way := hint.Split(err)
		detail := strings.TrimSuffix(problem+"; "+way, "; ")
		judged.Report.Warnings = append(judged.Report.Warnings, report.Warning{Kind: report.WarnNotRun, Detail: detail})
	}
	addUnmadeCrosschecks(judged.Report, e.outcomes)
	export := exportAll
	if options.Summary == nil && options.Next == nil {
		// Otherwise each done after a commit would leave one more file to commit.
		export = exchange.ExportEvidence
	}
	if done.Saved, err = judged.save(ctx, options, export); err != nil {
		return done, err
	}
	items := done.Report.WithForecast()
	done.Finished = len(items) > 0 && !e.interrupted && !slices.ContainsFunc(items, func(item report.Item) bool { return item.NeedsWork() })
	return done, nil
}
