package main

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/claimpin/claimpin/internal/front/hook"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

func newHookCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a coding agent's event",
		Long: `Read one event from standard input, and answer in the host's format. HOST is
claude, codex, gemini or cursor; "claimpin init --agent HOST" installs the calls.

At a start the model gets the recovery prompt, and at each prompt what has
changed since. A stop saves a checkpoint and, if the turn left work that is not
verified, is refused once. No check is run, and the exit status is always 0.`,
		Example:     `  echo '{"hook_event_name":"SessionStart","session_id":"1"}' | claimpin hook claude`,
		ValidArgs:   agenthost.Names(),
		Annotations: map[string]string{errorExit: "0"},
		// Settings outlive releases, so a flag that this one lacks is passed over.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			// A fatal error would otherwise exit 2, which hosts read as "block".
			debug.SetTraceback("crash")
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			flags := cmd.InheritedFlags()
			flags.ParseErrorsAllowlist.UnknownFlags = true
			_ = flags.Parse(args) // a flag without its value is passed over too
			host, err := hostAmong(args)
			if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
				return usageError(cmd, errors.Join(err, errors.New("hook reads an agent's event from standard input, and that is a terminal")))
			}
			if err != nil {
				// Most hosts show this field to the user, and hide standard error.
				_ = agenthost.Event{}.Answer(a.stdout, a.stderr, agenthost.Reply{Notice: "claimpin hook: " + err.Error()})
				return err
			}
			return hook.Serve(cmd.Context(), host, hook.Options{Dir: a.dir, Task: a.task}, a.stdin, a.stdout, a.stderr)
		},
	}
}

// hostAmong finds the host among flags that may be unknown.
func hostAmong(args []string) (agenthost.Host, error) {
	for at, arg := range slices.Backward(args) {
		if host, err := agenthost.Lookup(arg); err == nil && (at == 0 || !slices.Contains([]string{"--task", "--chdir", "-C"}, args[at-1])) {
			return host, nil
		}
	}
	return agenthost.Lookup(strings.Join(args, " "))
}
