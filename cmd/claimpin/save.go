package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newSaveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "save",
		Short: "Write a checkpoint of the task",
		Long: `Pin the commit, the dirty files, the requirement versions and each check's run.
Saving clears nothing. A summary or next action that is not given is carried
forward with its own date; an empty one removes it.

With export = true in claimpin.toml, save also exports.`,
		Example: `  claimpin save --summary "Retries are in; time-outs are not" --next "Open the pull request"`,
		Args:    arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			saved, err := t.Save(cmd.Context(), saveOptions(cmd))
			if err != nil {
				return err
			}
			if saved.Exported != nil {
				a.warnOf(saved.Exported.Warnings...)
			}
			return emit(a, saved.Report, func(p *render.Printer) { p.Saved(saved.Report, saved.Exported) })
		},
	}
	return a.withJSON(withSaveTexts(cmd))
}

// withSaveTexts gives a command the flags that saveOptions reads.
func withSaveTexts(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("summary", "", "`TEXT` that says where the work stands")
	cmd.Flags().String("next", "", "`TEXT` that says what to do next")
	return cmd
}

func saveOptions(cmd *cobra.Command) task.SaveOptions {
	ifGiven := func(name string) *string {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			return new(flag.Value.String())
		}
		return nil
	}
	return task.SaveOptions{Summary: ifGiven("summary"), Next: ifGiven("next")}
}
