package main

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/claimpin/claimpin/internal/front/hook"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// commonFlags are the flags that every command has. Each takes a value.
var commonFlags = []string{"--task", "--chdir", "-C"}

func newHookCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a coding agent's event",
		Long: `Read one event from standard input, and answer in the host's format. HOST is
claude, codex, gemini, cursor or copilot. "claimpin init --agent HOST" installs
the calls.

At a start the model gets the recovery prompt, and at each prompt what has
changed since. A stop saves a checkpoint and, if the turn left work that is not
verified, is refused once. No check is run, and the exit status is always 0.`,
		Example:   `  echo '{"hook_event_name":"SessionStart","session_id":"1"}' | claimpin hook claude`,
		ValidArgs: agenthost.Names(),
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
			if isTerminal(a.stdin) {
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
		if host, err := agenthost.Lookup(arg); err == nil && (at == 0 || !slices.Contains(commonFlags, args[at-1])) {
			return host, nil
		}
	}
	return agenthost.Lookup(strings.Join(args, " "))
}

// isHookCall reports whether the arguments call the hook command. An agent's
// settings may give flags that this release lacks, and such a flag may or may
// not take a value. So after one, "hook" counts only if a host follows it.
func isHookCall(root *cobra.Command, args []string) bool {
	unknownFlag, mayBeValue := false, false
	for at := 0; at < len(args); at++ {
		arg := args[at]
		name, _, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "hook":
			_, err := hostAmong(args[at+1:])
			return !unknownFlag || err == nil
		case slices.Contains(commonFlags, name):
			mayBeValue = false
			if !hasValue {
				at++
			}
		case strings.HasPrefix(arg, "-"):
			unknownFlag, mayBeValue = true, !hasValue
		case mayBeValue && !slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == arg }):
			mayBeValue = false
		default:
			return false
		}
	}
	return false
}

func isTerminal(stdin io.Reader) bool {
	file, ok := stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
