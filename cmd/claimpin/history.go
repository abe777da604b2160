package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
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
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			events, err := t.History(cmd.Context(), from)
			if err != nil {
				return err
			}
			return emit(a, struct {
				History []report.Event `json:"history"`
			}{events}, func(p *render.Printer) { p.History(events) })
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "start at `TIME`: a date, a span such as 2d, yesterday, or a weekday")
	return a.withJSON(cmd)
}
