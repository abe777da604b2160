package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/setup"
	"github.com/claimpin/claimpin/internal/app/setup/detect"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/internal/view/render"
)

func newInitCommand(a *app) *cobra.Command {
	var request setup.Request
	var agents []string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first claimpin.toml, and set up agents and CI",
		Long: `Find the project's test, lint, type and build commands and write claimpin.toml,
unless there is one. It excludes only files that no check seems to read, and
lists them. --split makes the tests run package by package, so that an edit
reruns only the packages that it can reach; it also works on an earlier config.

--agent adds hooks and instructions to that agent's settings in the project. It
keeps all that is there, and can be repeated. A file that it cannot parse is
left alone. --remove takes them out again, and keeps the config and the records.

For Claude Code it prints the rules that let the agent run the configured checks
without asking, as a headless one must. --allow adds them. It also makes this
machine's signing key, which cannot be done inside an agent's sandbox.`,
		Example: `  claimpin init --agent claude
  claimpin init --split
  claimpin init --agent claude --allow
  claimpin init --agent codex --agent cursor --dry-run
  claimpin init --ci github --from ./tools/claimpin
  claimpin init --remove`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case request.Remove && given(cmd, "ci", "from") != "":
				return usageError(cmd, errors.New("--remove is for agents; to remove a CI job, delete its file"))
			case request.CI == "" && given(cmd, "ci", "from") != "":
				return usageError(cmd, errors.New("a CI job needs --ci github or --ci gitlab"))
			case request.Remove && request.Split:
				return usageError(cmd, errors.New("--remove keeps the config as it is, so it cannot go with --split"))
			case request.Remove && request.Allow:
				return usageError(cmd, errors.New("--remove takes the allow rules out as well, so it cannot go with --allow"))
			case len(agents) == 0 && given(cmd, "agent") != "":
				agents = []string{""} // for the error that lists the hosts
			case len(agents) == 0 && request.Allow:
				agents = []string{string(agenthost.Claude)}
			}
			hosts, err := list.Convert(agents, agenthost.Lookup)
			if err != nil {
				return err
			}
			slices.SortFunc(hosts, func(a, b agenthost.Host) int { return cmp.Compare(a.Name, b.Name) })
			request.Hosts = slices.CompactFunc(hosts, func(a, b agenthost.Host) bool { return a.Name == b.Name })
			// A broken config must not keep anyone from removing the hooks.
			proj, err := project.OpenWithoutConfig(project.Options{Dir: a.dir})
			if err != nil {
				return err
			}
			request.Root = proj.Tree.Root
			if inside, err := proj.Path(request.From); err == nil && (strings.HasPrefix(request.From, ".") || filepath.IsAbs(request.From)) {
				request.From = "./" + inside
			}
			result, err := setup.Init(cmd.Context(), request)
			if err != nil && len(result.Changes) == 0 {
				return err
			}
			return errors.Join(emit(a, result, func(p *render.Printer) { printSetUp(p, result) }), err)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&agents, "agent", nil, "set up the agent `HOST`: "+strings.Join(agenthost.Names(), ", "))
	flags.BoolVar(&request.Allow, "allow", false, "add the rules that let Claude Code run the configured checks without asking")
	flags.BoolVar(&request.Split, "split", false, "run the tests of a Go module, or an npm, pnpm or Cargo workspace, package by package")
	flags.StringVar(&request.CI, "ci", "", "write a job that runs the gate on `FORGE`: github or gitlab")
	flags.StringVar(&request.From, "from", "", "the `SOURCE` from which CI gets claimpin: a git URL or OWNER/REPO with @REF, or a path in the repository")
	flags.BoolVar(&request.DryRun, "dry-run", false, "list the changes, and make none")
	flags.BoolVar(&request.Remove, "remove", false, "take claimpin out of the given agents' settings, or out of all")
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agenthost.Names(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("ci", cobra.FixedCompletions([]string{"github", "gitlab"}, cobra.ShellCompDirectiveNoFileComp))
	return a.withJSON(cmd)
}

func printAllowance(p *render.Printer, allow *setup.Allowance) {
	if allow.Added {
		p.Labelled("allowed", "these rules are in permissions.allow:")
	} else {
		p.Labelled("optional", "--allow adds these rules, without which a headless Claude Code refuses claimpin:")
	}
	for _, line := range slices.Concat([]string{strings.Join(allow.Rules, ", ")}, allow.Grants) {
		p.Detail(line)
	}
}

func printExcluded(p *render.Printer, excluded *detect.Excluded) {
	const mostKept = 5
	p.Detail("excluded, since no check seems to read them: " + cmp.Or(strings.Join(excluded.Patterns(), ", "), "nothing"))
	for _, use := range list.First(excluded.Kept, mostKept) {
		p.Detail("not excluded: " + use.Path + " " + use.Why)
	}
	if len(excluded.Kept) > mostKept {
		p.Detail("and more such files; all are in --json")
	}
}

func printSetUp(p *render.Printer, result setup.Result) {
	for _, change := range result.Changes {
		p.Labelled(string(change.Action), change.Path)
		if change.Detail != "" {
			p.Detail(change.Detail)
		}
		if change.Path != config.FileName {
			continue
		}
		for _, check := range result.Checks {
			p.Detail("check " + check.Name + ": " + check.Command + " (from " + check.Source + ")")
		}
		if result.Excluded != nil {
			printExcluded(p, result.Excluded)
		}
	}
	if len(result.Changes) == 0 {
		p.Line("there is nothing to remove")
	}
	if result.Key != "" {
		p.Labelled("key", "made this machine's signing key, "+result.Key)
	}
	if result.Allow != nil {
		printAllowance(p, result.Allow)
	}
	if result.DryRun {
		p.Line("this was a dry run: nothing was written")
		return
	}
	for _, step := range result.Steps {
		p.Labelled("next", step)
	}
}
