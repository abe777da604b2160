package checkpoint

import (
	"cmp"
	"context"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/report"
)

// SaveOptions says what a checkpoint tells the next reader. A text that is nil
// is carried forward from the last checkpoint, with its own time and commit.
type SaveOptions struct {
	Summary, Next *string
	// IfChanged saves nothing where no file, commit or record has changed
	// since the last checkpoint.
	IfChanged bool
}

// Save writes a checkpoint, and returns the task's report, whose Checkpoint it
// is. Saving records a state and clears nothing.
func (t *Task) Save(ctx context.Context, options SaveOptions) (*Report, error) {
	task, j, r, err := t.judged(ctx)
	if err != nil {
		return nil, err
	}
	last := task.Checkpoint()
	if options.IfChanged && options.Summary == nil && options.Next == nil && last != nil && slices.Equal(task.Heads(), []record.ID{last.ID}) &&
		last.Commit == r.Checkpoint.Drift.Head && last.Checkpoint.Content == j.Present.Content(gitstate.Scope{}).Root {
		return r, nil
	}
	saved := &record.Checkpoint{Requirements: requirementVersions(j, r), Runs: runSummaries(j, task, r)}
	if err := carryTexts(saved, last, options); err != nil {
		return nil, err
	}
	draft, err := t.w.NewDraft(ctx, task)
	if err != nil {
		return nil, err
	}
	snapshot, err := t.w.Snapshot(ctx)
	if err == nil {
		draft.Manifest, err = snapshot.Select(gitstate.Scope{})
	}
	if err != nil {
		return nil, err
	}
	draft.Checkpoint, saved.Content = saved, draft.Manifest.Root()
	if _, err := t.w.Append(ctx, task, draft); err != nil {
		return nil, err
	}
	r.Checkpoint, r.OtherTasks = workspace.Describe(&draft.Record), nil
	r.Checkpoint.Drift.Head = draft.Commit
	return r, nil
}

func carryTexts(saved *record.Checkpoint, last *record.Record, options SaveOptions) (err error) {
	if last != nil {
		old, moment := last.Checkpoint, &report.Moment{At: last.At, Commit: last.Commit}
		if options.Summary == nil && old.Summary != "" {
			saved.Summary, saved.SummaryFrom = old.Summary, cmp.Or(old.SummaryFrom, moment)
		}
		if options.Next == nil && old.Next != "" {
			saved.Next, saved.NextFrom = old.Next, cmp.Or(old.NextFrom, moment)
		}
	}
	if options.Summary != nil {
		saved.Summary, err = storable("summary", *options.Summary)
	}
	if options.Next != nil && err == nil {
		saved.Next, err = storable("next action", *options.Next)
	}
	return err
}

func requirementVersions(j *judge.Judge, r *Report) []record.RequirementVersion {
	var refs []string
	for _, item := range r.Items {
		if refs = append(refs, item.Requirements...); item.Type == report.TypeRequirement {
			refs = append(refs, item.ID)
		}
	}
	slices.Sort(refs)
	var versions []record.RequirementVersion
	for _, ref := range slices.Compact(refs) {
		if now, err := j.Present.Requirement(spec.Ref(ref)); err == nil {
			versions = append(versions, record.RequirementVersion{Ref: now.Ref, Digest: gitstate.Digest(digest.Hex([]byte(now.Text)))})
		}
	}
	return versions
}

func runSummaries(j *judge.Judge, task *ledger.Task, r *Report) []record.RunSummary {
	var runs []record.RunSummary
	for _, item := range r.Items {
		if item.Run != nil {
			run := j.Check(task, item.ID).Run
			runs = append(runs, record.RunSummary{
				Check: item.ID, Run: run.ID, Command: run.Run.Definition.Command, Status: run.Run.ExitStatus,
				Verdict: item.Verdict, Artifacts: run.Run.Artifacts,
			})
		}
	}
	return runs
}
