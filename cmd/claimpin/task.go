package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newTaskCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "task",
		Short:   "List, choose and close tasks",
		Long:    "A task is a named set of records. By default it is the branch.",
		Example: "  claimpin task list",
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(newTaskListCommand(a), newTaskUseCommand(a), newTaskCloseCommand(a))
	return cmd
}

func newTaskListCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "list",
		Short:   "List the tasks, and mark the current one",
		Example: "  claimpin task list",
		Args:    arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			tasks, err := t.Tasks(cmd.Context())
			if err != nil {
				return err
			}
			return emit(a, struct {
				Tasks []report.TaskSummary `json:"tasks"`
			}{tasks}, func(p *render.Printer) {
				var rows [][]string
				for _, t := range tasks {
					rows = append(rows, taskRow(p, t))
				}
				p.Table(rows)
			})
		},
	})
}

func taskRow(p *render.Printer, t report.TaskSummary) []string {
	name := "  " + t.Name
	if t.Current {
		name = "* " + t.Name
	}
	switch {
	case t.Closed:
		return []string{name, "closed", when.Ago(t.UpdatedAt, p.Now)}
	case t.Records == 0:
		return []string{name, "no records"}
	}
	row := []string{name, plain.Count(t.Claims, "claim") + ", " + plain.Count(t.Checks, "check"), when.Ago(t.UpdatedAt, p.Now)}
	if t.Next != "" {
		row = append(row, "next: "+t.Next)
	}
	return row
}

func newTaskUseCommand(a *app) *cobra.Command {
	var unbind bool
	cmd := &cobra.Command{
		Use:   "use NAME | use --clear",
		Short: "Bind a task to this worktree, whatever the branch",
		Example: `  claimpin task use retry-fix
  claimpin task use --clear`,
		Args:              arguments(0, 1, "one name"),
		ValidArgsFunction: a.completeTasks,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := cmp.Or(args...)
			if (name == "") != unbind {
				return usageError(cmd, errors.New("give either a task's name or --clear"))
			}
			t, err := a.open(task.Options{})
			if err == nil {
				err = t.Use(name)
			}
			if err != nil {
				return err
			}
			current, err := t.Name(cmd.Context())
			if err != nil {
				return err
			}
			return emit(a, map[string]string{"task": current}, func(p *render.Printer) {
				p.Line("this worktree is on task ", cmp.Or(name, current))
				if name != "" && current != name {
					p.Line("but --task or CLAIMPIN_TASK comes first, and says ", current)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&unbind, "clear", false, "go by the branch again")
	return a.withJSON(cmd)
}

func newTaskCloseCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "close [NAME]",
		Short:             "Retire a task's records, so that its name starts afresh",
		Long:              "Retire a task's records. History keeps them until gc. What was not verified counts as dropped.",
		Example:           "  claimpin task close",
		Args:              arguments(0, 1, "at most one name"),
		ValidArgsFunction: a.completeTasks,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.task = cmp.Or(cmp.Or(args...), a.task)
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			r, err := t.Close(cmd.Context())
			if err != nil {
				return err
			}
			return emit(a, r, func(p *render.Printer) {
				p.Line("closed task ", r.Task, "; ", render.Tally(r.Items))
				for _, item := range r.Items {
					if item.Blocks() {
						p.Labelled("warning", "dropped "+item.ID+", which was "+string(item.Verdict))
					}
				}
			})
		},
	})
}
