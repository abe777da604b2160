package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
)

// Book is the notes of one folder, beside the work tree that they are about.
// It looks at each source once, so open it again after the tree may have
// changed. It is not safe for concurrent use.
type Book struct {
	// Offline keeps the book from asking a forge about a pinned issue.
	Offline bool

	tree *gitstate.Worktree
	dir  string // absolute
	// foreign marks a folder that another program keeps: it is never written
	// to, and the files that its notes name are looked up.
	foreign bool
	present *present

	notes      []*Note
	broken     []brokenFile
	pages      []string       // generated index pages
	wordIndex  *wording.Index // made when it is first needed
	byName     map[string]*Note
	replacedBy map[*Note]*Note
	contested  map[*Note][]*Note
}

// brokenFile is a file that could not be read as a note.
type brokenFile struct {
	// File is the path in the folder.
	File string
	Err  error
}

// Open reads the project's notes. Without any, it costs one failed system call.
func Open(tree *gitstate.Worktree) (*Book, error) {
	b := &Book{tree: tree, dir: filepath.Join(tree.Root, filepath.FromSlash(Dir))}
	return b, b.load()
}

// OpenDir reads a folder that is kept by other means, such as an agent's own
// memory. The book never writes to it.
func OpenDir(tree *gitstate.Worktree, dir string) (*Book, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	b := &Book{tree: tree, dir: dir, foreign: true}
	return b, b.load()
}

// Folder is the absolute path of the book's folder.
func (b *Book) Folder() string { return b.dir }

// Tree is the work tree that the notes are about.
func (b *Book) Tree() *gitstate.Worktree { return b.tree }

// Names lists the notes that are not retired.
func (b *Book) Names() []string {
	var names []string
	for _, n := range b.notes {
		if b.live(n) {
			names = append(names, n.Name)
		}
	}
	return names
}

// Empty reports whether the folder holds no note, readable or not.
func (b *Book) Empty() bool { return len(b.notes)+len(b.broken) == 0 }

// Find returns the note of that name, whatever its letter case, or nil.
func (b *Book) Find(name string) *Note {
	if n := b.byName[name]; n != nil {
		return n
	}
	return b.byName[key(name)]
}

// Has reports whether there is a note of that name.
func (b *Book) Has(name string) bool { return b.Find(name) != nil || b.brokenAs(name) != nil }

func (b *Book) brokenAs(name string) *brokenFile {
	if at := slices.IndexFunc(b.broken, func(x brokenFile) bool { return key(x.File) == key(name) }); at >= 0 {
		return &b.broken[at]
	}
	return nil
}

// Get is Find with an error that says what is wrong.
func (b *Book) Get(name string) (*Note, error) {
	if n := b.Find(name); n != nil {
		return n, nil
	}
	if broken := b.brokenAs(name); broken != nil {
		return nil, hint.Wrap(fmt.Errorf("%s: %w", b.path(broken.File), broken.Err), "repair or delete the file")
	}
	return nil, hint.Wrap(fmt.Errorf("there is no note named %q", name), "`claimpin note search` lists the notes")
}

// path names a file of the folder as reports do: from the root, if it is inside.
func (b *Book) path(file string) string {
	if !b.foreign {
		return path.Join(Dir, file)
	}
	full := filepath.Join(b.dir, filepath.FromSlash(file))
	if relative, err := filepath.Rel(b.tree.Root, full); err == nil && filepath.IsLocal(relative) {
		full = relative
	}
	return filepath.ToSlash(full)
}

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
	files, err := b.list(folder)
	if err != nil {
		return err
	}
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
			b.broken = append(b.broken, brokenFile{file, errs[at]})
		case !b.foreign && notes[at].header == "" && notes[at].Body == "":
			b.broken = append(b.broken, brokenFile{file, errors.New("it is empty")})
		default:
			b.notes = append(b.notes, notes[at])
		}
	}
	return nil
}

// list returns the Markdown files, without hidden ones, in lexical order.
func (b *Book) list(folder *os.Root) (files []string, err error) {
	err = fs.WalkDir(folder.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			b.broken = append(b.broken, brokenFile{name, err})
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && strings.Count(name, "/") >= maxDepth:
			b.broken = append(b.broken, brokenFile{name, fmt.Errorf("it is more than %d folders deep", maxDepth)})
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && strings.EqualFold(path.Ext(name), ".md"):
			files = append(files, name)
			if len(files) > MaxNotes {
				return errTooMany(b.dir)
			}
		}
		return nil
	})
	return files, err
}

func errTooMany(dir string) error {
	return hint.Wrap(fmt.Errorf("%s is past the limit of %d notes", dir, MaxNotes), "delete the notes that are no longer needed")
}

func readNote(folder *os.Root, file string) (*Note, error) {
	data, info, err := readLimited(folder, file, MaxNoteBytes)
	if err != nil {
		return nil, err
	}
	n, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	n.modified = info.ModTime()
	return n, nil
}

// readLimited reads a regular file. It never opens a FIFO, which would block.
func readLimited(root *os.Root, name string, most int64) ([]byte, fs.FileInfo, error) {
	name = filepath.FromSlash(name)
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is not a regular file")
	case info.Size() > most:
		return nil, nil, fmt.Errorf("it has %d KiB, past the limit of %d KiB", (info.Size()+1023)>>10, most>>10)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, err := limit.ReadAll(file, most)
	return data, info, err
}

// relate indexes the notes by name and by what they say of each other.
func (b *Book) relate() {
	b.byName, b.replacedBy, b.contested = map[string]*Note{}, map[*Note]*Note{}, map[*Note][]*Note{}
	// An exact name wins over a looser spelling of another note's.
	for _, alias := range []func(*Note) string{
		func(n *Note) string { return n.Name },
		func(n *Note) string { return key(n.Name) },
		func(n *Note) string { return key(path.Base(n.Name)) },
		func(n *Note) string { return key(n.title) },
	} {
		for _, n := range b.notes {
			if name := alias(n); name != "" && b.byName[name] == nil {
				b.byName[name] = n
			}
		}
	}
	for _, n := range b.notes {
		for _, name := range n.Supersedes {
			if old := b.Find(name); old != nil && old != n {
				b.replacedBy[old] = n
			}
		}
		for _, name := range n.Contradicts {
			if other := b.Find(name); other != nil && other != n && !slices.Contains(b.contested[n], other) {
				b.contested[n], b.contested[other] = append(b.contested[n], other), append(b.contested[other], n)
			}
		}
	}
}
