package split

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// File is a name in a directory. Files that are not inputs of the check are
// listed too, since their imports still lead from one package to another.
type File = selection.Entry

// Tree is the files of a work tree. The zero value is empty.
type Tree struct{ root dir }

// Add lists the files of a directory, which is "." for the root. Directories
// and files must come in the same order whenever their names are the same.
func (t *Tree) Add(dirPath string, files []File) {
	d, rest := t.root.nearest(dirPath)
	for name := range strings.SplitSeq(rest, "/") {
		if name == "" {
			break
		}
		sub := &dir{name: name, path: d.join(name), parent: d}
		if d.byName == nil {
			d.byName = map[string]*dir{}
		}
		d.byName[name] = sub
		if name != strings.ToLower(name) {
			d.capitalized = append(d.capitalized, sub)
		}
		d.subs = append(d.subs, sub)
		d = sub
	}
	d.files = append(d.files, files...)
}

// dir is a directory, with the groups that its files belong to.
type dir struct {
	name   string
	path   string // "" for the root
	parent *dir
	files  []File
	subs   []*dir
	byName map[string]*dir
	// capitalized are the subs whose names are not in lower case.
	capitalized []*dir

	// owner has the files here, unless it is nil and they are shared.
	owner *group
	// goPackage has the .go files here, if it is set and owns them.
	goPackage *goPackage
}

func (d *dir) join(name string) string {
	if d.path == "" {
		return name
	}
	return d.path + "/" + name
}

// relativeTo returns the path from base, which is d or lies above it.
func (d *dir) relativeTo(base *dir) string {
	return path.Clean(strings.TrimPrefix(d.path[len(base.path):], "/"))
}

// nearest follows a clean path as far as there are directories, and returns
// the last of them with the rest of the path.
func (d *dir) nearest(filePath string) (found *dir, rest string) {
	for filePath != "" && filePath != "." {
		name, below, _ := strings.Cut(filePath, "/")
		sub := d.byName[name]
		if sub == nil {
			return d, filePath
		}
		d, filePath = sub, below
	}
	return d, ""
}

// spell gives the directories in a clean path the letter case that they have in
// the tree. On Windows and macOS, a path leads to them in any case.
func (d *dir) spell(filePath string) string {
	found, rest := d.nearest(filePath)
	name, below, _ := strings.Cut(rest, "/")
	sub := found.byName[strings.ToLower(name)]
	for _, other := range found.capitalized {
		if strings.EqualFold(other.name, name) {
			sub = other
		}
	}
	if sub == nil || found.has(name) {
		return filePath
	}
	return d.spell(path.Join(sub.path, below))
}

// exists reports whether there is a directory or an unignored file at a clean path.
func (d *dir) exists(filePath string) bool {
	found, rest := d.nearest(filePath)
	return rest == "" || found.has(rest)
}

// lookup returns the directory at a path that may start with "..", or nil.
func (d *dir) lookup(relative string) *dir {
	for name := range strings.SplitSeq(path.Clean(relative), "/") {
		switch {
		case d == nil:
			return nil
		case name == "..":
			d = d.parent
		case name != ".":
			d = d.byName[name]
		}
	}
	return d
}

// has reports whether the directory holds a file with that name which is not ignored.
func (d *dir) has(name string) bool {
	for _, file := range d.files {
		if file.Name == name {
			return !file.Ignored
		}
	}
	return false
}

// hasStem reports whether the directory holds a file that an import of that name may mean.
func (d *dir) hasStem(name string) bool {
	return !strings.Contains(name, "/") && slices.ContainsFunc(d.files, func(file File) bool { return sameStem(file.Name, name) })
}

// sameStem reports whether two names agree up to their first dot, not counting a leading one.
func sameStem(a, b string) bool {
	a, _, _ = strings.Cut(strings.TrimPrefix(a, "."), ".")
	b, _, _ = strings.Cut(strings.TrimPrefix(b, "."), ".")
	return strings.EqualFold(a, b)
}

// above returns the nearest directory, from d upwards, that has the file.
func (d *dir) above(name string) *dir {
	for d != nil && !d.has(name) {
		d = d.parent
	}
	return d
}

// within reports whether d is outer or lies below it.
func (d *dir) within(outer *dir) bool {
	for d != nil && d != outer {
		d = d.parent
	}
	return d != nil
}

// all yields d and the directories below it, each before its own.
func (d *dir) all() iter.Seq[*dir] {
	return func(yield func(*dir) bool) { d.visit(yield) }
}

func (d *dir) visit(yield func(*dir) bool) bool {
	if !yield(d) {
		return false
	}
	for _, sub := range d.subs {
		if !sub.visit(yield) {
			return false
		}
	}
	return true
}

// matching calls found for each file at or below d that the patterns match.
func (d *dir) matching(patterns pathglob.State, found func(*dir, File)) {
	if patterns.None() {
		return
	}
	for _, file := range d.files {
		if patterns.File(file.Name) {
			found(d, file)
		}
	}
	for _, sub := range d.subs {
		sub.matching(patterns.Enter(sub.name), found)
	}
}
