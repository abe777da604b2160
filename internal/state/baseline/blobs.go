package baseline

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// MaxFileBytes bounds a file read from a commit: a policy, a specification or
// an export.
const MaxFileBytes = 256 << 20

// blobReader reads objects through one git process, started on first use. A
// base can hold thousands of exports.
type blobReader struct {
	ctx  context.Context // fs.FS has no place for one
	root string

	mu       sync.Mutex
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (r *blobReader) read(object string) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	data, err := r.ask(object)
	if err != nil {
		r.stop() // its replies are out of step now
	}
	return data, err
}

func (r *blobReader) ask(object string) ([]byte, error) {
	if r.git == nil {
		if err := r.start(); err != nil {
			return nil, err
		}
	}
	_, sendErr := fmt.Fprintln(r.requests, object)
	header, err := r.replies.ReadString('\n')
	var size int
	if _, scanErr := fmt.Sscanf(header, object+" blob %d", &size); errors.Join(sendErr, err, scanErr) != nil {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		return nil, hint.Wrap(errors.New("its content is not in this repository"), "in a partial clone, fetch it: git cat-file -e "+object)
	}
	if size > MaxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxFileBytes>>20)
	}
	data := make([]byte, size+len("\n"))
	_, err = io.ReadFull(r.replies, data)
	return data[:size], err
}

func (r *blobReader) start() error {
	cmd := gitCommand(r.ctx, r.root, "cat-file", "--batch")
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r.git, r.requests, r.replies = cmd, requests, bufio.NewReader(replies)
	return nil
}

func (r *blobReader) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

func (r *blobReader) stop() {
	if r.git != nil {
		_ = r.requests.Close()
		_ = r.git.Process.Kill() // it may be blocked on a reply that nobody wants
		_ = r.git.Wait()
		r.git = nil
	}
}
