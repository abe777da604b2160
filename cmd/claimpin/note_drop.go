package main

import (
	"github.com/spf13/cobra"
)

func newNoteDropCommand(a *app) *cobra.Command {
	var why string
	cmd := &cobra.Command{
		Use:               "drop NAME",
		Short:             "Retire a note",
		Long:              "Retire a note. Its file stays, marked, and search still finds it.",
		Example:           `  claimpin note drop retry-limit --why "Retries moved to the gateway"`,
		Args:              arguments(1, 1, "the note's name"),
		ValidArgsFunction: a.completeNotes,
		RunE: func(cmd *cobra.Command, args []string) error {
			book, err := a.book("")
			if err != nil {
				return err
			}
			if err := book.Drop(cmd.Context(), args[0], why); err != nil {
				return err
			}
			dropped, err := book.JudgeNamed(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.emitNote(dropped.Brief(), dropped.Print)
		},
	}
	cmd.Flags().StringVar(&why, "why", "", "the reason, as `TEXT`")
	return a.withJSON(cmd)
}
