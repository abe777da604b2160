package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/report"
)

// SaveOptions says what a checkpoint tells the next reader. See checkpoint.SaveOptions.
type SaveOptions struct {
	Summary, Next *string
	IfChanged     bool
}

// Saved is the result of Save.
type Saved struct {
	// Report has the new checkpoint, and the export's warnings.
	Report *report.Report
	// Exported is nil unless the config says export = true.
	Exported *report.Sent
}

// Save writes a checkpoint, and then exports the task if the config asks for that.
func (t *Task) Save(ctx context.Context, options SaveOptions) (Saved, error) {
	judged, err := t.Judge(ctx)
	if err != nil {
		return Saved{}, err
	}
	return judged.save(ctx, options, exportAll)
}

// exporter adds an export to the work tree. It returns nil if it leaves that for later.
type exporter func(context.Context, *observe.Present) (*report.Sent, error)

func exportAll(ctx context.Context, present *observe.Present) (*report.Sent, error) {
	return exchange.Export(ctx, present, false)
}

func (j *Judgement) save(ctx context.Context, options SaveOptions, export exporter) (saved Saved, err error) {
	if err := j.writeCheckpoint(ctx, options); err != nil {
		return saved, err
	}
	saved.Report = j.Report
	if !j.op.Project.Config.Export {
		return saved, nil
	}
	if saved.Exported, err = export(ctx, j.op.Present); err != nil {
		return saved, fmt.Errorf("the checkpoint is saved, but not exported: %w", err)
	}
	if saved.Exported == nil {
		return saved, nil
	}
	for _, warning := range saved.Exported.Warnings {
		j.Report.Warnings = append(j.Report.Warnings, report.Warning{Kind: report.WarnExport, Detail: warning})
	}
	return saved, nil
}

// writeCheckpoint saves the judged state, and puts the new checkpoint in the report.
func (j *Judgement) writeCheckpoint(ctx context.Context, options SaveOptions) error {
	if options.IfChanged && options.Summary == nil && options.Next == nil && j.unchangedSinceCheckpoint() {
		return nil
	}
	checkpoint := &record.Checkpoint{Requirements: j.requirementVersions(), Runs: j.runSummaries()}
	if err := setTexts(checkpoint, j.op.Task.Checkpoint(), options); err != nil {
		return err
	}
	draft, err := j.op.NewDraft()
	if err != nil {
		return err
	}
	if draft.Manifest, err = j.op.Present.Manifest(gitstate.Scope{}); err != nil {
		return err
	}
	draft.Checkpoint, checkpoint.Content = checkpoint, draft.Manifest.Root()
	if err := j.op.Append(ctx, draft); err != nil {
		return err
	}
	j.Report.Checkpoint = describeCheckpoint(&draft.Record, report.Drift{Head: draft.Commit})
	j.Report.OtherTasks = nil
	j.Report.Finish()
	return nil
}

// unchangedSinceCheckpoint reports whether the records, the commit and the files
// are all as the last checkpoint saw them.
func (j *Judgement) unchangedSinceCheckpoint() bool {
	last := j.op.Task.Checkpoint()
	return last != nil &&
		slices.Equal(j.op.Task.Heads(), []record.ID{last.ID}) &&
		last.Commit == j.Report.Checkpoint.Drift.Head &&
		last.Checkpoint.Content == j.op.Present.Content(gitstate.Scope{}).Root
}

// setTexts takes the summary and the next action from the options, or else
// carries them forward from the last checkpoint, which may be nil.
func setTexts(checkpoint *record.Checkpoint, last *record.Record, options SaveOptions) (err error) {
	if last != nil {
		old, moment := last.Checkpoint, &report.Moment{At: last.At, Commit: last.Commit}
		if options.Summary == nil && old.Summary != "" {
			checkpoint.Summary, checkpoint.SummaryFrom = old.Summary, cmp.Or(old.SummaryFrom, moment)
		}
		if options.Next == nil && old.Next != "" {
			checkpoint.Next, checkpoint.NextFrom = old.Next, cmp.Or(old.NextFrom, moment)
		}
	}
	if options.Summary != nil {
		checkpoint.Summary, err = cleanText("summary", *options.Summary)
	}
	if options.Next != nil && err == nil {
		checkpoint.Next, err = cleanText("next action", *options.Next)
	}
	return err
}

func (j *Judgement) requirementVersions() []record.RequirementVersion {
	var refs []string
	for _, item := range j.Report.Items {
		refs = append(refs, item.Requirements...)
		if item.Type == report.TypeRequirement {
			refs = append(refs, item.ID)
		}
	}
	var versions []record.RequirementVersion
	for _, ref := range list.SortedSet(refs) {
		if now, err := j.op.Present.Requirement(spec.Ref(ref)); err == nil {
			versions = append(versions, record.RequirementVersion{Ref: now.Ref, Digest: gitstate.Digest(digest.Hex([]byte(now.Text)))})
		}
	}
	return versions
}

func (j *Judgement) runSummaries() []record.RunSummary {
	var runs []record.RunSummary
	for _, item := range j.Report.Items {
		if item.Run == nil {
			continue
		}
		run := j.runOf(item.ID)
		runs = append(runs, record.RunSummary{
			Check: item.ID, Run: run.ID, Command: run.Run.Definition.Command, Status: run.Run.ExitStatus,
			Verdict: item.Verdict, Artifacts: run.Run.Artifacts,
		})
	}
	return runs
}

// runOf returns the run on which a check's verdict rests, or nil.
func (j *Judgement) runOf(check string) *record.Record { return j.judge.Check(j.op.Task, check).Run }
