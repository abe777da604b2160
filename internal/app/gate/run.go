package gate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// judgeAndRun judges the records and, with Run, runs each of the policy's checks
// that is not verified, at most once. It judges again after each, since one
// check may write another's inputs.
func (g *gate) judgeAndRun(ctx context.Context) (*judgement, error) {
	tried := map[string]error{}
	rewrittenBy := map[string]string{}
	for {
		v, err := g.judgeRecords(ctx)
		if err != nil {
			return nil, err
		}
		next := slices.IndexFunc(v.report.Items, func(item report.Item) bool {
			_, done := tried[item.ID]
			return g.Run && item.Type == report.TypeCheck && g.inPolicy(item.ID) && !done && item.Verdict != report.Verified
		})
		if next < 0 {
			noteFailedStarts(v.report, tried)
			g.noteRewrites(v.report, rewrittenBy)
			return v, nil
		}
		name := v.report.Items[next].ID
		interrupted, err := g.execute(ctx, name)
		if interrupted {
			return nil, errors.New("the gate was interrupted while it ran " + name)
		}
		tried[name] = err
		after, err := g.recorder.Present.Dirty()
		if err != nil {
			return nil, err
		}
		for _, path := range g.rewritten(after) {
			if rewrittenBy[path] == "" {
				rewrittenBy[path] = name
			}
		}
	}
}

// execute takes the command from the policy, never from a record.
func (g *gate) execute(ctx context.Context, name string) (interrupted bool, err error) {
	plan, err := g.recorder.Plan(name)
	if err != nil {
		return false, err
	}
	if g.Log != nil {
		render.New(g.Log).Line("claimpin: running ", name, ": ", record.CommandLine(plan.Definition))
	}
	executed, err := g.recorder.Execute(ctx, plan, evidence.Streams{Stdout: g.Log, Stderr: g.Log})
	if err != nil {
		g.recorder.Present = g.recorder.Present.Later(ctx) // it may have run all the same
		return ctx.Err() != nil, err
	}
	g.rules.Fresh[executed.Record.ID] = true
	return executed.Record.Run.Interrupted, nil
}

// noteFailedStarts blocks on the checks that left no run. The change may be the
// cause, by deleting a script, so this is a verdict and not the gate's error.
func noteFailedStarts(r *report.Report, tried map[string]error) {
	for i := range r.Items {
		if item := &r.Items[i]; item.Type == report.TypeCheck && tried[item.ID] != nil {
			problem, way := hint.Split(tried[item.ID])
			reason := report.Reason{Verdict: report.Unknown, Kind: report.KindExit, Detail: "the gate could not run it: " + problem, Advice: way}
			if _, ok := errors.AsType[*process.StartError](tried[item.ID]); ok {
				reason.Verdict = report.Failed
			}
			for n := range item.Reasons {
				item.Reasons[n].Fix = nil // running it is what did not work
			}
			item.Reasons = append(item.Reasons, reason)
			item.Settle(report.Verified)
		}
	}
}

// rewritten lists the checkout's files that are no longer as the gate found them.
func (g *gate) rewritten(after []gitstate.DirtyFile) []string {
	found := map[string]gitstate.Digest{}
	for _, file := range g.dirty {
		found[file.Path] = file.Digest
	}
	var paths []string
	for _, file := range after {
		if digest, dirty := found[file.Path]; dirty && digest != file.Digest || !dirty && g.base.Head.Has(file.Path) {
			paths = append(paths, file.Path)
		}
		delete(found, file.Path)
	}
	return slices.AppendSeq(paths, maps.Keys(found))
}

// noteRewrites blocks where a check altered a file that the gate went on to
// judge: what passed afterwards is not what would be merged.
func (g *gate) noteRewrites(r *report.Report, rewrittenBy map[string]string) {
	if len(rewrittenBy) == 0 {
		return
	}
	matters := []func(baseline.Difference) bool{g.protected().match}
	for _, item := range r.Items {
		if item.Type == report.TypeCheck && g.inPolicy(item.ID) {
			matters = append(matters, g.inputsOf(item.ID))
		}
		for _, ref := range item.Requirements {
			matters = append(matters, func(d baseline.Difference) bool { return d.Path == spec.Ref(ref).Path() })
		}
	}
	for _, path := range slices.Sorted(maps.Keys(rewrittenBy)) {
		if slices.ContainsFunc(matters, func(test func(baseline.Difference) bool) bool { return test(baseline.Difference{Path: path}) }) {
			r.Items = append(r.Items, itemOf(report.TypePolicy, path, report.Reason{
				Verdict: report.Changed, Kind: report.KindFile, Subject: path,
				Detail: "was rewritten by the check " + rewrittenBy[path] + ", so the gate no longer had the change's own content to judge",
				Advice: "commit what the check writes, or list it among the check's artifacts in " + config.FileName,
			}))
		}
	}
}
