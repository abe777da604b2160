package process

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"time"
)

const (
	// readSize is also the longest part of a line that waits for its end.
	readSize = 64 << 10
	// lateOutputGrace is how long output is awaited after the command has ended,
	// if a child still holds the stream: long enough for a tee to finish.
	lateOutputGrace = 300 * time.Millisecond
	// stalledReaderGrace bounds the wait, after an interruption, for a reader of
	// our own output that has stopped reading.
	stalledReaderGrace = 2 * time.Second
)

// output carries what the command prints to the caller's writers.
type output struct {
	streams []*stream
	capture capture
}

// stream is one pipe or pseudo-terminal from the command.
type stream struct {
	ours, theirs *os.File
	live         io.Writer
	// terminal is the user's terminal, where the stream stands in for one.
	terminal *os.File
	// ended is closed when the command has ended, done when the relay has.
	ended, done chan struct{}
}

// openOutput uses one stream where both go to the same place, which keeps
// their exact order.
func openOutput(spec Spec) (*output, error) {
	destinations := []io.Writer{spec.Stdout, spec.Stderr}
	if sameDestination(spec.Stdout, spec.Stderr) {
		destinations = destinations[:1]
	}
	out := &output{capture: capture{to: spec.Capture}}
	for _, live := range destinations {
		s := &stream{live: live, ended: make(chan struct{}), done: make(chan struct{})}
		if err := s.open(); err != nil {
			for _, opened := range out.streams {
				_, _ = opened.ours.Close(), opened.theirs.Close()
			}
			return nil, err
		}
		out.streams = append(out.streams, s)
	}
	return out, nil
}

func sameDestination(a, b io.Writer) bool {
	if a == nil || b == nil {
		return a == b
	}
	if reflect.ValueOf(a).Comparable() && a == b {
		return true
	}
	fileA, okA := a.(*os.File)
	fileB, okB := b.(*os.File)
	if !okA || !okB {
		return false
	}
	infoA, errA := fileA.Stat()
	infoB, errB := fileB.Stat()
	return errA == nil && errB == nil && sameFile(infoA, infoB)
}

func (o *output) connect(cmd *exec.Cmd) {
	cmd.Stdout, cmd.Stderr = o.streams[0].theirs, o.streams[len(o.streams)-1].theirs
	if o.streams[0].terminal != nil {
		// A pager would wait for keys on the stand-in terminal, which has none.
		cmd.Env = append(cmd.Env, "PAGER=cat", "GIT_PAGER=cat")
	}
}

// relay starts copying. Call it once the command holds its ends.
func (o *output) relay() {
	for _, s := range o.streams {
		_ = s.theirs.Close()
		go func() {
			defer close(s.done)
			lines := lineJoiner{to: &o.capture}
			s.drain(func(data []byte) {
				if len(o.streams) == 1 {
					o.capture.write(data)
				} else {
					lines.write(data)
				}
				if s.live != nil {
					if _, err := s.live.Write(data); err != nil {
						s.live = nil
					}
				}
			})
			lines.flush()
		}()
	}
}

// await returns when all that the command wrote has been delivered. After an
// interruption it gives up on a reader that has stalled, and since output is
// then lost, the command counts as interrupted.
func (o *output) await(ctx context.Context, exit Exit) Exit {
	defer o.capture.close()
	for _, s := range o.streams {
		_ = s.ours.SetReadDeadline(time.Now().Add(lateOutputGrace))
		close(s.ended)
	}
	done := ctx.Done()
	var giveUp <-chan time.Time
	if exit.Interrupted {
		giveUp = time.After(stalledReaderGrace)
	}
	for waiting := o.streams; len(waiting) > 0; {
		select {
		case <-waiting[0].done:
			waiting = waiting[1:]
		case <-done:
			done, giveUp = nil, time.After(stalledReaderGrace)
		case <-giveUp:
			if exit.Interrupted {
				return exit
			}
			return cancelled
		}
	}
	return exit
}

// capture serialises writes to the caller's Capture.
type capture struct {
	mu sync.Mutex
	to io.Writer
}

func (c *capture) write(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.to != nil && len(data) > 0 {
		if _, err := c.to.Write(data); err != nil {
			c.to = nil
		}
	}
}

func (c *capture) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.to = nil
}

// lineJoiner holds back an unfinished line, so that the other stream cannot
// land in the middle of a runner's summary or of a secret.
type lineJoiner struct {
	to      *capture
	pending []byte
}

func (l *lineJoiner) write(data []byte) {
	held := len(l.pending)
	l.pending = append(l.pending, data...)
	cut := afterLast(data, '\n')
	switch {
	case cut > 0:
		cut += held
	case len(l.pending) < readSize:
		return
	default: // The line is too long to hold, so part it between words.
		cut = afterLast(l.pending, ' ')
		if len(l.pending)-cut >= readSize {
			cut = len(l.pending)
		}
	}
	l.to.write(l.pending[:cut])
	l.pending = append(l.pending[:0], l.pending[cut:]...)
}

func (l *lineJoiner) flush() { l.to.write(l.pending) }

// afterLast returns the index after the last c, or 0. The forward search is
// vectorised, which matters where there is none in a gigabyte.
func afterLast(data []byte, c byte) int {
	if bytes.IndexByte(data, c) < 0 {
		return 0
	}
	return bytes.LastIndexByte(data, c) + 1
}
