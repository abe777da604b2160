package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
)

// Verify judges a task with j, and adds the drift since its newest checkpoint.
func (w *Workspace) Verify(ctx context.Context, j *judge.Judge, task *ledger.Task) (*report.Report, error) {
	saved := task.Checkpoint()
	head, err := w.Tree.Head()
	if err != nil {
		return nil, err
	}
	// git counts commits while the tree is scanned.
	counted := make(chan report.Drift, 1)
	go func() { counted <- w.distance(ctx, saved, head) }()
	r := j.Task(task)
	if saved != nil {
		r.Checkpoint = Describe(saved)
		changes := j.Present.Changes(gitstate.Scope{}, saved.Checkpoint.Content)
		r.Checkpoint.Drift = <-counted
		for _, change := range changes[:min(len(changes), judge.MaxFiles)] {
			r.Checkpoint.Drift.Files = append(r.Checkpoint.Drift.Files, change.Path)
		}
	}
	if len(task.SinceClose) == 0 {
		r.OtherTasks = slices.DeleteFunc(w.Store.OpenTasks(), func(name string) bool { return name == task.Name })
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if w.scanErr != nil {
		return nil, w.scanErr
	}
	r.Finish()
	return r, nil
}

// Describe returns a checkpoint as a report shows it, without drift.
func Describe(saved *record.Record) *report.Checkpoint {
	c := saved.Checkpoint
	described := &report.Checkpoint{
		ID: string(saved.ID), SavedAt: saved.At, Commit: saved.Commit, Branch: saved.Branch, Dirty: []string{},
		Summary: c.Summary, Next: c.Next, SummaryFrom: c.SummaryFrom, NextFrom: c.NextFrom, Drift: report.Drift{Files: []string{}},
	}
	for _, file := range saved.Dirty {
		described.Dirty = append(described.Dirty, file.Path)
	}
	return described
}

func (w *Workspace) distance(ctx context.Context, saved *record.Record, head gitstate.Head) report.Drift {
	drift := report.Drift{Head: head.Commit}
	if saved == nil || saved.Commit == head.Commit || !isCommit(saved.Commit) || head.Commit == "" {
		return drift
	}
	if out, err := git.Output(ctx, w.Tree.Root, "rev-list", "--left-right", "--count", saved.Commit+"..."+head.Commit, "--"); err == nil {
		_, _ = fmt.Sscan(string(out), &drift.Behind, &drift.Ahead)
	}
	return drift
}

// isCommit keeps text from a record from being read by git as an option.
func isCommit(s string) bool {
	return record.ID(s).Valid() || record.ID(s+"000000000000000000000000").Valid()
}
