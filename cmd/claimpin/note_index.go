package main

import (
	"path"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newNoteIndexCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "index",
		Short: "Write " + notes.IndexFile + ", one line for each note with its state",
		Long: `Write ` + notes.Dir + "/" + notes.IndexFile + `, doubtful notes first. It stays within 200 lines
and 25 KB; the rest goes on linked pages. Once it exists, every command that
writes a note refreshes it. Run this again after the code changed.`,
		Example: "  claimpin note index",
		Args:    arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			book, err := a.book("")
			if err != nil {
				return err
			}
			pages, err := book.WriteIndex(cmd.Context())
			if err != nil {
				return err
			}
			book.PrintSkipped(render.New(a.stderr))
			files := make([]string, len(pages))
			for at, page := range pages {
				files[at] = path.Join(notes.Dir, page.File)
			}
			return emit(a, struct {
				Pages []string `json:"pages"`
			}{files}, func(p *render.Printer) {
				for _, file := range files {
					p.Line("wrote ", file)
				}
			})
		},
	})
}
