package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newRequireCommand(a *app) *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use:   "require REF... | require --list [REF...]",
		Short: "Ask for a verified claim on every requirement under a REF",
		Long: `Make a checklist of a spec. Each requirement under REF, also one added later,
is never-run until a verified claim answers it.`,
		Example: `  claimpin require SPEC.md
  claimpin require --list specs/login/spec.md`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !list {
				return usageError(cmd, errors.New("require needs a REF, such as SPEC.md"))
			}
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			do := t.Require
			if list {
				do = t.Requirements
			}
			items, err := do(cmd.Context(), args...)
			if err != nil {
				return err
			}
			result := render.Checklist{Items: items}
			if list {
				if result.Outside, err = t.Outside(cmd.Context(), args...); err != nil {
					return err
				}
			}
			return emit(a, result, func(p *render.Printer) { p.Checklist(result) })
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "only show the requirements, and the text outside them; without a REF, those already required")
	return a.withJSON(cmd)
}
