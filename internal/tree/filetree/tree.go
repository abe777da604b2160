// Package filetree holds the inputs of a work tree with their digests, and
// brings them up to date at the cost of one stat call for each.
//
// A scan reuses an earlier result only where the stat key is the same and was
// settled: old enough that any later write must change it. So its result equals
// that of a scan from nothing.
package filetree

import (
	"crypto/sha256"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/ignore"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// Dir is a directory as one scan found it. It never changes afterwards.
type Dir struct {
	Summary
	// Err says why the directory could not be read. It then has no children.
	Err error

	name    string
	key     fsdir.Key
	ruleKey fsdir.Key // of its ignore file
	flags   dirFlags
	entries []entry // every name in it, ignored ones too, sorted
	names   string  // the entries' names, each ended by a NUL
	subs    []*Dir  // the directories that were entered, sorted
	errs    map[string]error
	stamp   ignore.Stamp // set where a work tree starts

	ownEntries bool // entries is not shared with an earlier tree
	stale      bool // Summary is yet to be computed
}

// Summary describes all that lies below a directory.
type Summary struct {
	Sum        merkle.Sum
	Files      uint32 // unreadable items included
	Unreadable uint32
}

type dirFlags uint32

const (
	listingSettled dirFlags = 1 << iota // the names hold while key is the same
	rulesSettled                        // the ignore file holds while ruleKey is the same
	hasRules
	hasGit
	ignoredDir // entered only for what is tracked in it
)

// entry holds no pointers, so the cache file can be used as an array of them.
type entry struct {
	key     fsdir.Key
	sum     merkle.Sum
	nameAt  uint32
	nameLen uint16
	kind    fsdir.Kind
	flags   entryFlags
}

type entryFlags uint8

const (
	classified entryFlags = 1 << iota // ignored and tracked can be relied on
	ignored
	tracked // looked up only for ignored entries
	omitted
	settled // sum holds while key is the same
	unreadable
)

func (e *entry) counts() bool { return e.flags&omitted == 0 && e.flags&(ignored|tracked) != ignored }

func (d *Dir) nameOf(e *entry) string  { return d.names[e.nameAt:][:e.nameLen] }
func (d *Dir) nameNUL(e *entry) string { return d.names[e.nameAt:][:int(e.nameLen)+1] }

// edit returns entry i for writing, and leaves the earlier tree as it was.
func (d *Dir) edit(i int) *entry {
	if !d.ownEntries {
		d.entries, d.ownEntries = slices.Clone(d.entries), true
	}
	d.stale = true
	return &d.entries[i]
}

func (d *Dir) sub(name string) *Dir {
	i, ok := slices.BinarySearchFunc(d.subs, name, func(sub *Dir, name string) int { return strings.Compare(sub.name, name) })
	if !ok {
		return nil
	}
	return d.subs[i]
}

func (d *Dir) search(name string) (int, bool) {
	return sort.Find(len(d.entries), func(i int) int { return strings.Compare(name, d.nameOf(&d.entries[i])) })
}

// Ignored reports whether the rules ignore d, which then holds only tracked files.
func (d *Dir) Ignored() bool { return d.flags&ignoredDir != 0 }

// IsWorkTree reports whether a work tree starts at d.
func (d *Dir) IsWorkTree() bool { return d.stamp != "" }

// Child is an input in a directory: a file, a symlink, a directory that holds
// inputs, or one of those that could not be read.
type Child struct {
	merkle.Item
	Key fsdir.Key // of a file or symlink
	Dir *Dir      // of a directory, readable or not
	Err error     // why it is unreadable
}

// Children yields the inputs in d, sorted by name.
func (d *Dir) Children() iter.Seq[Child] {
	return func(yield func(Child) bool) {
		for i := range d.entries {
			if child, ok := d.child(&d.entries[i]); ok && !yield(child) {
				return
			}
		}
	}
}

// Lookup returns the input at a slash-separated path below d.
func (d *Dir) Lookup(path string) (Child, bool) {
	name, rest, deeper := strings.Cut(path, "/")
	i, ok := d.search(name)
	if !ok {
		return Child{}, false
	}
	child, ok := d.child(&d.entries[i])
	if !ok || !deeper {
		return child, ok
	}
	if child.Dir == nil {
		return Child{}, false
	}
	return child.Dir.Lookup(rest)
}

func (d *Dir) child(e *entry) (Child, bool) {
	c := Child{Item: merkle.Item{Name: d.nameOf(e), Sum: e.sum}, Key: e.key}
	switch {
	case !e.counts():
		return c, false
	case e.kind == fsdir.Directory:
		c.Dir = d.sub(c.Name)
		if c.Dir == nil {
			return c, false
		}
		c.Type, c.Sum = merkle.Directory, c.Dir.Sum
		if c.Dir.Err != nil {
			c.Type, c.Sum, c.Err = merkle.Unreadable, merkle.Sum{}, c.Dir.Err
		}
		return c, c.Dir.Files > 0 || c.Err != nil
	case e.flags&unreadable != 0:
		c.Type, c.Sum, c.Err = merkle.Unreadable, merkle.Sum{}, d.errs[c.Name]
	case e.kind == fsdir.File:
		c.Type = merkle.File
	case e.kind == fsdir.Executable:
		c.Type = merkle.Executable
	case e.kind == fsdir.Symlink:
		c.Type = merkle.Symlink
	default:
		return c, false
	}
	return c, true
}

// Add counts an item; below is its own summary if it is a directory.
func (s *Summary) Add(item merkle.Type, below Summary) {
	switch item {
	case merkle.Directory:
		s.Files += below.Files
		s.Unreadable += below.Unreadable
	case merkle.Unreadable:
		s.Files++
		s.Unreadable++
	default:
		s.Files++
	}
}

// summarize computes the stale summaries, from the leaves up. It returns the
// scratch buffer for further use.
func (d *Dir) summarize(node []byte) []byte {
	if !d.stale {
		return node
	}
	for _, sub := range d.subs {
		node = sub.summarize(node)
	}
	d.Summary, d.stale = Summary{}, false
	node = append(node[:0], merkle.Header...)
	for child := range d.Children() {
		var below Summary
		if child.Dir != nil {
			below = child.Dir.Summary
		}
		d.Add(child.Type, below)
		node = merkle.Append(node, child.Item)
	}
	d.Sum = sha256.Sum256(node)
	return node
}

// Graft returns a tree like d that has child at path.
func (d *Dir) Graft(path string, child Child) *Dir {
	name, rest, deeper := strings.Cut(path, "/")
	if deeper {
		sub := d.sub(name)
		if sub == nil {
			sub = &Dir{}
		} else if sub.Err != nil {
			return d
		}
		child = Child{Dir: sub.Graft(rest, child)}
	}
	next := *d
	next.names += name + "\x00"
	next.subs = slices.DeleteFunc(slices.Clone(d.subs), func(sub *Dir) bool { return sub.name == name })
	e := entry{key: child.Key, sum: child.Sum, nameAt: uint32(len(d.names)), nameLen: uint16(len(name)), kind: fsdir.File}
	switch {
	case child.Dir != nil:
		sub := *child.Dir
		sub.name, e.kind = name, fsdir.Directory
		next.subs = append(next.subs, &sub)
		slices.SortFunc(next.subs, func(a, b *Dir) int { return strings.Compare(a.name, b.name) })
	case child.Type == merkle.Unreadable:
		e.flags, next.errs = unreadable, map[string]error{name: child.Err}
		for other, err := range d.errs {
			next.errs[other] = err
		}
	case child.Type == merkle.Executable:
		e.kind = fsdir.Executable
	case child.Type == merkle.Symlink:
		e.kind = fsdir.Symlink
	}
	i, found := d.search(name)
	after := d.entries[i:]
	if found {
		after = after[1:]
	}
	next.entries, next.stale = slices.Concat(d.entries[:i], []entry{e}, after), true
	next.summarize(nil)
	return &next
}

// Len returns the number of names in d, inputs or not.
func (d *Dir) Len() int { return len(d.entries) }

// Subs yields the directories in d that hold inputs, with their names.
func (d *Dir) Subs() iter.Seq2[string, *Dir] {
	return func(yield func(string, *Dir) bool) {
		for _, sub := range d.subs {
			if sub.Files > 0 && !yield(sub.name, sub) {
				return
			}
		}
	}
}
