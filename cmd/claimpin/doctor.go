package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/doctor"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newDoctorCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "doctor",
		Short: "Look for damage or a broken set-up, and say what clears it",
		Long: `Examine git, the config, this machine's key, every record and blob of every
task, and the hooks of each coding agent. Nothing is repaired.

The exit status is 1 for damage or a broken set-up. What a killed writer left
behind is neither.`,
		Example: "  claimpin doctor",
		Args:    arguments(0, 0, "no arguments"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := doctor.Examine(cmd.Context(), a.dir, a.task)
			if err != nil {
				return err
			}
			err = emit(a, r, func(p *render.Printer) {
				for _, f := range r.Findings {
					p.Labelled(string(f.Status), string(f.Area)+": "+f.Detail)
					if f.Fix != "" {
						p.Detail("fix: " + f.Fix)
					}
				}
			})
			if err == nil && !r.OK {
				return exit(1)
			}
			return err
		},
	})
}
