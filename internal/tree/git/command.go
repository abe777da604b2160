// Package git is the one way to start the git program. Its commands take no
// optional locks, fetch nothing behind the caller's back, and find their
// repository from the directory they are given, even inside a hook of git's.
//
// Repositories and their HEAD are found by reading git's files, which takes
// microseconds where starting git takes milliseconds.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// safeFlags turn off the accelerators that can hide an edit or start a daemon.
// The empty value disables fsmonitor in every version of git; old ones would
// run a program named "false".
var safeFlags = []string{"--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.untrackedCache=false"}

// Command prepares git with args in dir. Callers may append to its Env; the
// last value of a variable wins.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safeFlags, args)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), misleading), "GIT_NO_LAZY_FETCH=1")
	if gitDir, workTree, ok := separate(dir); ok {
		cmd.Env = append(cmd.Env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+workTree)
	}
	return cmd
}

// misleading reports whether a variable would point git at another repository
// or index, as those that git hands to its hooks do, or change what paths mean.
func misleading(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_CONFIG",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
		return true
	}
	return false
}

// Output runs git with args in dir and returns its standard output. An error
// carries git's own message and wraps the *exec.ExitError, or exec.ErrNotFound.
func Output(ctx context.Context, dir string, args ...string) ([]byte, error) {
	out, err := Run(Command(ctx, dir, args...))
	if err != nil && ctx.Err() != nil {
		return out, ctx.Err()
	}
	return out, err
}

// Run is Output for a Command whose input or environment the caller has set.
func Run(cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return stdout.Bytes(), Explain(cmd, err, stderr.Bytes())
}

// Explain turns the failure of a Command into an error that names the
// subcommand and repeats what git wrote to stderr. It returns nil for nil.
func Explain(cmd *exec.Cmd, err error, stderr []byte) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, exec.ErrNotFound) {
		return hint.Wrap(fmt.Errorf("the git program is needed here: %w", err), "install git, or add it to PATH")
	}
	name := "git"
	for _, arg := range cmd.Args[1:] {
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			name += " " + arg
			break
		}
	}
	if message := bytes.TrimPrefix(bytes.TrimSpace(stderr), []byte("fatal: ")); len(message) > 0 {
		return &failure{message: name + ": " + string(message), cause: err}
	}
	return fmt.Errorf("%s: %w", name, err)
}

// failure says what git said, in place of "exit status 128".
type failure struct {
	message string
	cause   error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }
