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
	"strings"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// locked runs edit while no other claimpin edits the folder, on notes that are
// read afresh. The lock ends with the process, so a killed writer leaves none.
func (b *Book) locked(edit func() error) error {
	if b.foreign {
		return fmt.Errorf("%s is only read, never written", b.dir)
	}
	root, err := os.OpenRoot(b.tree.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, dir := range []string{filepath.Dir(filepath.FromSlash(Dir)), filepath.FromSlash(Dir)} {
		if err := root.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return hint.Wrap(fmt.Errorf("create %s: %w", Dir, err), "notes need a work tree that can be written to")
		}
	}
	lock := fsdir.NewLock(b.dir)
	// Some network file systems refuse. Writes are atomic there too; only two
	// edits of one note at the same moment could cross.
	if lock.Lock() == nil {
		defer lock.Close()
	}
	if err := b.load(); err != nil {
		return err
	}
	return edit()
}

// revision is a note's next content.
type revision struct {
	note    *Note
	body    string
	changes []change
}

// write stores the revisions in order, but none unless all can be formed. An
// index that exists is kept current.
func (b *Book) write(ctx context.Context, revisions ...revision) error {
	contents := make([][]byte, len(revisions))
	for at, r := range revisions {
		content, err := r.note.rewrite(r.body, r.changes...)
		if err == nil {
			_, err = parse(r.note.FileName, content)
		}
		contents[at] = content
		if size := len(content); size > MaxNoteBytes {
			err = hint.Wrap(fmt.Errorf("it would have %d KiB, past the limit of %d KiB", (size+1023)>>10, MaxNoteBytes>>10),
				"shorten the body, or pin a section or a quote instead of a whole document")
		}
		if err != nil {
			return fmt.Errorf("write %s: %w", b.path(r.note.FileName), err)
		}
	}
	for at, r := range revisions {
		file, mode := filepath.Join(b.dir, filepath.FromSlash(r.note.FileName)), fs.FileMode(0o644)
		if info, err := os.Stat(file); err == nil {
			mode = info.Mode().Perm()
		}
		if err := atomicfile.Write(file, contents[at], mode); err != nil {
			return hint.Wrap(fmt.Errorf("write %s: %w", b.path(r.note.FileName), err), "check the folder's permissions and the free space, then try again")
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

// author names the person as git would on a commit, and the coding agent, if any.
func (b *Book) author(ctx context.Context, agent string) string {
	configured, _ := git.Output(ctx, b.tree.Root, "config", "user.name")
	person := cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), strings.TrimSpace(string(configured)), os.Getenv("USER"), os.Getenv("USERNAME"))
	if agent == "" || person == "" {
		return agent + person
	}
	return agent + " for " + person
}
