package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/page"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newVerifyCommand(a *app) *cobra.Command {
	var options task.Options
	var earlier string
	cmd := &cobra.Command{
		Use:     "verify",
		Aliases: []string{"status"},
		Short:   "Say which claims and checks hold now, and what clears the others",
		Long: `Compare all that the task pinned with the present. No check is run. What the
merge gate will ask for beyond that is listed apart, and does not change the
exit status. "claimpin status" is another name for this command.

Exit status: 0 if everything is verified or unchanged; 1 if not; 2 if claimpin
could not work; 3 if there is nothing to judge.`,
		Example: `  claimpin verify
  claimpin verify --json --task retry-fix`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			t, err := a.open(options)
			if err != nil {
				return err
			}
			var r *report.Report
			if cmd.Flags().Changed("checkpoint") {
				r, err = t.VerifyCheckpoint(cmd.Context(), earlier)
			} else {
				r, err = t.Verify(cmd.Context())
			}
			if err != nil {
				return err
			}
			if err := emit(a, r, func(p *render.Printer) { p.Report(r) }); err != nil {
				return err
			}
			if err := a.writePage(cmd, page.OfVerify(t, r)); err != nil {
				return err
			}
			return exit(r.ExitCode())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&earlier, "checkpoint", "", "judge only what the checkpoint with this `ID` covers")
	flags.BoolVar(&options.Rehash, "rehash", false, "read every file and record, and believe no cache")
	flags.BoolVar(&options.Offline, "offline", false, offlineUsage)
	flags.BoolVar(&options.Trust, "trust", false, trustProbesUsage)
	_ = cmd.RegisterFlagCompletionFunc("checkpoint", a.completeIDs(record.KindCheckpoint))
	return a.withHTML(a.withJSON(cmd))
}
