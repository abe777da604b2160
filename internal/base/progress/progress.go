// Package progress shows how far slow hashing has come.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	delay    = time.Second // quicker work shows nothing
	interval = 100 * time.Millisecond
	cells    = 20
)

// Bar returns a function that draws done of total bytes on stderr, or nil
// unless stderr is a terminal. It draws only once a piece of work has taken a
// second, and clears its line when done reaches total, after which it can be
// used again. It is safe for concurrent use.
func Bar(stderr io.Writer) func(done, total int64) {
	file, ok := stderr.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return (&bar{out: stderr, now: time.Now}).update
}

type bar struct {
	out io.Writer
	now func() time.Time

	mu    sync.Mutex
	due   time.Time // of the next drawing; zero between pieces of work
	width int       // of what is on the line
}

// update overwrites with spaces, not escape codes, so any terminal will do.
func (b *bar) update(done, total int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch now := b.now(); {
	case done >= total:
		if b.width > 0 {
			fmt.Fprintf(b.out, "\r%*s\r", b.width, "")
		}
		b.due, b.width = time.Time{}, 0
	case b.due.IsZero():
		b.due = now.Add(delay)
	case !now.Before(b.due):
		filled := strings.Repeat("=", int(cells*done/total))
		line := fmt.Sprintf("hashing [%-*s] %d of %d MiB", cells, filled, done>>20, total>>20)
		b.due, b.width = now.Add(interval), max(b.width, len(line))
		fmt.Fprintf(b.out, "\r%-*s", b.width, line)
	}
}
