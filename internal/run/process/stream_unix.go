//go:build unix

package process

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// maxBuffered is the most that a pipe can hold, and so the most that a command
// can have written and we not yet read.
const maxBuffered = 1 << 20

// surviveBrokenPipe makes a write to a closed standard stream an error rather
// than the end of this process, until stop is called. Ignoring the signal instead
// would be inherited by the command.
func surviveBrokenPipe(spec Spec) (stop func()) {
	broken := make(chan os.Signal, 1)
	for _, stream := range []io.Writer{spec.Stdout, spec.Stderr} {
		if file, _ := stream.(*os.File); file == os.Stdout || file == os.Stderr {
			signal.Notify(broken, unix.SIGPIPE)
		}
	}
	return func() { signal.Stop(broken) }
}

func sameFile(a, b fs.FileInfo) bool { return os.SameFile(a, b) }

func (s *stream) open() (err error) {
	file, _ := s.live.(*os.File)
	// Without a pseudo-terminal, as in some sandboxes, only colour is lost.
	if isTerminal(file) && s.openTerminal(file) == nil {
		return nil
	}
	s.ours, s.theirs, err = os.Pipe()
	return err
}

// openTerminal makes a pseudo-terminal for output alone. Input and job control
// stay with the user's terminal, so type-ahead is not swallowed and its modes
// are never ours to restore.
func (s *stream) openTerminal(user *os.File) error {
	master, slave, err := pty.Open()
	if err != nil {
		return err
	}
	defer master.Close()
	// Raw, so that bytes pass unchanged: the user's terminal does the translating.
	_, err = term.MakeRaw(int(slave.Fd()))
	fd := -1
	if err == nil {
		fd, err = unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	}
	if err != nil {
		return errors.Join(err, slave.Close())
	}
	_ = unix.SetNonblock(fd, true) // Read deadlines need it.
	s.ours, s.theirs, s.terminal = os.NewFile(uintptr(fd), "pty"), slave, user
	s.resize()
	return nil
}

func (s *stream) resize() {
	withFD(s.terminal, func(user int) {
		if size, err := unix.IoctlGetWinsize(user, unix.TIOCGWINSZ); err == nil {
			withFD(s.ours, func(fd int) { _ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, size) })
		}
	})
}

// drain delivers the stream until it ends, or until the command has ended and
// all that it wrote is out.
func (s *stream) drain(deliver func([]byte)) {
	defer s.ours.Close()
	buf := make([]byte, readSize)
	for {
		n, err := s.ours.Read(buf)
		if n > 0 {
			deliver(buf[:n])
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		if err != nil {
			return
		}
	}
	// A slow reader of our own output may have used up the grace, so what
	// already lies in the pipe is taken without regard to time.
	for taken := 0; taken < maxBuffered; {
		var n int
		var err error
		withFD(s.ours, func(fd int) { n, err = unix.Read(fd, buf) })
		if errors.Is(err, unix.EAGAIN) {
			break
		}
		if n <= 0 {
			return
		}
		deliver(buf[:n])
		taken += n
	}
	s.abandon()
}

// abandon leaves a reader on a stream that a background child still holds.
// Else a server that the command started would die of SIGPIPE at its next line.
func (s *stream) abandon() {
	withFD(s.ours, func(fd int) { _ = unix.SetNonblock(fd, false) })
	sink := exec.Command("cat")
	sink.Stdin, sink.Dir, sink.SysProcAttr = s.ours, "/", &syscall.SysProcAttr{Setsid: true}
	if sink.Start() == nil {
		go func() { _ = sink.Wait() }()
	}
}

func isTerminal(file *os.File) (is bool) {
	withFD(file, func(fd int) { is = term.IsTerminal(fd) })
	return is
}

// withFD calls use unless file is nil or closed. Unlike File.Fd it leaves the
// file's blocking mode alone.
func withFD(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}
