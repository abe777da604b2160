package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newTodoCommand(a *app) *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use:     "todo TEXT",
		Short:   "Record what remains unresolved",
		Long:    "Record a todo. Reports and prompts list it until it is dropped; it changes no exit code.",
		Example: `  claimpin todo "Decide whether a 429 is retried"`,
		Args:    arguments(1, 1, "one text, in quotes"),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			todo, err := t.Todo(cmd.Context(), args[0], id)
			if err != nil {
				return err
			}
			return emit(a, todo, func(p *render.Printer) { p.Entry("todo", todo) })
		},
	}
	cmd.Flags().StringVar(&id, "id", "", "the todo's `ID` (default: a slug of its text)")
	return a.withJSON(cmd)
}
