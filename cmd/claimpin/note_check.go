package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/view/render"
)

func newNoteCheckCommand(a *app) *cobra.Command {
	var dir string
	var offline bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say which notes still match their sources",
		Long: `Judge every note: changed, missing, expired, a quote that is gone, a broken link,
contested. A note without a pin is listed as unchecked. With --dir, a note
is also missing if it names a file that the repository no longer has.

Exit status: 0 if every note that can be checked is unchanged; 1 if not, or if one
cannot be read; 2 if claimpin could not work; 3 if there is nothing to judge.`,
		Example: `  claimpin note check
  claimpin note check --dir ~/.claude/projects/-home-me-app/memory`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			book, err := a.book(dir)
			if err != nil {
				return err
			}
			book.Offline = offline
			return a.conclude(book.Check(cmd.Context()), (*render.Printer).Body)
		},
	}
	cmd.Flags().BoolVar(&offline, "offline", false, "ask no forge; remote pins are then unknown")
	return a.withJSON(withMemoryDir(cmd, &dir))
}
