package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/exchange"
)

func newPullCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "pull [REMOTE]",
		Short: "Take in the records that were pushed to a git remote",
		Long: `Import what is under refs/claimpin/ on REMOTE, a name or a URL: every task, or
only the one that --task names. The default is the branch's remote, else origin.
No branch or file changes, and no command in a record is run.`,
		Example: `  claimpin pull && claimpin resume
  claimpin pull upstream --task retry-fix`,
		Args: arguments(0, 1, "at most one remote"),
		RunE: func(cmd *cobra.Command, args []string) error {
			proj, err := a.project()
			if err != nil {
				return err
			}
			received, err := exchange.Pull(cmd.Context(), proj, strings.Join(args, ""))
			if received == nil {
				return err
			}
			return errors.Join(err, a.printReceived(cmd.Context(), proj, "pulled", received))
		},
	})
}
