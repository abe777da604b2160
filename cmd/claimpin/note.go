package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newNoteCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "note",
		Short: "Keep lessons that outlive a task, and learn when they are wrong",
		Long: `A note is one lesson in one Markdown file in ` + notes.Dir + `/. It pins the quotes,
requirements and files that it rests on, and is marked when they change.`,
		Example: `  claimpin note add retry-limit --summary "Requests are retried twice" --quote src/retry.conf=limit=2
  claimpin note check
  claimpin note search retries`,
		RunE: needsSubcommand,
	}
	for _, construct := range []constructor{
		newNoteAddCommand, newNoteCheckCommand, newNoteConfirmCommand, newNoteDropCommand,
		newNoteSearchCommand, newNoteShowCommand, newNoteIndexCommand, newNoteImportCommand,
		newNoteAuditCommand, newNoteReviewCommand, newNoteToolCommand,
	} {
		cmd.AddCommand(construct(a))
	}
	return cmd
}

// book opens the project's notes or, if dir is given, another memory folder.
func (a *app) book(dir string) (*notes.Book, error) {
	proj, err := a.project()
	switch {
	case err != nil:
		return nil, err
	case dir != "":
		return notes.OpenDir(proj.Tree, proj.Abs(dir))
	default:
		return notes.Open(proj.Tree)
	}
}

// withMemoryDir gives a command the --dir flag that book obeys.
func withMemoryDir(cmd *cobra.Command, dir *string) *cobra.Command {
	cmd.Flags().StringVar(dir, "dir", "", "read the memory folder `DIR` instead, such as an agent's own; it is never written to")
	_ = cmd.MarkFlagDirname("dir")
	return cmd
}

// emitNote prints one note, in JSON under the key "note".
func (a *app) emitNote(view notes.View, text func(*render.Printer)) error {
	return emit(a, struct {
		Note notes.View `json:"note"`
	}{view}, text)
}

func (a *app) completeNotes(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	book, err := a.book("")
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.DeleteFunc(book.Names(), func(name string) bool { return slices.Contains(args, name) }), cobra.ShellCompDirectiveNoFileComp
}

func completeNoteKinds() cobra.CompletionFunc {
	var kinds []cobra.Completion
	for _, kind := range notes.Kinds() {
		kinds = append(kinds, string(kind))
	}
	return cobra.FixedCompletions(kinds, cobra.ShellCompDirectiveNoFileComp)
}
