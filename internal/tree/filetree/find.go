package filetree

import (
	"context"
	"iter"
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/ignore"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Reach says whether a pattern that matches a directory matches what is in it.
type Reach bool

// The values of Reach.
const (
	FilesOnly           Reach = false
	FilesAndDirectories Reach = true
)

// Matching yields the paths of the files and symlinks that the patterns match.
func (d *Dir) Matching(patterns pathglob.State, reach Reach) iter.Seq[string] {
	return func(yield func(string) bool) { d.matching("", patterns, reach, yield) }
}

func (d *Dir) matching(prefix string, patterns pathglob.State, reach Reach, yield func(string) bool) bool {
	if reach == FilesOnly {
		patterns.All = false
	}
	children := d.Children()
	if patterns.Plain() {
		children = d.childrenNamed(patterns.Names())
	}
	for child := range children {
		if child.Dir != nil {
			if !child.Dir.matching(prefix+child.Name+"/", patterns.Enter(child.Name), reach, yield) {
				return false
			}
		} else if patterns.File(child.Name) && !yield(prefix+child.Name) {
			return false
		}
	}
	return true
}

func (d *Dir) childrenNamed(names []string) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		for _, name := range names {
			if child, ok := d.Lookup(name); ok && !yield(child) {
				return
			}
		}
	}
}

// Spell returns a clean path as the tree spells it. A name that is not there
// stands for the first that differs from it only in letter case or in Unicode
// form, as it does on Windows and macOS. What is not found stays as it is.
func (d *Dir) Spell(filePath string) string {
	name, rest, deeper := strings.Cut(filePath, "/")
	child, ok := d.Lookup(name)
	if !ok {
		child, ok = d.lookupAnyCase(name)
	}
	switch {
	case !ok:
		return filePath
	case !deeper:
		return child.Name
	case child.Dir == nil:
		return child.Name + "/" + rest
	}
	return child.Name + "/" + child.Dir.Spell(rest)
}

func (d *Dir) lookupAnyCase(name string) (Child, bool) {
	composed, decomposed := norm.NFC.String(name), norm.NFD.String(name)
	for i := range d.entries {
		other := d.nameOf(&d.entries[i])
		if !strings.EqualFold(other, composed) && !strings.EqualFold(other, decomposed) {
			continue
		}
		if child, ok := d.child(&d.entries[i]); ok {
			return child, true
		}
	}
	return Child{}, false
}

// Links returns the paths of the symlinks among the inputs.
func (d *Dir) Links() []string {
	var links []string
	for i := range d.entries {
		if e := &d.entries[i]; e.kind == fsdir.Symlink && e.counts() {
			links = append(links, d.nameOf(e))
		}
	}
	for _, sub := range d.subs {
		for _, link := range sub.Links() {
			links = append(links, sub.name+"/"+link)
		}
	}
	return links
}

// ThroughLink reports whether name, or a directory on the way to it, is a symlink.
func (d *Dir) ThroughLink(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if child, ok := d.Lookup(name); ok {
			return child.Type == merkle.Symlink
		}
	}
	return false
}

// Tracked says which of the files of tree, a result of Scan, git tracks. Those
// in a submodule or nested repository all count as tracked. The answer is
// cached until the index changes.
func Tracked(ctx context.Context, opts Options, tree *Dir, files []string) (map[string]bool, error) {
	if len(files) == 0 {
		return nil, nil
	}
	cache := opts.Cache.Part("tracked")
	cache.Owner += digest.Hex([]byte(string(tree.stamp) + strings.Join(files, "\x00")))
	answers := cache.Read()
	if len(answers) != len(files) {
		rules, err := ignore.Open(ctx, opts.Location, tree.stamp, time.Now())
		if err != nil {
			return nil, err
		}
		defer rules.Close()
		answers = make([]byte, len(files))
		for i, file := range files {
			tracked, err := rules.Tracked(file, false)
			if err != nil {
				return nil, err
			}
			if tracked || tree.inNestedWorkTree(file) {
				answers[i] = 1
			}
		}
		if !rules.IndexChanged {
			cache.Write(answers)
		}
	}
	tracked := make(map[string]bool, len(files))
	for i, file := range files {
		tracked[file] = answers[i] == 1
	}
	return tracked, nil
}

func (d *Dir) inNestedWorkTree(file string) bool {
	name, rest, deeper := strings.Cut(file, "/")
	sub := d.sub(name)
	return deeper && sub != nil && (sub.IsWorkTree() || sub.inNestedWorkTree(rest))
}

// IgnoredFiles yields the names of the files in d that are ignored and untracked.
func (d *Dir) IgnoredFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range d.entries {
			e := &d.entries[i]
			if e.kind != fsdir.Directory && e.flags&omitted == 0 && !e.counts() && !yield(d.nameOf(e)) {
				return
			}
		}
	}
}
