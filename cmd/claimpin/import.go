package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newImportCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "import FILE...",
		Short: "Take in records that another machine exported",
		Long: `Check every signature and digest in each FILE (- is standard input), and keep the
records under the task they were written in. If one file is not intact, nothing
is kept. No command in a record is run, now or later, without --trust.

Exports that are committed in .claimpin/ need no import.`,
		Example: `  claimpin import ../task.intoto.jsonl`,
		Args:    arguments(1, -1, "the files that export wrote"),
		RunE: func(cmd *cobra.Command, args []string) error {
			proj, err := a.project()
			if err != nil {
				return err
			}
			received, err := exchange.Import(proj, args, a.stdin)
			if err != nil {
				return err
			}
			return a.printReceived(cmd.Context(), proj, "imported", received)
		},
	})
}

func (a *app) printReceived(ctx context.Context, proj *project.Project, verb string, received *report.Received) error {
	a.warnOf(received.Warnings...)
	// Without a current task, each line merely says how to reach its own.
	current, _ := proj.Choice(ctx)
	return emit(a, received, func(p *render.Printer) {
		if len(received.Tasks) == 0 {
			p.Line(verb, " nothing new")
		}
		for _, arrival := range received.Tasks {
			way := ""
			if arrival.Task != current.Name {
				way = "; see " + report.Claimpin("verify", "--task", arrival.Task).String()
			}
			p.Line(verb, " ", plain.Count(arrival.Records, "new record"), " of task ", arrival.Task, way)
		}
	})
}
