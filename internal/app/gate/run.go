package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// runs is what the gate's own runs leave beside their records.
type runs struct {
	*gate
	// judged is the last judgement of the whole change.
	judged *judgement
	// notRun says for each check that left no run why that is.
	notRun map[string]report.Reason
	writes *writes
}

// judgeAndRun judges the records and, with Run, runs the policy's checks that
// are not verified. One check may write another's inputs, so it judges again
// until there is nothing more to run.
func (g *gate) judgeAndRun(ctx context.Context) (*judgement, error) {
	writes, err := watchWrites(g.recorder.Present)
	if err != nil {
		return nil, err
	}
	r := &runs{gate: g, notRun: map[string]report.Reason{}, writes: writes}
	sequence := recorder.Sequence{
		Recorder: g.recorder, Ready: r.ready,
		Execute: func(plan recorder.Plan) (*recorder.Executed, error) { return r.execute(ctx, plan) },
		Skipped: func(check string, why report.Reason) { r.notRun[check] = why },
	}
	for {
		if r.judged, err = g.judgeRecords(ctx); err != nil {
			return nil, err
		}
		next := sequence.Next(r.stale())
		if len(next) == 0 {
			if err := r.runCrosschecks(ctx); err != nil {
				return nil, err
			}
			r.noteNotRun()
			g.noteGoneInputs(r.judged.report)
			g.noteWrites(r.judged.report, writes)
			return r.judged, nil
		}
		// Commands come from the policy, never from a record.
		plans, err := list.Convert(next, g.recorder.Plan)
		if err != nil {
			return nil, err
		}
		if err := sequence.Run(plans); err != nil {
			return nil, err
		}
	}
}

// stale names the checks that the gate is to run.
func (r *runs) stale() []string {
	var names []string
	for _, item := range r.judged.report.Items {
		if r.Run && item.Type == report.TypeCheck && r.inPolicy(item.ID) && r.judged.judge.JudgedCheck(item.ID).NeedsRun() {
			names = append(names, item.ID)
		}
	}
	return names
}

func (r *runs) ready(check string) (bool, error) {
	judged, err := r.judgeWithArtifacts(check)
	return err == nil && judged.Item.Verdict == report.Verified, err
}

// judgeWithArtifacts asks for a check's artifacts too, which the gate's verdicts
// do not. Another check may need them.
func (r *runs) judgeWithArtifacts(check string) (*judge.Check, error) {
	j, err := r.recorder.Present.Judge()
	if err != nil {
		return nil, err
	}
	j.Policy, j.Key = r.rules, r.judged.judge.Key
	j.Policy.SkipArtifacts = false
	tasks := slices.Clone(r.judged.judge.Tasks())
	tasks[0] = r.recorder.Task
	return j.CheckAmong(tasks, check), nil
}

func (r *runs) execute(ctx context.Context, plan recorder.Plan) (*recorder.Executed, error) {
	if plan.Definition.Split != evidence.NoSplit {
		judged, err := r.judgeWithArtifacts(plan.Name)
		if err != nil {
			return nil, err
		}
		plan.Parts = judged.StaleParts()
	}
	if r.Log != nil {
		render.New(r.Log).Line("claimpin: running ", plan.Name, ": ", record.CommandLine(plan.Definition))
	}
	if !slices.Contains(r.checks, plan.Name) {
		r.checks = append(r.checks, plan.Name) // a needed check is listed with its result
	}
	executed, err := r.recorder.Execute(ctx, plan, evidence.Streams{Stdout: r.Log, Stderr: r.Log})
	switch {
	case ctx.Err() != nil, err == nil && executed.Record.Run.Interrupted:
		return nil, errors.New("the gate was interrupted while it ran " + plan.Name)
	case err != nil:
		r.recorder.Present = r.recorder.Present.Later(ctx) // it may have run all the same
		r.notRun[plan.Name] = failedStart(err)
	default:
		r.rules.Fresh[executed.Record.ID] = true
	}
	return executed, r.writes.note(r.recorder.Present, plan.Name)
}

// failedStart is a verdict and not the gate's error, since the change may be
// the cause, by deleting a script.
func failedStart(err error) report.Reason {
	problem, way := hint.Split(err)
	reason := report.Reason{Verdict: report.Unknown, Kind: report.KindExit, Detail: "the gate could not run it: " + problem, Advice: way}
	if _, ok := errors.AsType[*process.StartError](err); ok {
		reason.Verdict = report.Failed
	}
	return reason
}

// noteNotRun blocks on the checks that left no run.
func (r *runs) noteNotRun() {
	for i := range r.judged.report.Items {
		item := &r.judged.report.Items[i]
		if reason, ok := r.notRun[item.ID]; ok && (item.Type == report.TypeCheck || item.Type == report.TypeCrosscheck) {
			for n := range item.Reasons {
				item.Reasons[n].Fix = nil // running it is what did not work
			}
			item.Reasons = append(item.Reasons, reason)
			item.Settle(report.Verified)
		}
	}
}
