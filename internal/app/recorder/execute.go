package recorder

import (
	"context"
	"errors"
	"fmt"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/report"
)

// Executed is a run that has been stored.
type Executed struct {
	Record *record.Record
	// Item judges this run alone.
	Item report.Item
}

// Status is the exit code for the run: the command's, or 1 where that is zero
// and the run does not verify.
func (e *Executed) Status() int {
	if status := e.Record.Run.ExitStatus; status != 0 || e.Item.Verdict == report.Verified {
		return status
	}
	return 1
}

// Execute runs a check and stores the run, whatever its result.
//
// The run's parents are the records that were there when it started. So a run
// that ends meanwhile is concurrent with it, and the worse of the two counts.
func (r *Recorder) Execute(ctx context.Context, plan Plan, streams evidence.Streams) (*Executed, error) {
	request, extras, err := r.request(plan, streams)
	if err != nil {
		return nil, err
	}
	draft, err := r.NewDraft()
	if err != nil {
		return nil, err
	}
	before, err := r.Present.Snapshot()
	if err != nil {
		return nil, err
	}
	result, err := evidence.Capture(checkrun.WithExtras(ctx, extras), r.Project.Tree, before, request)
	if err != nil {
		return nil, fmt.Errorf("check %s: %w", plan.Name, err)
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx) // an interrupted run is still stored and judged
	}
	result.Run.OlderFiles = r.olderFiles(plan.Name, result.Inputs, request.Key.ID())
	r.Present = r.Present.At(ctx, result.After)
	draft.Run, draft.Blobs, draft.Manifest = &result.Run, result.Blobs, result.Inputs
	draft.Parents = list.Distinct(append(draft.Parents, r.newestOnSameContent(draft.Run)...))
	if err := r.Append(ctx, draft); err != nil {
		return nil, r.notRecorded(draft.Run, err)
	}
	for _, tool := range plan.Definition.Tools {
		r.Present.AllowProbe(plan.Definition.Dir, tool)
	}
	return r.judgeRun(plan, &draft.Record)
}

func (r *Recorder) request(plan Plan, streams evidence.Streams) (evidence.Request, checkrun.Extras, error) {
	key, err := r.Project.EnsureKey()
	if err != nil {
		return evidence.Request{}, checkrun.Extras{}, err
	}
	_, configured := r.Project.Config.Checks[plan.Name]
	request := evidence.Request{
		Check: plan.Name, Definition: plan.Definition, Timeout: plan.Timeout, Streams: streams,
		Project: inputs.Of(r.Project.Config, plan.Definition), Key: key, Published: configured,
	}
	extras := checkrun.Extras{Built: inputs.Built(r.Project.Config, plan.Definition)}
	if plan.Definition.Split != evidence.NoSplit {
		extras.Split, err = r.selectParts(plan, &request)
		return request, extras, err
	}
	request.Earlier, request.EarlierSeen = r.earlierTests(plan, request.Project)
	return request, extras, nil
}

// newestOnSameContent returns the task's newest runs of the same check on the
// same inputs. A new run names them as parents, so that a reader who gets only
// these runs, without the rest of the task, can still tell which came last.
func (r *Recorder) newestOnSameContent(run *evidence.Run) []record.ID {
	same := list.Filter(r.Task.RecordsOf(record.KindRun, run.Check), func(earlier *record.Record) bool {
		return record.Overlap(run, earlier.Run)
	})
	var ids []record.ID
	for _, newest := range r.newestForEachPart(run, same) {
		ids = append(ids, newest.ID)
	}
	return ids
}

func (r *Recorder) judgeRun(plan Plan, run *record.Record) (*Executed, error) {
	j, err := r.Present.Judge()
	if err != nil {
		return nil, err
	}
	defined := judge.Defined{Definition: plan.Definition, Identity: run.Run.Identity()}
	if _, configured := r.Project.Config.Checks[plan.Name]; !configured {
		defined.From = run
	}
	return &Executed{Record: run, Item: j.Run(r.Task, run, defined)}, nil
}

// notRecorded is the error for a run that could not be stored. It warns where a
// failure is lost and an earlier pass still counts.
func (r *Recorder) notRecorded(run *evidence.Run, cause error) error {
	problem := fmt.Sprintf("check %s ran with exit status %d, but that could not be recorded", run.Check, run.ExitStatus)
	if verified, _ := r.IsVerified(run.Check); verified && !judge.Passed(run) {
		problem += "; its earlier pass still stands in the store, so do not believe `claimpin verify` until you have run it again"
	}
	return errors.Join(errors.New(problem), cause)
}

// IsVerified reports whether a check is verified at the present moment.
func (r *Recorder) IsVerified(check string) (bool, error) {
	j, err := r.Present.Judge()
	if err != nil {
		return false, err
	}
	return j.Check(r.Task, check).Item.Verdict == report.Verified, nil
}
