package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/model/record"
)

// completeIDs completes the IDs of the task's items of those kinds. It reads
// records and judges nothing.
func (a *app) completeIDs(kinds ...record.Kind) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		w, err := a.workspace()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		task, err := w.Load(cmd.Context())
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var ids []string
		for _, kind := range kinds {
			if kind == record.KindRun {
				ids = append(ids, w.Checks(task)...)
			} else {
				ids = append(ids, task.Items(kind)...)
			}
		}
		if kinds[0] == record.KindCheckpoint {
			ids = nil
			for _, saved := range task.RecordsOf(record.KindCheckpoint, "") {
				ids = append(ids, saved.ID.Short())
			}
		}
		return slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(args, id) }), cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeItems() cobra.CompletionFunc {
	return a.completeIDs(record.KindClaim, record.KindRun, record.KindTodo, record.KindEffect, record.KindRequire)
}

func (a *app) completeTasks(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	w, err := a.workspace()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return w.Store.OpenTasks(), cobra.ShellCompDirectiveNoFileComp
}
