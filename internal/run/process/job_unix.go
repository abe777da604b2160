//go:build unix

package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// interruptGrace is how long a command may clean up after a signal.
	interruptGrace = 10 * time.Second
	// killGrace is the time between SIGTERM and SIGKILL otherwise.
	killGrace = 2 * time.Second
	// echoWindow is the time in which a second signal is taken for a copy of the
	// first: wrappers such as npm pass on what the terminal has sent already.
	echoWindow = 500 * time.Millisecond
)

// job is a started command and its process group.
type job struct {
	pid    int
	events <-chan waited
	guard  *guard
	// groups are the command's process group and, once it is being ended, those
	// that its descendants made.
	groups   []int
	terminal terminal

	exit        Exit
	interrupt   syscall.Signal
	endingSince time.Time
	// kill and resume fire when the group is due SIGKILL and SIGCONT.
	kill, resume <-chan time.Time
}

// waited is a stop or the end of a child.
type waited struct {
	status syscall.WaitStatus
	err    error
}

func (w waited) stopped() bool { return w.err == nil && w.status.Stopped() }

// listen catches the signals of a terminal that the command uses and, with
// relay, those that would end this process.
func listen(spec Spec, relay bool) (signals chan os.Signal, stop func()) {
	var wanted []os.Signal
	if relay {
		wanted = []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT}
	}
	stdin, _ := spec.Stdin.(*os.File)
	stdout, _ := spec.Stdout.(*os.File)
	stderr, _ := spec.Stderr.(*os.File)
	if slices.ContainsFunc([]*os.File{stdin, stdout, stderr}, isTerminal) {
		wanted = append(wanted, unix.SIGTSTP, unix.SIGWINCH)
	}
	signals = make(chan os.Signal, 8)
	for _, sig := range wanted {
		// Under nohup, SIGHUP stays ignored, for us and for the command.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	return signals, func() { signal.Stop(signals) }
}

func start(cmd *exec.Cmd) (*job, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	if errors.Is(err, unix.ENOEXEC) && bytes.IndexByte(opening(cmd.Path), 0) < 0 {
		// Shells take a text file without "#!" for a shell script.
		cmd = &exec.Cmd{
			Path: systemShell, Args: append([]string{"sh", cmd.Path}, cmd.Args[1:]...), Dir: cmd.Dir, Env: cmd.Env,
			Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr, SysProcAttr: cmd.SysProcAttr,
		}
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	pid := cmd.Process.Pid
	return &job{pid: pid, groups: []int{pid}, events: watch(cmd.Process)}, nil
}

// watch reports each stop of a child and then its end. Cmd.Wait sees no stops.
func watch(child *os.Process) <-chan waited {
	events := make(chan waited)
	go func() {
		for {
			var w waited
			_, w.err = syscall.Wait4(child.Pid, &w.status, syscall.WUNTRACED, nil)
			if errors.Is(w.err, unix.EINTR) {
				continue
			}
			events <- w
			if !w.stopped() {
				_ = child.Release()
				return
			}
		}
	}()
	return events
}

// supervise waits for the command, and meanwhile acts on all that concerns it.
func (j *job) supervise(ctx context.Context, signals <-chan os.Signal, deadline <-chan time.Time, out *output) (Exit, error) {
	done, guardDue := ctx.Done(), time.After(guardDelay)
	var cancel <-chan time.Time
	for {
		select {
		case event := <-j.events:
			if !event.stopped() {
				return j.conclude(event)
			}
			j.stoppedBy(event.status.StopSignal())
		case <-guardDue:
			j.startGuard()
		case event := <-j.guard.reports():
			j.guardReported(event)
		case received := <-signals:
			j.received(received.(syscall.Signal), out)
		case <-done:
			// Callers cancel on the very signals that we pass on. The pause lets
			// the real one arrive first.
			done, cancel = nil, time.After(20*time.Millisecond)
		case <-cancel:
			if j.endingSince.IsZero() {
				j.interrupt = unix.SIGTERM
				j.end(unix.SIGTERM, killGrace)
			}
		case <-deadline:
			if j.endingSince.IsZero() {
				j.exit.TimedOut = true
				j.end(unix.SIGTERM, killGrace)
			}
		case <-j.resume:
			j.signal(unix.SIGCONT)
		case <-j.kill:
			j.killAll()
		}
	}
}

func (j *job) received(sig syscall.Signal, out *output) {
	switch {
	case sig == unix.SIGWINCH:
		for _, s := range out.streams {
			s.resize()
		}
		j.signal(sig)
	case sig == unix.SIGTSTP:
		j.suspend()
	case j.endingSince.IsZero():
		j.interrupt = sig
		j.end(sig, interruptGrace)
	case time.Since(j.endingSince) > echoWindow:
		j.killAll()
	}
}

// end asks the command to end, and sets the time at which it is made to.
func (j *job) end(sig syscall.Signal, grace time.Duration) {
	// Descendants can be traced only while their parents live.
	j.groups = withDescendants(j.groups)
	j.endingSince, j.kill = time.Now(), time.After(grace)
	j.signal(sig)
	j.signal(unix.SIGCONT)
}

func (j *job) signal(sig syscall.Signal) { _ = unix.Kill(-j.pid, sig) }

func (j *job) killAll() {
	j.groups = withDescendants(j.groups)
	signalGroups(j.groups, unix.SIGKILL)
}

// conclude cleans up after the command has ended, and says how it did.
func (j *job) conclude(event waited) (Exit, error) {
	j.stopGuard()
	j.terminal.reclaim()
	exit := j.exit
	exit.Interrupted = j.interrupt != 0
	if exit.Interrupted || exit.TimedOut {
		j.killLeftovers()
	}
	if event.err != nil {
		return exit, fmt.Errorf("wait for the command: %w", event.err)
	}
	exit.Status = event.status.ExitStatus()
	sig := j.interrupt
	if event.status.Signaled() {
		sig = event.status.Signal()
	}
	if sig != 0 {
		exit.Signal = unix.SignalName(sig)
	}
	switch {
	case exit.TimedOut:
		exit.Status = StatusTimedOut
	case sig != 0 && exit.Status <= 0:
		exit.Status = statusSignalBase + int(sig)
	}
	return exit, nil
}

// killLeftovers ends what a command that was cut short has left behind.
func (j *job) killLeftovers() {
	j.groups = withDescendants(j.groups)
	signalGroups(j.groups, unix.SIGTERM)
	for limit := time.Now().Add(killGrace); anyAlive(j.groups); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			j.killAll()
			return
		}
	}
}
