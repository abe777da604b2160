package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newConfirmCommand(a *app) *cobra.Command {
	var trust bool
	cmd := &cobra.Command{
		Use:   "confirm ID...",
		Short: "Accept a claim's changed requirement, command, file or test",
		Long: `Show what changed under a claim, run its checks, and pin it anew if they pass.
A section that moved is followed. The ID may also name a note.

An old test may still pass after its requirement changed, so confirm only once
code and tests match the new words. The exit status is as for run.`,
		Example:           "  claimpin confirm retries-work",
		Args:              arguments(1, -1, "the IDs of claims"),
		ValidArgsFunction: a.completeIDs(record.KindClaim),
		RunE: func(cmd *cobra.Command, args []string) error {
			p := render.New(a.stderr)
			t, err := a.open(task.Options{Trust: trust, Starting: announce(p, task.RunOptions{})})
			if err != nil {
				return err
			}
			result, err := t.Confirm(cmd.Context(), task.ConfirmOptions{IDs: args, Accepting: p.Differences})
			p.Confirmed(result)
			if err != nil {
				return err
			}
			return exit(result.Status())
		},
	}
	cmd.Flags().BoolVar(&trust, "trust", false, trustCommandsUsage)
	return relaying(cmd)
}
