package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newDoneCommand(a *app) *cobra.Command {
	var trust bool
	cmd := &cobra.Command{
		Use:   "done",
		Short: "End a session: run what is stale, save, and say what is left",
		Long: `Run the checks and crosschecks that are stale or that the merge gate will ask
for, and save a checkpoint. With export = true in claimpin.toml, also export.
Of a check's output, only the end of a failure is shown.

Exit status: 0 if the task verifies and the gate would ask for nothing more;
1 if not, and the checkpoint is saved all the same; 2 if claimpin could not
work. What only a reviewer can clear is named, and leaves the status at 0.`,
		Example: `  claimpin done --summary "Retries are in" --next "Open the pull request"`,
		Args:    arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			progress := render.New(a.stderr)
			t, err := a.openQuietly(task.Options{Trust: trust, Starting: announce(progress, task.RunOptions{Stale: true})})
			if err != nil {
				return err
			}
			done, err := t.Done(cmd.Context(), saveOptions(cmd))
			if err != nil {
				return err
			}
			a.printFailureLogs(cmd.Context(), t, done.Outcomes)
			result := struct {
				*report.Report
				Done bool `json:"done"`
			}{done.Report, done.Finished}
			err = emit(a, result, func(p *render.Printer) { p.Done(done.Report, done.Exported, done.Finished) })
			if err != nil || done.Finished {
				return err
			}
			return exit(1)
		},
	}
	cmd.Flags().BoolVar(&trust, "trust", false, trustCommandsUsage)
	return a.withJSON(withSaveTexts(cmd))
}
