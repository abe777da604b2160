package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newPushCommand(a *app) *cobra.Command {
	var logs bool
	cmd := &cobra.Command{
		Use:   "push [REMOTE]",
		Short: "Send the task's records to a git remote, outside any branch",
		Long: `Add what export would write to the task's ref under refs/claimpin/ on REMOTE, a
name or a URL. The default is the branch's remote, else origin. Git does the
transport, with your credentials. Machines that push at once lose nothing.`,
		Example: `  claimpin push
  claimpin push upstream --logs`,
		Args: arguments(0, 1, "at most one remote"),
		RunE: func(cmd *cobra.Command, args []string) error {
			present, err := a.present(cmd.Context())
			if err != nil {
				return err
			}
			sent, err := exchange.Push(cmd.Context(), present, strings.Join(args, ""), logs)
			if err != nil {
				return err
			}
			a.warnOf(sent.Warnings...)
			return emit(a, sent, func(p *render.Printer) { p.Pushed(sent) })
		},
	}
	cmd.Flags().BoolVar(&logs, "logs", false, logsUsage)
	return a.withJSON(cmd)
}
