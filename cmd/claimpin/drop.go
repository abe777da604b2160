package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newDropCommand(a *app) *cobra.Command {
	var why string
	cmd := &cobra.Command{
		Use:   "drop ID...",
		Short: "Retire an item, a todo, a require or a note",
		Long: `Retire an item. History keeps it, and reports warn of a claim, requirement or
effect that was dropped while it was not verified, and of a failed check.`,
		Example:           `  claimpin drop retries-work --why "Retries moved to the gateway"`,
		Args:              arguments(1, -1, "the IDs to drop"),
		ValidArgsFunction: a.completeItems(),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			dropped, err := t.Drop(cmd.Context(), why, args...)
			if err != nil {
				return err
			}
			return emit(a, struct {
				Dropped []report.Dropped `json:"dropped"`
			}{dropped}, func(p *render.Printer) {
				for _, d := range dropped {
					if d.Verdict != "" {
						d.ID += ", which was " + string(d.Verdict)
					}
					p.Line("dropped ", d.ID)
					if d.Stays {
						p.Line("  it is required or cited by a claim, so it stays listed until it is run again")
					}
				}
			})
		},
	}
	cmd.Flags().StringVar(&why, "why", "", "the reason, as `TEXT`")
	return a.withJSON(cmd)
}
