package process

import (
	"io/fs"
	"os"
	"time"
)

// maxBuffered is more than a pipe can hold, and so more than a command can
// have written and we not yet read.
const maxBuffered = 1 << 20

// sameFile trusts only files on disk: pipes and consoles have no identity here.
func sameFile(a, b fs.FileInfo) bool { return a.Mode().IsRegular() && os.SameFile(a, b) }

// open always makes a pipe, so a command on Windows sees no console for output.
func (s *stream) open() (err error) {
	s.ours, s.theirs, err = os.Pipe()
	return err
}

// drain delivers the stream until it ends, or until the command has ended and
// all that it wrote is out. Anonymous pipes have no deadlines, so a goroutine
// does the reading; it stays for as long as a background child holds the pipe.
func (s *stream) drain(deliver func([]byte)) {
	chunks, left := make(chan []byte), make(chan struct{})
	defer close(left)
	go func() {
		defer close(chunks)
		defer s.ours.Close()
		buffers := [2][]byte{make([]byte, readSize), make([]byte, readSize)}
		for turn := 0; ; turn ^= 1 {
			n, err := s.ours.Read(buffers[turn])
			if err != nil {
				return
			}
			select {
			case chunks <- buffers[turn][:n]:
			case <-left:
			}
		}
	}()
	// Only time spent waiting counts against the grace, not a slow reader's.
	ended, grace, taken := s.ended, lateOutputGrace, 0
	for taken < maxBuffered {
		var quiet <-chan time.Time
		if ended == nil {
			quiet = time.After(grace)
		}
		since := time.Now()
		select {
		case chunk, open := <-chunks:
			if !open {
				return
			}
			if ended == nil {
				grace, taken = grace-time.Since(since), taken+len(chunk)
			}
			deliver(chunk)
		case <-ended:
			ended = nil
		case <-quiet:
			return
		}
	}
}

// surviveBrokenPipe has nothing to do: Windows has no SIGPIPE.
func surviveBrokenPipe(Spec) (stop func()) { return func() {} }
