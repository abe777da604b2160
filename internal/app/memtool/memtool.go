// Package memtool is a back end for Anthropic's memory tool: it keeps the
// files that a model sees under /memories in one directory, and never reads or
// writes outside it.
package memtool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// The limits on what a model may send and is sent.
const (
	// maxFileSize is the largest file, in bytes, that is written or read.
	maxFileSize = 1 << 20
	// maxView is the most characters in a result. Models expect a cut there.
	maxView = 16000
	// maxLine is the most characters in a line that is written, so that a view
	// can show it whole below the longest path.
	maxLine = 14000
	// maxCallSize leaves room for a whole file with every byte escaped.
	maxCallSize = 8 << 20
)

// lockWait is how long a change waits for that of another process.
const lockWait = 30 * time.Second

// Options are the choices of whoever runs the tool, not of the model.
type Options struct {
	// ReadOnly refuses every command but view, and changes nothing on disk.
	ReadOnly bool
	// Expire, unless zero, deletes files that were neither read nor written for
	// so long.
	Expire time.Duration
	// Environ holds the variables whose secret values are kept out of files.
	Environ []string
}

// Tool answers calls. It is safe for concurrent use, also beside other processes.
type Tool struct {
	dir      string
	options  Options
	redactor *redact.Redactor
	mu       sync.Mutex
}

// New returns the tool for dir, which is made when the first file is.
func New(dir string, options Options) *Tool {
	return &Tool{dir: dir, options: options, redactor: redact.New(options.Environ)}
}

// Call carries out one call. Whatever goes wrong is told in the Result, in
// words meant for the model and without the directory's real path.
func (t *Tool) Call(call Call) Result {
	content, err := t.dispatch(call)
	result := Result{Content: content}
	if err != nil {
		result = Failure(err)
	}
	result.Content = cut(result.Content, maxView)
	return result
}

// session is the opened directory, for the length of one call.
type session struct {
	*Tool
	root *os.Root
}

func (t *Tool) dispatch(call Call) (string, error) {
	command, known := map[string]func(session, Call) (string, error){
		"view": session.view, "create": session.create, "str_replace": session.replace,
		"insert": session.insert, "delete": session.remove, "rename": session.rename,
	}[call.Command]
	if !known {
		return "", fmt.Errorf("unknown command %q: use view, create, str_replace, insert, delete or rename", cut(call.Command, 40))
	}
	if t.options.ReadOnly && call.Command != "view" {
		return "", fmt.Errorf("%s is read-only: only view is allowed", mount)
	}
	if call.Command == "create" {
		if err := os.MkdirAll(t.dir, 0o700); err != nil {
			return "", describe(top, err)
		}
	}
	root, err := os.OpenRoot(t.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return beforeFirstFile(call)
	}
	if err != nil {
		return "", describe(top, err)
	}
	defer root.Close()
	s := session{t, root}
	if !t.options.ReadOnly {
		unlock, err := t.lock()
		if err != nil {
			return "", err
		}
		defer unlock()
		s.expire()
	}
	return command(s, call)
}

// beforeFirstFile answers for a directory that does not exist as for an empty one.
func beforeFirstFile(call Call) (string, error) {
	parameter, given := "path", call.Path
	if call.Command == "rename" {
		parameter, given = "old_path", call.OldPath
	}
	at, err := parsePath(parameter, given)
	switch {
	case err != nil:
		return "", err
	case at != top:
		return "", describe(at, fs.ErrNotExist)
	case call.Command != "view":
		return "", fmt.Errorf("%s does not apply to %s itself", call.Command, mount)
	}
	return listing(top, 0, nil), nil
}

// lock keeps two edits of one file from losing either. Where the file system
// has no locks, only this process's calls take turns; each write is still atomic.
func (t *Tool) lock() (unlock func(), err error) {
	t.mu.Lock()
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := fsdir.NewLock(t.dir)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		t.mu.Unlock()
		return nil, fmt.Errorf("another process has held %s for %s: try again", mount, lockWait)
	}
	return func() {
		_ = lock.Close()
		t.mu.Unlock()
	}, nil
}
