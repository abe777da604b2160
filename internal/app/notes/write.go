package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
)

// Every edit takes the lock, changes clones of some notes, and saves them.

// lock makes the folder, keeps other claimpin processes from editing it, and
// reads its notes afresh. The lock ends with the process, so a killed writer leaves none.
func (b *Book) lock() (unlock func(), err error) {
	if b.foreign {
		return nil, fmt.Errorf("%s is only read, never written", b.dir)
	}
	root, err := os.OpenRoot(b.tree.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.FromSlash(Dir), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, hint.Wrap(fmt.Errorf("create %s: %w", Dir, err), "notes need a work tree that can be written to")
	}
	lock := fsdir.NewLock(b.dir)
	// Some network file systems refuse. Writes are atomic there too; only two
	// edits of one note at the same moment could cross.
	_ = lock.Lock()
	unlock = func() { _ = lock.Close() }
	if err := b.load(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// save writes the notes in order, but none unless all can be read back. An
// index that exists is kept current.
func (b *Book) save(ctx context.Context, notes ...*Note) (err error) {
	contents := make([][]byte, len(notes))
	for at, n := range notes {
		contents[at], err = encodeReadable(n)
		if err != nil {
			return fmt.Errorf("write %s: %w", b.path(n.FileName), err)
		}
	}
	for at, n := range notes {
		file, mode := filepath.Join(b.dir, filepath.FromSlash(n.FileName)), fs.FileMode(0o644)
		if info, err := os.Stat(file); err == nil {
			mode = info.Mode().Perm()
		}
		if err := atomicfile.Write(file, contents[at], mode); err != nil {
			return hint.Wrap(fmt.Errorf("write %s: %w", b.path(n.FileName), err), "check the folder's permissions and the free space, then try again")
		}
	}
	if err := b.load(); err != nil || !slices.Contains(b.pages, IndexFile) {
		return err
	}
	if _, err := b.writeIndex(ctx); err != nil {
		return fmt.Errorf("the note is written, but not the index: %w", err)
	}
	return nil
}

func encodeReadable(n *Note) ([]byte, error) {
	content, err := n.encode()
	if err != nil {
		return nil, err
	}
	if size := len(content); size > MaxNoteBytes {
		return nil, hint.Wrap(fmt.Errorf("it would have %d KiB, past the limit of %d KiB", (size+1023)>>10, MaxNoteBytes>>10),
			"shorten the body, or pin a section or a quote instead of a whole document")
	}
	_, err = parse(n.FileName, content)
	return content, err
}

// author names the person as git would on a commit, and the coding agent, if any.
func (b *Book) author(ctx context.Context, agent string) string {
	person := cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), b.repo(ctx).line("config", "user.name"), os.Getenv("USER"), os.Getenv("USERNAME"))
	if agent == "" || person == "" {
		return oneLine(agent + person)
	}
	return oneLine(agent + " for " + person)
}

// headCommit is empty outside a repository, and before the first commit.
func (b *Book) headCommit() string {
	head, _ := b.tree.Head()
	return head.Commit
}
