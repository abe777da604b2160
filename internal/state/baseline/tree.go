package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxLinks bounds a chain of symbolic links, as Linux does.
const maxLinks = 40

// Tree is a commit's files as an fs.FS. It follows symbolic links that stay
// inside the commit. A submodule is an empty directory.
type Tree struct {
	Commit string

	root    entry
	parents []string
	objects *objectReader
}

var errOutside = errors.New("a symbolic link leaves the repository or loops")

// Way returns the paths that decide what name holds: every symbolic link on the
// way to it, then the path that it comes to. It ends where a link leaves the commit.
func (t *Tree) Way(name string) []string {
	way, _ := t.follow(name)
	return way
}

// follow is Way, and says why the way ended early.
func (t *Tree) follow(name string) ([]string, error) {
	var way []string
	at, rest := ".", strings.Split(name, "/")
	for len(rest) > 0 {
		at, rest = path.Join(at, rest[0]), rest[1:]
		if at == ".." || len(way) > maxLinks {
			return way, errOutside
		}
		if e := t.entry(at); e.mode == modeLink {
			way = append(way, at)
			target, err := t.objects.read(e.object)
			if err != nil {
				return way, err
			}
			if bytes.HasPrefix(target, []byte("/")) {
				return way, errOutside
			}
			at, rest = path.Dir(at), append(strings.Split(string(target), "/"), rest...)
		}
	}
	return append(way, at), nil
}

// Links lists, sorted, the symbolic links that the patterns match or lead through.
func (t *Tree) Links(patterns pathglob.State) []string {
	var links []string
	t.walk(".", t.root, patterns, func(name string, e entry) {
		if e.mode == modeLink {
			links = append(links, name)
		}
	})
	slices.Sort(links)
	return links
}

// Matches reports whether the patterns match a file, or lead into a submodule.
func (t *Tree) Matches(patterns pathglob.State) (found bool) {
	t.walk(".", t.root, patterns, func(name string, e entry) {
		found = found || e.mode == modeSubmodule || pathglob.Matches(patterns, name)
	})
	return found
}

// walk visits what is no directory, if the patterns match it or could match below it.
func (t *Tree) walk(name string, dir entry, patterns pathglob.State, visit func(name string, e entry)) {
	for child, e := range t.list(dir) {
		below := patterns.Enter(child)
		switch {
		case e.mode == modeDir && !below.None():
			t.walk(path.Join(name, child), e, below, visit)
		case e.mode != modeDir && (patterns.File(child) || !below.None()):
			visit(path.Join(name, child), e)
		}
	}
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	f, err := t.open(name)
	if err != nil {
		return nil, &fs.PathError{Op: fmt.Sprintf("at commit %.12s, read", t.Commit), Path: name, Err: err}
	}
	return f, nil
}

func (t *Tree) open(name string) (*file, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	way, err := t.follow(name)
	if err != nil {
		return nil, err
	}
	target := way[len(way)-1]
	e := t.entry(target)
	children := t.list(e)
	if err := t.Err(); err != nil {
		return nil, err
	}
	if e == (entry{}) {
		return nil, fs.ErrNotExist
	}
	f := &file{info: info{name: path.Base(name), entry: e}}
	for _, child := range slices.Sorted(maps.Keys(children)) {
		f.listing = append(f.listing, dirEntry{t, path.Join(target, child)})
	}
	if !e.isDir() {
		data, err := t.objects.read(e.object)
		if err != nil {
			return nil, err
		}
		f.content, f.info.size = bytes.NewReader(data), int64(len(data))
	}
	return f, nil
}

// ReadFile returns the content of the file called name.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	f, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}

type file struct {
	info    info
	content *bytes.Reader // nil for a directory
	listing []fs.DirEntry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(p []byte) (int, error) {
	if f.content == nil {
		return 0, &fs.PathError{Op: "read", Path: f.info.name, Err: errors.New("is a directory")}
	}
	return f.content.Read(p)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case f.content != nil:
		return nil, &fs.PathError{Op: "list", Path: f.info.name, Err: errors.New("not a directory")}
	case n > 0 && len(f.listing) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.listing):
		n = len(f.listing)
	}
	batch := f.listing[:n:n]
	f.listing = f.listing[n:]
	return batch, nil
}

type info struct {
	entry
	name string
	size int64
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.isDir() }
func (i info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	switch {
	case i.isDir():
		return fs.ModeDir | 0o555
	case i.mode == modeLink:
		return fs.ModeSymlink | 0o444
	}
	return 0o444
}

// dirEntry reads its blob only if asked for the size.
type dirEntry struct {
	tree *Tree
	path string
}

func (d dirEntry) Name() string      { return path.Base(d.path) }
func (d dirEntry) IsDir() bool       { return d.Type().IsDir() }
func (d dirEntry) Type() fs.FileMode { return info{entry: d.tree.entry(d.path)}.Mode().Type() }

func (d dirEntry) Info() (fs.FileInfo, error) {
	i := info{name: d.Name(), entry: d.tree.entry(d.path)}
	if i.isDir() {
		return i, nil
	}
	data, err := d.tree.objects.read(i.object)
	i.size = int64(len(data))
	return i, err
}
