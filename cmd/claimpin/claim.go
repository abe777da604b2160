package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newClaimCommand(a *app) *cobra.Command {
	var claim task.Claim
	cmd := &cobra.Command{
		Use:   "claim TEXT",
		Short: "State something, with the checks and requirements behind it",
		Long: `Record a claim, and pin the commands of its checks, the text of its
requirements, and its files. A claim that cites no evidence is never-run.

With --test, the claim goes by those tests and not by its whole checks: each
must have run and passed. NAME is a test's full name or the end of it, and
includes its subtests. A * stands for any text.

Stating a claim again, or superseding it, keeps the old pins and tests. Only
confirm accepts a requirement, command, file or test that has changed.`,
		Example: `  claimpin claim "Retries stop after two" --check unit --requirement SPEC.md#retries
  claimpin claim "Parts combine" --check unit --test test_combine
  claimpin claim "The limit lives in retry.conf" --file retry.conf
  claimpin claim "DNS may cause the flake" --guess`,
		Args: arguments(1, 1, "one text, in quotes"),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.open(task.Options{})
			if err != nil {
				return err
			}
			claim.Text = args[0]
			item, err := t.Claim(cmd.Context(), claim)
			if err != nil {
				return err
			}
			return emit(a, item, func(p *render.Printer) { p.Claim(item) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&claim.ID, "id", "", "the claim's `ID` (default: a slug of its text)")
	flags.StringArrayVar(&claim.Checks, "check", nil, "the `NAME` of a check that must pass")
	flags.StringArrayVar(&claim.Requirements, "requirement", nil, "a `REF` that the claim answers, such as SPEC.md#retries")
	flags.StringArrayVar(&claim.Files, "file", nil, "pin the file or directory at `PATH`")
	flags.StringArrayVar(&claim.Evidence, "evidence", nil, "pin a CI artifact, whose `REF` is github-artifact:OWNER/REPO/ID or gitlab-job:PROJECT/ID")
	flags.BoolVar(&claim.Guess, "guess", false, "list it as a guess, which is never judged")
	flags.StringVar(&claim.Supersedes, "supersedes", "", "the `ID` of a claim or guess that this one corrects")
	a.addTestFlags(cmd, &claim)
	_ = cmd.RegisterFlagCompletionFunc("check", a.completeIDs(record.KindRun))
	_ = cmd.RegisterFlagCompletionFunc("supersedes", a.completeIDs(record.KindClaim))
	return a.withJSON(cmd)
}

// addTestFlags adds the flags with which claim and run --claim cite tests.
func (a *app) addTestFlags(cmd *cobra.Command, claim *task.Claim) {
	cmd.Flags().StringArrayVar(&claim.Tests, "test", nil, "the `NAME` of a test that must run and pass (repeatable)")
	cmd.Flags().BoolVar(&claim.FailsBefore, "fails-before", false, "also want a crosscheck in which a test of the claim fails on the old code")
	_ = cmd.RegisterFlagCompletionFunc("test", func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		checks := claim.Checks
		if cmd.Name() == "run" {
			checks = args
		}
		t, err := a.open(task.Options{})
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		names, _ := t.TestNames(cmd.Context(), checks, prefix) // after an error there are none
		return names, cobra.ShellCompDirectiveNoFileComp
	})
}
