package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

type runFlags struct {
	definition          evidence.Definition
	claim               task.Claim
	timeout             string
	stale, quiet, trust bool
}

func newRunCommand(a *app) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run NAME [flags] -- COMMAND [ARG...] | run NAME... | run --stale [NAME...]",
		Short: "Run a check, and pin what its result depends on",
		Long: `Run a check and record its result with the digests of its inputs.

With a command after --, this defines the check. Without one, it runs a check
from claimpin.toml, or one that ran in this task before, in its own directory.

The exit status is the command's; 1 if it exited 0 but the run does not verify
(no test ran, a failure was printed, an input changed meanwhile); 124 after a
time-out; 125 for claimpin's own errors.`,
		Example: `  claimpin run unit -- go test ./...
  claimpin run unit --input 'src/**' --claim "Retries work" --requirement SPEC.md#retries -- npm test
  claimpin run unit lint
  claimpin run --stale`,
		ValidArgsFunction: a.completeIDs(record.KindRun),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := f.parse(cmd, args)
			if err != nil {
				return err
			}
			p := render.New(a.stderr)
			open := a.open
			if f.quiet {
				open = a.openQuietly
			}
			t, err := open(task.Options{Trust: f.trust, Starting: announce(p, options)})
			if err != nil {
				return err
			}
			ran, err := t.Run(cmd.Context(), options)
			if err == nil && len(ran.Outcomes) == 0 {
				p.Line("no check is stale")
			}
			if f.quiet {
				a.printFailureLogs(cmd.Context(), t, ran.Outcomes)
			}
			p.Ran(ran)
			if err != nil {
				return err
			}
			return exit(report.Status(ran.Outcomes))
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.definition.Inputs, "input", nil, "a `GLOB` of files that the result depends on (default: all that git does not ignore)")
	flags.StringArrayVar(&f.definition.Exclude, "exclude", nil, "a `GLOB` of files that are no inputs")
	flags.StringArrayVar(&f.definition.Env, "env", nil, "pin the environment variable `VAR`, by digest")
	flags.StringArrayVar(&f.definition.Tools, "tool", nil, "pin the output of `CMD`, such as \"go version\"")
	flags.StringVar(&f.definition.Report, "report", "", "count tests from the report that the command writes to `PATH`")
	flags.StringArrayVar(&f.definition.Artifacts, "artifact", nil, "pin the file or directory that the command leaves at `PATH`")
	flags.StringVar(&f.timeout, "timeout", "", "end the command after `DURATION`, such as 10m")
	flags.StringVar(&f.claim.Text, "claim", "", "also claim `TEXT`, resting on this check")
	flags.StringVar(&f.claim.ID, "id", "", "the claim's `ID` (default: a slug of its text)")
	flags.StringArrayVar(&f.claim.Requirements, "requirement", nil, "a `REF` that the claim answers, such as SPEC.md#retries")
	a.addTestFlags(cmd, &f.claim)
	flags.BoolVar(&f.stale, "stale", false, "run only what is not verified, or what the gate will ask for")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show only the verdicts, and the end of a failure's output")
	flags.BoolVar(&f.trust, "trust", false, trustCommandsUsage)
	return relaying(cmd)
}

func (f *runFlags) parse(cmd *cobra.Command, args []string) (options task.RunOptions, err error) {
	names, command, defined := splitAtDash(cmd, args)
	options = task.RunOptions{Checks: names, Stale: f.stale}
	switch flag := given(cmd, "input", "exclude", "env", "tool", "report", "artifact"); {
	case defined && len(command) == 0:
		return options, usageError(cmd, errors.New("there is no command after --"))
	case defined:
		f.definition.Command, options.Definition = command, &f.definition
	case flag != "":
		return options, hint.Wrap(fmt.Errorf("%s is part of a check's definition, and needs its command", flag),
			"give the command after --, or change the check in "+config.FileName)
	}
	if cmd.Flags().Changed("claim") {
		options.Claim = &f.claim
	} else if flag := given(cmd, "id", "requirement", "test", "fails-before"); flag != "" {
		return options, hint.Wrap(fmt.Errorf("%s belongs to a claim", flag), `add --claim "what the check shows"`)
	}
	if f.timeout != "" {
		if options.Timeout, err = when.ParseDuration(f.timeout); err != nil {
			return options, fmt.Errorf("--timeout: %w", err)
		}
	}
	return options, nil
}

// announce heads each check's output, unless only the one named check runs.
func announce(p *render.Printer, options task.RunOptions) func(string) {
	several := options.Stale || len(options.Checks) != 1
	return func(check string) {
		several = several || check != options.Checks[0] // one that it needs
		if several {
			p.Line("==> ", check)
		}
	}
}
