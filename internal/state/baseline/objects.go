package baseline

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// maxFileBytes bounds a file read from a commit: a policy, a specification or
// an export.
const maxFileBytes = 256 << 20

// objectReader reads objects through one git process, started on first use. A
// base can hold thousands of exports.
type objectReader struct {
	ctx   context.Context // fs.FS has no place for one
	root  string
	cache *Cache

	mu       sync.Mutex
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	// directories are those read so far, and err is the first that could not be.
	directories map[string]directory
	err         error
}

func (r *objectReader) directory(object string) directory {
	r.mu.Lock()
	defer r.mu.Unlock()
	if dir, known := r.directories[object]; known {
		return dir
	}
	data, err := r.readLocked(object)
	dir, valid := parseDirectory(data, hex.DecodedLen(len(object)))
	if err == nil && !valid {
		err = errors.New("it is not a tree object")
	}
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("reading the directory %.12s of a commit: %w", object, err)
	}
	if r.directories == nil {
		r.directories = map[string]directory{}
	}
	r.directories[object] = dir
	return dir
}

func (r *objectReader) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

func (r *objectReader) read(object string) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.readLocked(object)
}

func (r *objectReader) readLocked(object string) ([]byte, error) {
	data, err := r.cache.answer(object, func() ([]byte, error) { return r.ask(object) })
	if err != nil {
		r.stop() // its replies are out of step now
	}
	return data, err
}

func (r *objectReader) ask(object string) ([]byte, error) {
	if r.git == nil {
		if err := r.start(); err != nil {
			return nil, err
		}
	}
	_, sendErr := fmt.Fprintln(r.requests, object)
	header, err := r.replies.ReadString('\n')
	var kind string
	var size int
	_, scanErr := fmt.Sscanf(header, object+" %s %d", &kind, &size)
	if errors.Join(sendErr, err, scanErr) != nil {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		return nil, hint.Wrap(errors.New("its content is not in this repository"), "in a partial clone, fetch it: git cat-file -e "+object)
	}
	if size > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	data := make([]byte, size+len("\n"))
	_, err = io.ReadFull(r.replies, data)
	return data[:size], err
}

func (r *objectReader) start() error {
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

func (r *objectReader) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

func (r *objectReader) stop() {
	if r.git != nil {
		_ = r.requests.Close()
		_ = r.git.Process.Kill() // it may be blocked on a reply that nobody wants
		_ = r.git.Wait()
		r.git = nil
	}
}
