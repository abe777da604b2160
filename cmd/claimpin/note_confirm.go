package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newNoteConfirmCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "confirm NAME",
		Short: "Record that a note still holds, and pin its sources anew",
		Long: `Show what changed under a note and pin it anew. A file or section that moved and a
link to a superseded note are followed, and an expired note gets its lifetime
again. Confirm only after reading the note against the present code.`,
		Example:           "  claimpin note confirm retry-limit",
		Args:              arguments(1, 1, "the note's name"),
		ValidArgsFunction: a.completeNotes,
		RunE: func(cmd *cobra.Command, args []string) error {
			book, err := a.book("")
			if err != nil {
				return err
			}
			confirmed, err := book.Confirm(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return emit(a, struct {
				Note     notes.View      `json:"note"`
				Accepted []report.Reason `json:"accepted"`
			}{confirmed.Brief(), confirmed.Accepted}, func(p *render.Printer) {
				for _, reason := range confirmed.Accepted {
					p.Labelled("accepted", reason.String())
				}
				confirmed.Print(p)
			})
		},
	})
}
