package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newShowCommand(a *app) *cobra.Command {
	var log, tests bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one item with its history, its log or its tests",
		Long: `Show an item as it stands now, with its chain of runs or corrections: who wrote
each, when, and at which commit. The ID may also be the start of a record's.`,
		Example: `  claimpin show retries-work
  claimpin show unit --log
  claimpin show unit --tests`,
		Args:              arguments(1, 1, "one ID"),
		ValidArgsFunction: a.completeItems(),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			if log {
				text, err := t.Log(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return a.printLog(args[0], string(text))
			}
			if tests {
				list, err := t.Outcomes(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return emit(a, list, func(p *render.Printer) { p.TestList(list) })
			}
			shown, err := t.Show(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return emit(a, shown, func(p *render.Printer) { p.Shown(shown) })
		},
	}
	cmd.Flags().BoolVar(&log, "log", false, "print the stored output of the check, effect or claim")
	cmd.Flags().BoolVar(&tests, "tests", false, "list the full name and the outcome of each test of the check")
	cmd.MarkFlagsMutuallyExclusive("log", "tests")
	return a.withJSON(cmd)
}

func (a *app) printLog(id, log string) error {
	if a.json {
		return render.JSON(a.stdout, map[string]string{"id": id, "log": log})
	}
	_, err := a.stdout.Write([]byte(plain.Lines(log)))
	return err
}
