package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// version is set by the linker in a release.
var version string

// groupSetUp is the group of --help that also lists cobra's own commands.
const groupSetUp = "setup"

type constructor func(*app) *cobra.Command

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "claimpin",
		Short: "Say which of a coding agent's claims still hold",
		Long: `claimpin runs checks itself, pins what each result depended on, and later says
which claims are changed, missing or never run, why, and what clears each.`,
		Example: `  claimpin run unit --claim "Retries work" --requirement SPEC.md#retries -- go test ./...
  claimpin save --next "Open the pull request"
  claimpin verify`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().StringVarP(&a.dir, "chdir", "C", "", "work as if started in `DIR`")
	root.PersistentFlags().StringVar(&a.task, "task", "", "work on the task `NAME` (default: CLAIMPIN_TASK, the task in use, or the branch)")
	_ = root.MarkPersistentFlagDirname("chdir")
	_ = root.RegisterFlagCompletionFunc("task", a.completeTasks)

	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		id, title string
		commands  []constructor
	}{
		{"record", "Record:", []constructor{
			newRunCommand, newCrosscheckCommand, newClaimCommand, newConfirmCommand, newRequireCommand, newTodoCommand, newDropCommand, newEffectCommand, newSaveCommand, newDoneCommand,
			newNoteCommand,
		}},
		{"judge", "Judge and look back:", []constructor{newVerifyCommand, newRequirementsCommand, newResumeCommand, newShowCommand, newHistoryCommand, newTaskCommand}},
		{"share", "Share and enforce:", []constructor{
			newGateCommand, newExportCommand, newImportCommand, newPushCommand, newPullCommand, newKeyCommand, newSignCommand,
		}},
		{groupSetUp, "Set up and maintain:", []constructor{newInitCommand, newHookCommand, newMCPCommand, newDoctorCommand, newGCCommand}},
	} {
		root.AddGroup(&cobra.Group{ID: group.id, Title: group.title})
		for _, construct := range group.commands {
			cmd := construct(a)
			cmd.GroupID = group.id
			root.AddCommand(cmd)
		}
	}
	root.SetHelpCommandGroupID(groupSetUp)
	root.SetCompletionCommandGroupID(groupSetUp)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "devel")
	}
	return cmp.Or(version, "devel")
}

// usageError points to the command's help.
func usageError(cmd *cobra.Command, err error) error {
	return hint.Wrap(err, "see `"+cmd.CommandPath()+" --help`")
}

// arguments accepts between least and most arguments; a negative most means any
// number. What names them in the error.
func arguments(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd, fmt.Errorf("%s takes %s, and got %d arguments", cmd.Name(), what, len(args)))
		}
		return nil
	}
}

// needsSubcommand is the RunE of a command that only groups others.
func needsSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, fmt.Errorf("%s has no command %q", cmd.Name(), args[0]))
	}
	return usageError(cmd, errors.New(cmd.Name()+" needs a command"))
}
