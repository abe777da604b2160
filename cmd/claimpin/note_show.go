package main

import "github.com/spf13/cobra"

func newNoteShowCommand(a *app) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:               "show NAME",
		Short:             "Print a note with its state, provenance and pins",
		Example:           "  claimpin note show retry-limit",
		Args:              arguments(1, 1, "the note's name"),
		ValidArgsFunction: a.completeNotes,
		RunE: func(cmd *cobra.Command, args []string) error {
			book, err := a.book(dir)
			if err != nil {
				return err
			}
			j, err := book.JudgeNamed(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.emitNote(j.Whole(), j.PrintWhole)
		},
	}
	return a.withJSON(withMemoryDir(cmd, &dir))
}
