package baseline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// maxLinks bounds a chain of symbolic links, as Linux does.
const maxLinks = 40

// Git's modes for what is not a regular file.
const (
	modeDir       = "040000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// Tree is a commit's files as an fs.FS. It follows symbolic links that stay
// inside the commit. A submodule is an empty directory.
type Tree struct {
	Commit string

	entries  map[string]entry
	children map[string][]string
	blobs    *blobReader
}

// entry is comparable: equal entries have equal content. The zero entry is an
// absent path.
type entry struct{ mode, object string }

func (e entry) isDir() bool { return e.mode == modeDir || e.mode == modeSubmodule }

func readTree(ctx context.Context, root, commit string, blobs *blobReader) (*Tree, error) {
	listing, err := gitLine(ctx, root, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return nil, fmt.Errorf("listing commit %.12s: %w", commit, err)
	}
	t := &Tree{Commit: commit, entries: map[string]entry{".": {mode: modeDir}}, children: map[string][]string{}, blobs: blobs}
	for line := range strings.SplitSeq(listing, "\x00") {
		// "MODE TYPE OBJECT\tPATH"
		if about, name, ok := strings.Cut(line, "\t"); ok {
			t.entries[name] = entry{mode: about[:len(modeDir)], object: about[strings.LastIndexByte(about, ' ')+1:]}
			t.children[path.Dir(name)] = append(t.children[path.Dir(name)], name)
		}
	}
	return t, nil
}

var errOutside = errors.New("a symbolic link leaves the repository or loops")

// Follow returns every link on the way to name, then the path that it comes to.
func (t *Tree) Follow(name string) ([]string, error) {
	var way []string
	at, rest := ".", strings.Split(name, "/")
	for len(rest) > 0 {
		at, rest = path.Join(at, rest[0]), rest[1:]
		if at == ".." || len(way) > maxLinks {
			return way, errOutside
		}
		if e := t.entries[at]; e.mode == modeLink {
			way = append(way, at)
			target, err := t.blobs.read(e.object)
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

// Links lists the tree's symbolic links, sorted.
func (t *Tree) Links() []string {
	var links []string
	for name, e := range t.entries {
		if e.mode == modeLink {
			links = append(links, name)
		}
	}
	slices.Sort(links)
	return links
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
	way, err := t.Follow(name)
	if err != nil {
		return nil, err
	}
	target := way[len(way)-1]
	e, ok := t.entries[target]
	if !ok {
		return nil, fs.ErrNotExist
	}
	f := &file{info: info{name: path.Base(name), entry: e}}
	for _, child := range t.children[target] {
		f.listing = append(f.listing, dirEntry{t, child})
	}
	if !e.isDir() {
		data, err := t.blobs.read(e.object)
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
func (d dirEntry) Type() fs.FileMode { return info{entry: d.tree.entries[d.path]}.Mode().Type() }

func (d dirEntry) Info() (fs.FileInfo, error) {
	i := info{name: d.Name(), entry: d.tree.entries[d.path]}
	if i.isDir() {
		return i, nil
	}
	data, err := d.tree.blobs.read(i.object)
	i.size = int64(len(data))
	return i, err
}
