package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newNoteImportCommand(a *app) *cobra.Command {
	var options notes.ImportOptions
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Make notes of the lessons in a CLAUDE.md, a MEMORY.md or a folder",
		Long: `Split Markdown files into notes, one for each lesson. Where a lesson clearly names
a line of the work tree, that line is pinned as a quote. The files are only read.

Run it again after they change: a new lesson is added, an edited one supersedes
its earlier note, and the rest is left as it is.

Exit status: 0; 1 if a file was skipped; 2 if claimpin could not work.`,
		Example: `  claimpin note import CLAUDE.md --dry-run
  claimpin note import ~/.claude/projects/-home-me-app/memory`,
		Args: arguments(1, -1, "one or more files or folders"),
		RunE: func(cmd *cobra.Command, args []string) error {
			proj, err := a.project()
			if err != nil {
				return err
			}
			options.Agent = proj.Writer()
			for _, typed := range args {
				options.Paths = append(options.Paths, proj.Abs(typed))
			}
			book, err := notes.Open(proj.Tree)
			if err != nil {
				return err
			}
			imported, err := book.Import(cmd.Context(), options)
			if err != nil {
				return err
			}
			if err := emit(a, imported, func(p *render.Printer) { printImported(p, imported) }); err != nil {
				return err
			}
			return exit(min(len(imported.Skipped), 1))
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the notes and their quotes, and write nothing")
	return a.withJSON(cmd)
}

func printImported(p *render.Printer, imported notes.Imported) {
	counts, quoted := map[notes.ImportAction]int{}, 0
	for _, lesson := range imported.Lessons {
		counts[lesson.Action]++
		if lesson.Action == notes.ImportKnown {
			continue
		}
		p.Labelled(string(lesson.Action), lesson.ID+"  "+lesson.Summary)
		switch lesson.Action {
		case notes.ImportEdited:
			p.Detail("supersedes " + strings.Join(lesson.Supersedes, ", "))
		case notes.ImportDuplicate:
			p.Detail(lesson.From + " says the same, so no other note is made")
		case notes.ImportRemoved:
			p.Detail("is no longer in " + lesson.From + "; if it no longer holds: claimpin note drop " + lesson.ID)
		default:
		}
		for _, quote := range lesson.Quotes {
			p.Detail("quote from " + quote.Source + ": " + quote.Text)
		}
		quoted += min(len(lesson.Quotes), 1)
	}
	for _, skipped := range imported.Skipped {
		p.Labelled("skipped", skipped)
	}
	verb := "wrote"
	if imported.DryRun {
		verb = "would write"
	}
	p.Line(fmt.Sprintf("%s %s, %d with a quote; %d imported before", verb,
		plain.Count(counts[notes.ImportNew]+counts[notes.ImportEdited], "note"), quoted, counts[notes.ImportKnown]))
}
