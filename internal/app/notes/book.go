package notes

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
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

	notes        []*Note
	broken       []brokenFile
	pages        []string       // generated index pages
	wordIndex    *wording.Index // made when it is first needed
	byName       map[string]*Note
	supersededBy map[*Note]string
	contested    map[*Note][]*Note
}

// brokenFile is a file that could not be read as a note.
type brokenFile struct {
	// File is the path in the folder.
	File    string
	Problem string
}

// Open reads the project's notes. Without any, it costs one failed system call.
func Open(tree *gitstate.Worktree) (*Book, error) {
	b := newBook(tree)
	return b, b.load()
}

func newBook(tree *gitstate.Worktree) *Book {
	return &Book{tree: tree, dir: filepath.Join(tree.Root, filepath.FromSlash(Dir))}
}

// OpenDir reads a folder that is kept by other means, such as an agent's own
// memory. dir is absolute, and the book never writes to it.
func OpenDir(tree *gitstate.Worktree, dir string) (*Book, error) {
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

// find returns the note of that name, whatever its letter case, or nil.
func (b *Book) find(name string) *Note {
	if n := b.byName[name]; n != nil {
		return n
	}
	return b.byName[key(name)]
}

// Has reports whether there is a note of that name.
func (b *Book) Has(name string) bool { return b.find(name) != nil || b.brokenAs(name) != nil }

func (b *Book) brokenAs(name string) *brokenFile {
	for at, broken := range b.broken {
		if key(broken.File) == key(name) {
			return &b.broken[at]
		}
	}
	return nil
}

// get is find with an error that says what is wrong.
func (b *Book) get(name string) (*Note, error) {
	if n := b.find(name); n != nil {
		return n, nil
	}
	if broken := b.brokenAs(name); broken != nil {
		return nil, hint.Wrap(fmt.Errorf("%s: %s", b.path(broken.File), broken.Problem), "repair or delete the file")
	}
	return nil, hint.Wrap(fmt.Errorf("there is no note named %q", name), "`claimpin note search` lists the notes")
}

// path names a file of the folder as reports do: from the root, if it is inside.
func (b *Book) path(file string) string {
	if !b.foreign {
		return path.Join(Dir, file)
	}
	full := filepath.Join(b.dir, filepath.FromSlash(file))
	return cmp.Or(pathBelow(b.tree.Root, full), filepath.ToSlash(full))
}

// pathBelow returns the slash-separated path from dir to a file in it, or "" for any other.
func pathBelow(dir, file string) string {
	relative, inside := fsdir.Within(dir, file)
	if !inside {
		return ""
	}
	return filepath.ToSlash(relative)
}

// indexNames lets find reach a note by its name, its file's base name or its title.
func (b *Book) indexNames() {
	b.byName = make(map[string]*Note, len(b.notes))
	// An exact name wins over a looser spelling of another note's.
	for _, alias := range []func(*Note) string{
		func(n *Note) string { return n.Name },
		func(n *Note) string { return key(n.Name) },
		func(n *Note) string { return key(path.Base(n.Name)) },
		func(n *Note) string { return key(n.Title) },
	} {
		for _, n := range b.notes {
			if name := alias(n); name != "" && b.byName[name] == nil {
				b.byName[name] = n
			}
		}
	}
}

// getLive is get for a note that must not be retired.
func (b *Book) getLive(name string) (*Note, error) {
	n, err := b.get(name)
	switch {
	case err != nil || b.live(n):
		return n, err
	case n.Dropped:
		return nil, hint.Wrap(fmt.Errorf("note %s was dropped", n.Name), `to bring it back, delete the "dropped" line in `+b.path(n.FileName))
	}
	last, _ := b.lastOfChain(n)
	if last.Dropped {
		return nil, hint.Wrap(fmt.Errorf("note %s was superseded by %s, which was dropped", n.Name, last.Name), "write a new note")
	}
	return nil, hint.Wrap(fmt.Errorf("note %s was superseded by %s", n.Name, last.Name), "name "+last.Name+" instead")
}
