package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// interruptGrace is how long a command may clean up after Ctrl-C.
const interruptGrace = 10 * time.Second

// job is a started command and the job object that holds its descendants.
type job struct {
	process *os.Process
	// object is zero where the system refused one.
	object windows.Handle
}

// listen catches, with relay, the signals that would end this process.
func listen(_ Spec, relay bool) (signals chan os.Signal, stop func()) {
	signals = make(chan os.Signal, 2)
	if relay {
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	}
	return signals, func() { signal.Stop(signals) }
}

func start(cmd *exec.Cmd) (*job, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: commandLine(cmd.Args)}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	j := &job{process: cmd.Process}
	if object, err := windows.CreateJobObject(nil, nil); err == nil {
		j.object = object
		_ = cmd.Process.WithHandle(func(handle uintptr) {
			_ = windows.AssignProcessToJobObject(object, windows.Handle(handle))
		})
	}
	return j, nil
}

// supervise waits for the command. Ctrl-C reaches it through the console that
// it shares with us, so there is nothing to pass on.
func (j *job) supervise(ctx context.Context, signals <-chan os.Signal, deadline <-chan time.Time, _ *output) (Exit, error) {
	if j.object != 0 {
		defer windows.CloseHandle(j.object) //nolint:errcheck // Nothing depends on it.
	}
	var state *os.ProcessState
	exited := make(chan error, 1)
	go func() {
		var err error
		state, err = j.process.Wait()
		exited <- err
	}()
	var exit Exit
	select {
	case err := <-exited:
		if err != nil {
			return exit, fmt.Errorf("wait for the command: %w", err)
		}
		if len(signals) == 0 {
			return Exit{Status: state.ExitCode()}, nil
		}
		exit = byCtrlC
	case <-deadline:
		exit = Exit{Status: StatusTimedOut, TimedOut: true}
	case <-ctx.Done():
		exit = cancelled
	case <-signals:
		exit = byCtrlC
		select {
		case <-exited:
		case <-signals:
		case <-time.After(interruptGrace):
		}
	}
	_ = windows.TerminateJobObject(j.object, uint32(exit.Status))
	_ = j.process.Kill()
	return exit, nil
}

var byCtrlC = Exit{Status: statusSignalBase + int(syscall.SIGINT), Signal: "SIGINT", Interrupted: true}
