package task

import (
	"context"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// runStale runs the checks that are not verified or that the gate will ask for,
// then those that its own runs made stale, and last the crosschecks that are due.
// Where only is not empty, it keeps to those checks.
func (e *execution) runStale(ctx context.Context, only []string) error {
	refused := map[string]bool{}
	for {
		judged, err := e.op.verify(ctx)
		if err != nil {
			return err
		}
		plans, err := e.stalePlans(judged.staleChecks(only), refused)
		if err != nil {
			return err
		}
		if len(plans) == 0 {
			crosschecks, err := e.op.dueCrosschecks(ctx, only, judged.crosschecksForGate())
			e.outcomes = append(e.outcomes, crosschecks...)
			return err
		}
		if err := e.run(plans); err != nil || e.interrupted {
			return err
		}
	}
}

// stalePlans plans those of the stale checks that are worth running. It notes
// in refused those that cannot be run, so that each is reported once.
func (e *execution) stalePlans(stale []string, refused map[string]bool) ([]recorder.Plan, error) {
	defined := list.Filter(stale, e.op.isDefined)
	// A check that is cited but defined nowhere is passed over, unless there is no
	// other. The caller then gets the error that says how to define it.
	if len(defined) > 0 || len(e.outcomes) > 0 {
		stale = defined
	}
	var plans []recorder.Plan
	for _, name := range e.sequence.Next(list.Filter(stale, func(name string) bool { return !refused[name] })) {
		plan, err := e.op.Plan(name)
		if err == nil {
			plans = append(plans, plan)
			continue
		}
		refused[name] = true
		if err := e.fail(err); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// staleChecks names, sorted, the checks that need a run here or for the gate.
func (j *Judgement) staleChecks(only []string) []string {
	names, forGate := only, checksAmong(j.Report.ForecastItems())
	if len(only) == 0 {
		names = checksAmong(j.Report.WithForecast())
	}
	return list.Filter(list.SortedSet(names), func(name string) bool {
		return slices.Contains(forGate, name) || j.judge.Check(j.op.Task, name).NeedsRun()
	})
}

func checksAmong(items []report.Item) []string {
	var names []string
	for _, item := range items {
		if item.Type == report.TypeCheck {
			names = append(names, item.ID)
		}
	}
	return names
}

// crosschecksForGate names the checks of which the gate will ask for a crosscheck.
func (j *Judgement) crosschecksForGate() []string {
	var checks []string
	for _, item := range j.Report.ForecastItems() {
		if item.Type == report.TypeCrosscheck && item.NeedsWork() {
			checks = append(checks, strings.TrimPrefix(item.ID, record.CrosscheckPrefix))
		}
	}
	return checks
}
