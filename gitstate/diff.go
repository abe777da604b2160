package gitstate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// Nodes may come from anywhere, and a few can describe an endless tree. Past
// these limits Diff names a deleted directory instead of what was in it.
const (
	maxDeletedItems = 1_000_000
	maxDeletedPath  = 4096
)

// NodeLoader returns the bytes that [Manifest.Store] put under a digest.
type NodeLoader func(Digest) ([]byte, error)

// Op says how a path changed.
type Op string

// The ways in which a path can change. A new type or executable bit is an edit.
const (
	Edited  Op = "edited"
	Added   Op = "added"
	Deleted Op = "deleted"
)

// Change is one difference between two manifests.
type Change struct {
	Path string
	Op   Op
	// Dir says that Path is a directory ("." for the root) whose earlier node
	// was not available, so that the files in it cannot be named.
	Dir bool
}

// Diff returns what changed since the manifest whose root was old, sorted by
// path. It loads only the nodes of directories that differ. An input that is
// unreadable now is not known to have changed and is left out, so the result
// can be empty although the roots differ.
func (m *Manifest) Diff(old Digest, load NodeLoader) []Change {
	if old == m.Root() {
		return nil
	}
	d := differ{load: load}
	d.compare(old, m.selected().Top())
	slices.SortFunc(d.changes, func(a, b Change) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Op, b.Op))
	})
	return d.changes
}

// DiffFrom is Diff against another manifest, which need not be stored.
func (m *Manifest) DiffFrom(old *Manifest) []Change {
	// Diff asks for a directory only after its parent.
	views := map[Digest]selection.View{old.Root(): old.selected().Top()}
	return m.Diff(old.Root(), func(digest Digest) ([]byte, error) {
		node := []byte(merkle.Header)
		for it := range views[digest].Items() {
			if it.Type == merkle.Directory {
				views[Digest(it.Sum.String())] = it.View
			}
			node = merkle.Append(node, it.Item)
		}
		return node, nil
	})
}

type differ struct {
	load    NodeLoader
	changes []Change
	deleted int
}

// items treats a node that does not match its digest as not available.
func (d *differ) items(digest Digest) ([]merkle.Item, bool) {
	if d.load == nil {
		return nil, false
	}
	node, err := d.load(digest)
	if err != nil || digestOf(node) != digest {
		return nil, false
	}
	items, err := merkle.Parse(node)
	return items, err == nil
}

func (d *differ) compare(digest Digest, v selection.View) {
	olds, ok := d.items(digest)
	if !ok {
		d.changes = append(d.changes, Change{Path: cmp.Or(strings.TrimSuffix(v.Prefix, "/"), "."), Op: Edited, Dir: true})
		return
	}
	for now := range v.Items() {
		for ; len(olds) > 0 && olds[0].Name < now.Name; olds = olds[1:] {
			d.delete(v.Prefix, olds[0])
		}
		if len(olds) == 0 || olds[0].Name != now.Name {
			d.add(v.Prefix, now)
			continue
		}
		old := olds[0]
		olds = olds[1:]
		switch {
		case old == now.Item, now.Type == merkle.Unreadable:
		case old.Type == merkle.Directory && now.Type == merkle.Directory:
			d.compare(Digest(old.Sum.String()), now.View)
		case old.Type == merkle.Directory || now.Type == merkle.Directory:
			d.delete(v.Prefix, old)
			d.add(v.Prefix, now)
		default:
			d.changes = append(d.changes, Change{Path: v.Prefix + now.Name, Op: Edited})
		}
	}
	for _, old := range olds {
		d.delete(v.Prefix, old)
	}
}

func (d *differ) add(prefix string, now *selection.Item) {
	switch {
	case now.Type == merkle.Directory:
		for below := range now.View.Items() {
			d.add(now.View.Prefix, below)
		}
	case now.Dir == nil: // an unreadable directory may hold no input at all
		d.changes = append(d.changes, Change{Path: prefix + now.Name, Op: Added})
	}
}

func (d *differ) delete(prefix string, old merkle.Item) {
	path := prefix + old.Name
	d.deleted++
	if old.Type == merkle.Directory && d.deleted < maxDeletedItems && len(path) < maxDeletedPath {
		if items, ok := d.items(Digest(old.Sum.String())); ok && len(items) > 0 {
			for _, below := range items {
				d.delete(path+"/", below)
			}
			return
		}
	}
	d.changes = append(d.changes, Change{Path: path, Op: Deleted, Dir: old.Type == merkle.Directory})
}
