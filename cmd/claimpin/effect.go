package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

type effectFlags struct {
	effect         task.Effect
	outcome        string
	inspect, trust bool
}

func newEffectCommand(a *app) *cobra.Command {
	var f effectFlags
	cmd := &cobra.Command{
		Use:   "effect NAME [flags] -- COMMAND [ARG...] | effect NAME --inspect | effect NAME --outcome done|not-done",
		Short: "Run an external write so that it is not repeated by accident",
		Long: `Record a publish, deploy or send before it starts. Exit status 0 means done;
after anything else, or a crash, the outcome is unknown.

Without --again, an effect is refused (status 125) while its outcome is unknown,
if it was done on the same content, or if its probe says done. Otherwise the
exit status is the command's, or with --inspect the probe's.`,
		Example: `  claimpin effect publish --destination "npm: widget@1.2.0" --probe 'test -n "$(npm view widget@1.2.0)"' -- npm publish
  claimpin effect publish --inspect
  claimpin effect publish --outcome not-done`,
		ValidArgsFunction: a.completeIDs(record.KindEffect),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, err)
			}
			t, err := a.open(task.Options{Trust: f.trust})
			if err != nil {
				return err
			}
			var outcome report.Outcome
			switch {
			case f.inspect:
				outcome, err = t.Inspect(cmd.Context(), f.effect.Name)
			case f.outcome != "":
				outcome, err = t.Settle(cmd.Context(), f.effect.Name, f.outcome == string(record.Done))
			default:
				outcome, err = t.Effect(cmd.Context(), f.effect)
			}
			if err != nil {
				return err
			}
			render.New(a.stderr).Item(outcome.Item)
			return exit(outcome.Status)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.effect.Destination, "destination", "", "`TEXT` that tells a later reader where to look")
	flags.StringVar(&f.effect.Probe, "probe", "", "a shell `CMD` that exits 0 if the write has happened, and 1 if not")
	flags.BoolVar(&f.effect.Again, "again", false, "run it although it may have run before")
	flags.BoolVar(&f.inspect, "inspect", false, "run the recorded probe, and record what it says")
	flags.StringVar(&f.outcome, "outcome", "", "record what you found: `done|not-done`")
	flags.BoolVar(&f.trust, "trust", false, "allow a probe that another machine recorded")
	_ = cmd.RegisterFlagCompletionFunc("outcome", cobra.FixedCompletions([]string{string(record.Done), string(record.NotDone)}, cobra.ShellCompDirectiveNoFileComp))
	return relaying(cmd)
}

func (f *effectFlags) parse(cmd *cobra.Command, args []string) error {
	names, command, starts := splitAtDash(cmd, args)
	settles := cmd.Flags().Changed("outcome")
	switch {
	case len(names) != 1:
		return errors.New("an effect needs one name, and its command after --")
	case starts == (f.inspect || settles) || f.inspect && settles:
		return errors.New("give one of: a command after --, --inspect, --outcome")
	case settles && f.outcome != string(record.Done) && f.outcome != string(record.NotDone):
		return fmt.Errorf("--outcome is done or not-done, not %q", f.outcome)
	case !starts && given(cmd, "destination", "probe", "again") != "":
		return fmt.Errorf("%s goes with a command after --", given(cmd, "destination", "probe", "again"))
	}
	f.effect.Name, f.effect.Command = names[0], command
	return nil
}
