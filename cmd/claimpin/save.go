package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newSaveCommand(a *app) *cobra.Command {
	var summary, next string
	cmd := &cobra.Command{
		Use:   "save",
		Short: "Write a checkpoint of the task",
		Long: `Pin the commit, the dirty files, the requirement versions and each check's run.
Saving clears nothing. A summary or next action that is not given is carried
forward with its own date; an empty one removes it.

With export = true in claimpin.toml, save also exports.`,
		Example: `  claimpin save --summary "Retries are in; time-outs are not" --next "Open the pull request"`,
		Args:    arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var options checkpoint.SaveOptions
			if cmd.Flags().Changed("summary") {
				options.Summary = &summary
			}
			if cmd.Flags().Changed("next") {
				options.Next = &next
			}
			task, err := a.open(checkpoint.Options{})
			if err != nil {
				return err
			}
			r, err := task.Save(cmd.Context(), options)
			if err != nil {
				return err
			}
			sent, err := a.exportIfConfigured(cmd.Context())
			if err != nil {
				return fmt.Errorf("the checkpoint is saved, but not exported: %w", err)
			}
			return emit(a, r, func(p *render.Printer) {
				p.Line("saved ", record.ID(r.Checkpoint.ID).Short(), " of task ", r.Task, render.Place(r.Checkpoint), "; ", render.Tally(r.Items))
				if sent != nil {
					printExported(p, sent)
				}
			})
		},
	}
	cmd.Flags().StringVar(&summary, "summary", "", "`TEXT` that says where the work stands")
	cmd.Flags().StringVar(&next, "next", "", "`TEXT` that says what to do next")
	return a.withJSON(cmd)
}

// exportIfConfigured returns nil unless the config says export = true.
func (a *app) exportIfConfigured(ctx context.Context) (*exchange.Sent, error) {
	w, err := a.workspace()
	if err != nil || !w.Config.Export {
		return nil, err
	}
	sent, err := exchange.Export(ctx, w, false)
	if err == nil {
		a.warnOf(sent.Warnings...)
	}
	return sent, err
}
