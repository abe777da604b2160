//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	controllingTerminal = "/dev/tty"
	// stopSettle covers the moment between sending ourselves a stop and stopping.
	stopSettle = 100 * time.Millisecond
)

// terminal tracks who has the controlling terminal. It stays ours, and our
// pipeline's, until the command tries to read it or to set its modes.
type terminal struct {
	// lent is open while the command's group is in the foreground.
	lent *os.File
}

func hasTerminal() bool {
	tty, err := os.Open(controllingTerminal)
	if err == nil {
		_ = tty.Close()
	}
	return err == nil
}

// stoppedBy does for a stopped command what a shell would.
func (j *job) stoppedBy(sig syscall.Signal) {
	switch {
	case sig == unix.SIGTTIN || sig == unix.SIGTTOU:
		j.startGuard()
		if !j.terminal.lend(j.pid) {
			// We are in the background ourselves, so our shell must decide.
			_ = unix.Kill(0, sig)
			time.Sleep(stopSettle)
		}
		j.signal(unix.SIGCONT)
	case sig == unix.SIGTSTP && j.terminal.lent != nil:
		// Ctrl-Z reached the command alone. Our own job gets it too.
		j.terminal.reclaim()
		if underJobControl() {
			_ = unix.Kill(0, sig)
		}
		j.resume = time.After(stopSettle)
	}
}

// suspend stops the command and this process, and resumes the command when
// this process is resumed.
func (j *job) suspend() {
	if !underJobControl() {
		return
	}
	j.signal(unix.SIGTSTP)
	j.terminal.reclaim()
	_ = unix.Kill(os.Getpid(), unix.SIGSTOP)
	time.Sleep(stopSettle)
	// The reports of the stop are heard first, lest one be taken for a new Ctrl-Z.
	j.resume = time.After(stopSettle)
}

// underJobControl reports whether there is a shell that could resume us. There
// is none where our group leads the session, as under "ssh -t" or "docker run -t".
func underJobControl() bool {
	session, err := unix.Getsid(0)
	return err == nil && session != syscall.Getpgrp()
}

// lend puts group in the foreground, if the terminal is ours to give.
func (t *terminal) lend(group int) bool {
	if t.lent != nil {
		return true
	}
	tty, err := os.OpenFile(controllingTerminal, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	withFD(tty, func(fd int) {
		foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		if err == nil && foreground == syscall.Getpgrp() && unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, group) == nil {
			t.lent = tty
		}
	})
	if t.lent == nil {
		_ = tty.Close()
	}
	return t.lent != nil
}

// reclaim takes the terminal back. Asking from the background raises SIGTTOU,
// which a Go program cannot block for a moment; but the runtime blocks every
// signal while it starts a child, so a child asks for us.
func (t *terminal) reclaim() {
	if t.lent == nil {
		return
	}
	withFD(t.lent, func(fd int) {
		cmd := exec.Command(systemShell, "-c", ":")
		cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Pgid: syscall.Getpgrp(), Ctty: fd}
		_ = cmd.Run()
	})
	_ = t.lent.Close()
	t.lent = nil
}
