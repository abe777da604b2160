package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newNoteSearchCommand(a *app) *cobra.Command {
	var query notes.Query
	var dir, since string
	cmd := &cobra.Command{
		Use:   "search [WORD...]",
		Short: "Find notes, best first, by name and summary",
		Long: `List the notes that have any of the words in their name, summary, body or pins,
best first; without words, newest first. Superseded and dropped notes come last.
"claimpin note show" prints one in full.`,
		Example: `  claimpin note search retry limit
  claimpin note search --stale
  claimpin note search --kind guess --since 2w`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if query.Limit < 0 {
				return usageError(cmd, errors.New("--limit cannot be negative"))
			}
			query.Since, err = when.Since(since, time.Now())
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			book, err := a.book(dir)
			if err != nil {
				return err
			}
			query.Text = strings.Join(args, " ")
			found, err := book.Search(cmd.Context(), query)
			if err != nil {
				return err
			}
			book.PrintSkipped(render.New(a.stderr))
			return emit(a, struct {
				Notes []notes.View `json:"notes"`
				More  bool         `json:"more"`
			}{found.Briefs(), found.More}, func(p *render.Printer) { found.Print(p, "more notes match; --limit 0 lists all") })
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&query.Stale, "stale", false, "only notes that are changed, missing or expired")
	flags.BoolVar(&query.Contested, "contested", false, "only notes that another contradicts")
	flags.StringVar(&query.Kind, "kind", "", "only notes of this `KIND`")
	flags.StringVar(&since, "since", "", "only notes that were added, rewritten, retired or went stale since `TIME`: a date, a span such as 2d, yesterday, or a weekday")
	flags.IntVar(&query.Limit, "limit", 20, "list at most `N` notes; 0 lists all")
	_ = cmd.RegisterFlagCompletionFunc("kind", completeNoteKinds())
	return a.withJSON(withMemoryDir(cmd, &dir))
}
