package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes/review"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newNoteReviewCommand(a *app) *cobra.Command {
	var dir, out string
	cmd := &cobra.Command{
		Use:   "review [TRANSCRIPT...] --out DIR",
		Short: "Write a marked copy of the notes, and a prompt to review the doubtful ones",
		Long: `Read the notes and up to 100 transcripts of Claude Code, Codex or Gemini CLI, and
write a new folder: every note marked with its state, an index, and REVIEW.md.
That groups duplicates, and sets each doubtful note beside the diff of its sources
and the passages that bear on it. No input is changed and no model is called.

Exit status: 0; 1 if a note or a transcript line was skipped; 2 if claimpin could
not work.`,
		Example: "  claimpin note review ~/.claude/projects/-home-me-app/*.jsonl --out ../review",
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return usageError(cmd, errors.New("review needs --out, the new folder to write"))
			}
			proj, err := a.project()
			if err != nil {
				return err
			}
			book, err := a.book(dir)
			if err != nil {
				return err
			}
			for at, typed := range args {
				args[at] = proj.Abs(typed)
			}
			result, err := review.Write(cmd.Context(), book, args, proj.Abs(out))
			if err != nil {
				return err
			}
			if err := emit(a, result, func(p *render.Printer) {
				for _, skipped := range result.Skipped {
					p.Labelled("skipped", skipped)
				}
				p.Line(fmt.Sprintf("%d of %s to review, with %s of duplicates, from %s", len(result.Doubtful),
					plain.Count(result.Notes, "note"), plain.Count(len(result.Duplicates), "group"), plain.Count(result.Transcripts, "transcript")))
				p.Line("give this to your agent: ", result.Prompt)
			}); err != nil {
				return err
			}
			return exit(min(len(result.Skipped), 1))
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write to the new folder `DIR`")
	_ = cmd.MarkFlagDirname("out")
	return a.withJSON(withMemoryDir(cmd, &dir))
}
