package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/page"
)

// withHTML gives a command the --html flag, which writePage obeys. A bad name
// is refused before the command does its work.
func (a *app) withHTML(cmd *cobra.Command) *cobra.Command {
	name := cmd.Flags().String("html", "", "also write the result to `FILE`, as one self-contained page")
	_ = cmd.MarkFlagFilename("html", "html")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("html") {
			return nil
		}
		file, err := page.NewFile(a.dir, *name)
		a.html = &file
		return err
	}
	return cmd
}

// writePage writes the page if --html asks for it.
func (a *app) writePage(cmd *cobra.Command, p page.Page) error {
	if a.html == nil {
		return nil
	}
	warnings, err := p.Write(cmd.Context(), *a.html)
	a.warnOf(warnings...)
	return err
}
