package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/page"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newRequirementsCommand(a *app) *cobra.Command {
	var options task.Options
	cmd := &cobra.Command{
		Use:   "requirements [REF...]",
		Short: "Show the project's requirements, with the claims and tests that answer them",
		Long: `Judge each requirement under the REFs by the claims of all tasks, merged ones
too. A requirement takes the verdict of its best claim. No check is run.

Without a REF it shows what [gate] require and this task require, and all that
claims cite. The exit status is that of verify.`,
		Example: `  claimpin requirements
  claimpin requirements specs/login --json
  claimpin requirements --html ../requirements.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.open(options)
			if err != nil {
				return err
			}
			r, err := t.Overview(cmd.Context(), args...)
			if err != nil {
				return err
			}
			if err := emit(a, r, func(p *render.Printer) { p.Requirements(r) }); err != nil {
				return err
			}
			if err := a.writePage(cmd, page.OfRequirements(t, r)); err != nil {
				return err
			}
			return exit(r.ExitCode())
		},
	}
	cmd.Flags().BoolVar(&options.Offline, "offline", false, offlineUsage)
	cmd.Flags().BoolVar(&options.Trust, "trust", false, trustProbesUsage)
	return a.withHTML(a.withJSON(cmd))
}
