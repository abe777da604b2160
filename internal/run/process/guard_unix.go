//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// guardDelay spares a quick command the cost of a second process.
const guardDelay = 50 * time.Millisecond

// guardScript waits for a line. Its exit status is the number of a key's signal.
const guardScript = `trap '' HUP TERM; trap 'exit 2' INT; trap 'exit 3' QUIT; read line || kill -KILL 0`

// guard is an idle shell in the command's process group. It makes up for the
// two things that a separate group costs. If we are killed outright, its pipe
// closes and it kills the group. And while the group has the terminal, it is
// the only way for us to learn of a Ctrl-C that the command catches and answers with 0.
type guard struct {
	pid    int
	stdin  *os.File
	events <-chan waited
}

// reports is nil, and so never ready, while there is no guard.
func (g *guard) reports() <-chan waited {
	if g == nil {
		return nil
	}
	return g.events
}

// startGuard starts the guard unless one runs. The command can do without one,
// so failure is not an error.
func (j *job) startGuard() {
	if j.guard != nil {
		return
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return
	}
	if hasTerminal() {
		// A member that touches the terminal stops the whole group, and a guard
		// stopped between fork and exec would hang us. So the group holds still.
		// One that was stopped unseen then tries again, and the guard reports it.
		j.signal(unix.SIGSTOP)
		defer j.signal(unix.SIGCONT)
		time.Sleep(time.Millisecond)
	}
	cmd := &exec.Cmd{
		Path: systemShell, Args: []string{"claimpin-guard", "-c", guardScript}, Dir: "/", Env: []string{},
		Stdin: theirs, SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pgid: j.pid},
	}
	err = cmd.Start()
	_ = theirs.Close()
	if err != nil {
		_ = ours.Close()
		return
	}
	j.guard = &guard{pid: cmd.Process.Pid, stdin: ours, events: watch(cmd.Process)}
}

func (j *job) guardReported(event waited) {
	if event.stopped() {
		j.stoppedBy(event.status.StopSignal())
		return
	}
	_ = j.guard.stdin.Close()
	j.guard = nil
	key := syscall.Signal(event.status.ExitStatus())
	if event.status.Signaled() {
		key = event.status.Signal()
	}
	if j.terminal.lent != nil && j.interrupt == 0 && (key == unix.SIGINT || key == unix.SIGQUIT) {
		j.interrupt = key
	}
}

// stopGuard ends the guard without killing the group, and reads how it ended.
func (j *job) stopGuard() {
	if j.guard != nil {
		_, _ = j.guard.stdin.WriteString("\n")
	}
	for j.guard != nil {
		_ = unix.Kill(j.guard.pid, unix.SIGCONT)
		if event := <-j.guard.events; !event.stopped() {
			j.guardReported(event)
		}
	}
}
