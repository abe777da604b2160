package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/view/render"
)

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
			view := j.Whole()
			return emit(a, struct {
				Note notes.View `json:"note"`
			}{view}, func(p *render.Printer) {
				printNote(p, j)
				for _, pin := range view.Pins {
					p.Labelled("rests on", pin)
				}
				if !view.Expires.IsZero() {
					p.Labelled("expires", view.Expires.Format(time.DateOnly))
				}
				if view.Body != "" {
					for line := range strings.SplitSeq("\n"+view.Body, "\n") {
						p.Line(line)
					}
				}
			})
		},
	}
	return a.withJSON(withMemoryDir(cmd, &dir))
}
