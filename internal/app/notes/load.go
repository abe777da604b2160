package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
)

// openFolder confines all reads to the folder, and the project's own folder to
// the work tree: a repository must not be able to link it to private files.
func (b *Book) openFolder() (*os.Root, error) {
	if b.foreign {
		if info, err := os.Stat(b.dir); err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder", b.dir)
		}
		return os.OpenRoot(b.dir)
	}
	if _, err := os.Lstat(b.dir); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(b.tree.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenRoot(filepath.FromSlash(Dir))
}

func (b *Book) load() error {
	b.notes, b.broken, b.pages, b.wordIndex = nil, nil, nil, nil
	defer b.relate()
	folder, err := b.openFolder()
	switch {
	case errors.Is(err, fs.ErrNotExist) && !b.foreign:
		return nil
	case err != nil && b.foreign:
		return hint.Wrap(fmt.Errorf("read notes: %w", err), "name a folder of Markdown files")
	case err != nil:
		return hint.Wrap(fmt.Errorf("read notes: %w", err), Dir+" must be a readable folder inside the work tree")
	}
	defer folder.Close()
	files, unread, err := listMarkdown(folder)
	if err != nil {
		return err
	}
	b.broken = unread
	notes, errs := make([]*Note, len(files)), make([]error, len(files))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() {
			for at := worker; at < len(files); at += workers {
				notes[at], errs[at] = readNote(folder, files[at])
			}
		})
	}
	group.Wait()
	for at, file := range files {
		switch {
		case errors.Is(errs[at], errGenerated):
			if isIndexPage(file) {
				b.pages = append(b.pages, file)
			}
		case errs[at] != nil:
			b.broken = append(b.broken, brokenFile{file, errs[at].Error()})
		case !b.foreign && notes[at].header == "" && notes[at].Body == "":
			b.broken = append(b.broken, brokenFile{file, "it is empty"})
		default:
			b.notes = append(b.notes, notes[at])
		}
	}
	return nil
}

// listMarkdown returns the Markdown files, without hidden ones, in lexical
// order, and the folders that it could not read.
func listMarkdown(folder *os.Root) (files []string, unread []brokenFile, err error) {
	err = fs.WalkDir(folder.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			unread = append(unread, brokenFile{name, err.Error()})
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && strings.Count(name, "/") >= maxDepth:
			unread = append(unread, brokenFile{name, fmt.Sprintf("it is more than %d folders deep", maxDepth)})
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && strings.EqualFold(path.Ext(name), ".md"):
			files = append(files, name)
			if len(files) > maxNotes {
				return errTooMany(folder.Name())
			}
		}
		return nil
	})
	return files, unread, err
}

func errTooMany(dir string) error {
	return hint.Wrap(fmt.Errorf("%s is past the limit of %d notes", dir, maxNotes), "delete the notes that are no longer needed")
}

func readNote(folder *os.Root, file string) (*Note, error) {
	data, err := limit.ReadFS(folder.FS(), file, MaxNoteBytes)
	if err != nil {
		return nil, err
	}
	n, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	info, err := folder.Stat(filepath.FromSlash(file))
	if err != nil {
		return nil, err
	}
	n.Modified = info.ModTime()
	return n, nil
}
