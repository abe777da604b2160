package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newHistoryCommand(a *app) *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List all that was recorded in the task, oldest first",
		Long:  "List the task's records, also those that were superseded, dropped or closed.",
		Example: `  claimpin history
  claimpin history --since tuesday`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			from, err := when.Since(since, time.Now())
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			task, err := a.open(checkpoint.Options{})
			if err != nil {
				return err
			}
			events, err := task.History(cmd.Context(), from)
			if err != nil {
				return err
			}
			return emit(a, struct {
				History []checkpoint.Event `json:"history"`
			}{events}, func(p *render.Printer) {
				if p.History(events); len(events) == 0 {
					p.Line("no records")
				}
			})
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "start at `TIME`: a date, a span such as 2d, yesterday, or a weekday")
	return a.withJSON(cmd)
}
