package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
)

// completeIDs completes the IDs of the task's items of those kinds. It reads
// records and judges nothing.
func (a *app) completeIDs(kinds ...record.Kind) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		t, err := a.open(task.Options{})
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		ids, err := t.IDs(cmd.Context(), kinds...)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(args, id) }), cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeItems() cobra.CompletionFunc { return a.completeIDs(task.ItemKinds...) }

func (a *app) completeTasks(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	proj, err := a.project()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return proj.Store.OpenTasks(), cobra.ShellCompDirectiveNoFileComp
}
