// Package process runs a command so that it feels like running it directly,
// while everything that it prints is also captured.
//
// The command gets a process group of its own (a job object on Windows), so
// that a time-out or a signal reaches all that it started. A background child
// that outlives a command which ended by itself is left running and is not
// waited for.
package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Exit statuses that do not come from the command, as shells and timeout(1) use them.
const (
	StatusTimedOut      = 124
	StatusNotExecutable = 126
	StatusNotFound      = 127
	statusSignalBase    = 128
)

// Spec says what to run and where its streams go.
type Spec struct {
	// Argv is the program and its arguments. The program is found by LookPath.
	Argv []string
	// Dir is the command's directory; empty means the current one.
	Dir string
	// Env is the whole environment; nil inherits this process's.
	Env []string
	// Timeout ends the command and all that it started; zero means none.
	Timeout time.Duration
	// Stdin is nil for no input. An *os.File is handed over as it is, so the
	// command consumes only what it reads, and a terminal stays one.
	Stdin io.Reader
	// Stdout and Stderr get the output as it comes; nil discards it. Where one
	// is the *os.File of a terminal, the command sees a terminal too. One that
	// fails, as after "| head", gets nothing more, and the command runs on.
	Stdout, Stderr io.Writer
	// Capture gets both streams, from one goroutine at a time and never after
	// Run has returned. Lines of the two are not mixed. It must keep its own
	// errors: after one it gets nothing more.
	Capture io.Writer
}

// Exit says how a command ended.
type Exit struct {
	// Status is the exit status, 128+N after signal N, or StatusTimedOut. It is
	// never zero for a command that timed out or was interrupted.
	Status int
	// Signal names the signal that killed or interrupted it, as in "SIGKILL".
	Signal string
	// TimedOut and Interrupted say that it was not left to finish.
	TimedOut, Interrupted bool
}

// relayKey marks a context from WithSignalRelay.
type relayKey struct{}

// WithSignalRelay returns a context under which Run passes SIGINT, SIGTERM,
// SIGHUP and SIGQUIT on to the command, instead of letting them end this process.
// SIGPIPE then stays caught after Run, so that its result can still be recorded.
// It is for a main function: a library must leave its program's signals alone.
func WithSignalRelay(ctx context.Context) context.Context {
	return context.WithValue(ctx, relayKey{}, true)
}

// Run runs the command to its end. Cancelling ctx interrupts it. The error is a
// *StartError if it could not be started.
func Run(ctx context.Context, spec Spec) (Exit, error) {
	if ctx.Err() != nil {
		return cancelled, nil //nolint:nilerr // An interruption is a way to end.
	}
	cmd, err := command(spec)
	if err != nil {
		return Exit{}, err
	}
	out, err := openOutput(spec)
	if err != nil {
		return Exit{}, &StartError{Status: StatusNotExecutable, Program: spec.Argv[0], Err: err}
	}
	out.connect(cmd)
	relay, restoreBrokenPipe := ctx.Value(relayKey{}) != nil, surviveBrokenPipe(spec)
	if !relay {
		defer restoreBrokenPipe()
	}

	// Listening starts first, so that no signal falls between start and watch.
	signals, stopListening := listen(spec, relay)
	defer stopListening()
	running, err := start(cmd)
	out.relay()
	if err != nil {
		out.await(ctx, Exit{})
		return Exit{}, explain(spec.Argv[0], cmd.Path, err)
	}
	var deadline <-chan time.Time
	if spec.Timeout > 0 {
		deadline = time.After(spec.Timeout)
	}
	exit, err := running.supervise(ctx, signals, deadline, out)
	stopListening()
	return out.await(ctx, exit), err
}

// cancelled is the exit of a command that ctx ended, as if by SIGTERM.
var cancelled = Exit{Status: statusSignalBase + 15, Signal: "SIGTERM", Interrupted: true}

func command(spec Spec) (*exec.Cmd, error) {
	if len(spec.Argv) == 0 {
		return nil, &StartError{Status: StatusNotFound, Err: errNoCommand}
	}
	dir, err := filepath.Abs(spec.Dir)
	if err == nil {
		err = checkDir(dir)
	}
	if err != nil {
		return nil, &StartError{Status: StatusNotExecutable, Program: spec.Argv[0], Err: err}
	}
	path, err := LookPath(spec.Argv[0], dir)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: spec.Argv, Dir: dir, Stdin: spec.Stdin}
	if spec.Env == nil {
		cmd.Env = cmd.Environ()
	} else {
		cmd.Env = append(append([]string{}, spec.Env...), "PWD="+dir)
	}
	if file, ok := spec.Stdin.(*os.File); ok && file == nil {
		cmd.Stdin = nil
	}
	return cmd, nil
}
