package task

import (
	"context"
	"fmt"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
)

// describeCheckpoint returns a checkpoint as a report shows it.
func describeCheckpoint(saved *record.Record, drift report.Drift) *report.Checkpoint {
	c := saved.Checkpoint
	described := &report.Checkpoint{
		ID: string(saved.ID), SavedAt: saved.At, Commit: saved.Commit, Branch: saved.Branch,
		Summary: c.Summary, Next: c.Next, SummaryFrom: c.SummaryFrom, NextFrom: c.NextFrom, Drift: drift,
	}
	for _, file := range saved.Dirty {
		described.Dirty = append(described.Dirty, file.Path)
	}
	return described
}

// commitsSince counts the commits between a checkpoint, which may be nil, and HEAD.
func commitsSince(ctx context.Context, root string, saved *record.Record, head gitstate.Head) report.Drift {
	drift := report.Drift{Head: head.Commit}
	// The commit comes from a record, so it must be checked before git could read it as an option.
	if saved == nil || saved.Commit == head.Commit || !git.IsObjectID(saved.Commit) || head.Commit == "" {
		return drift
	}
	if out, err := git.Output(ctx, root, "rev-list", "--left-right", "--count", saved.Commit+"..."+head.Commit, "--"); err == nil {
		_, _ = fmt.Sscan(string(out), &drift.Behind, &drift.Ahead)
	}
	return drift
}
