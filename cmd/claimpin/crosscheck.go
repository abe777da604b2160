package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/crosscheck"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newCrosscheckCommand(a *app) *cobra.Command {
	var options crosscheck.Options
	var trust bool
	cmd := &cobra.Command{
		Use:   "crosscheck [CHECK...]",
		Short: "Run the new tests on the old code, and the old tests on the new code",
		Long: `Find out whether a check's tests test the change. In a copy of the work tree,
the new tests run on the old code, and the old tests on the new code. That takes
at most six runs of the check. Without a name, it takes the checks that run tests.

A test that was loosened or silenced to get a pass fails the crosscheck. What may
well be honest, such as a new expectation, is only listed.

With --inputs, the check runs in a copy that holds only its inputs, which shows
whether it reads anything that is not pinned.

Exit status: 0 if every crosscheck is verified; 1 if not; 2 if claimpin could not
work; 3 if there is no check.`,
		Example: `  claimpin crosscheck
  claimpin crosscheck unit --base origin/release
  claimpin crosscheck unit --accept 'TestLegacy*' --why "The feature is gone"
  claimpin crosscheck --inputs unit`,
		ValidArgsFunction: a.completeIDs(record.KindRun),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.open(task.Options{Trust: trust})
			if err != nil {
				return err
			}
			options.Checks = args
			// An interrupt between two runs must remove the copy too.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			r, err := t.Crosscheck(ctx, options)
			if err != nil {
				return err
			}
			return a.conclude(r, (*render.Printer).Body)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "take the old files from where HEAD left `REF` (default: the default branch)")
	flags.StringArrayVar(&options.Accept, "accept", nil, "accept the findings about the tests that match `GLOB`; the gate still wants a reviewer")
	flags.StringVar(&options.Why, "why", "", "the `TEXT` that tells the reviewer why")
	flags.BoolVar(&options.Inputs, "inputs", false, "run the check on its inputs alone")
	flags.BoolVar(&trust, "trust", false, trustCommandsUsage)
	return a.withJSON(cmd)
}
