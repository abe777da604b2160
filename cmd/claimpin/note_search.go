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
	var dir, kind, since string
	var limit int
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
			if limit < 0 {
				return usageError(cmd, errors.New("--limit cannot be negative"))
			}
			if query.Since, err = when.Since(since, time.Now()); err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			book, err := a.book(dir)
			if err != nil {
				return err
			}
			if query.Kind, err = book.ParseKind(kind); err != nil {
				return err
			}
			a.warnSkipped(book)
			query.Text = strings.Join(args, " ")
			if limit > 0 {
				query.Limit = limit + 1
			}
			found := book.Search(cmd.Context(), query)
			more := limit > 0 && len(found) > limit
			if more {
				found = found[:limit]
			}
			views := make([]notes.View, len(found))
			for at, j := range found {
				views[at] = j.Brief()
			}
			return emit(a, struct {
				Notes []notes.View `json:"notes"`
				More  bool         `json:"more"`
			}{views, more}, func(p *render.Printer) {
				for _, j := range found {
					printNote(p, j)
				}
				if more {
					p.Line("more notes match; --limit 0 lists all")
				} else if len(found) == 0 {
					p.Line("no note matches")
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&query.Stale, "stale", false, "only notes that are changed, missing or expired")
	flags.BoolVar(&query.Contested, "contested", false, "only notes that another contradicts")
	flags.StringVar(&kind, "kind", "", "only notes of this `KIND`")
	flags.StringVar(&since, "since", "", "only notes that were added, rewritten, retired or went stale since `TIME`: a date, a span such as 2d, yesterday, or a weekday")
	flags.IntVar(&limit, "limit", 20, "list at most `N` notes; 0 lists all")
	_ = cmd.RegisterFlagCompletionFunc("kind", completeNoteKinds())
	return a.withJSON(withMemoryDir(cmd, &dir))
}
