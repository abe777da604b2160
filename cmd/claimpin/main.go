// Claimpin runs checks, pins what each result depended on, and later says which
// of a coding agent's claims still hold. Run `claimpin --help`.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/base/heap"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/run/process"
)

// The exit codes for claimpin's own errors.
const (
	exitError = 2
	// exitRefused is for commands that pass on another command's status.
	exitRefused = 125
)

// errorExit is the annotation that holds a command's exit code for errors,
// where that is not exitError.
const errorExit = "errorExit"

func main() {
	heap.Pace()
	os.Exit(execute(process.WithSignalRelay(context.Background()), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// exitCode ends a command that has printed all it has to say.
type exitCode int

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// exit returns the error that makes the process exit with code.
func exit(code int) error {
	if code == 0 {
		return nil
	}
	return exitCode(code)
}

// execute is the one place that turns an error into a message and an exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand(&app{stdin: stdin, stdout: stdout, stderr: stderr})
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(stderr, "claimpin: "+plain.Lines(err.Error()))
	// Agent hosts read exit status 2 as "block", and claimpin's own errors must block nothing.
	if isHookCall(root, args) && !isTerminal(stdin) {
		return 0
	}
	return errorCode(cmd, err)
}

func errorCode(cmd *cobra.Command, err error) int {
	code, convErr := strconv.Atoi(cmd.Annotations[errorExit])
	if convErr != nil {
		return exitError
	}
	if start, ok := errors.AsType[*process.StartError](err); ok && code == exitRefused {
		return start.Status
	}
	return code
}
