package gitstate

import (
	"iter"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// Manifest is the set of inputs that a Scope chose from a Snapshot. It never
// changes, and is safe for concurrent use.
type Manifest selection.Selection

func (m *Manifest) selected() *selection.Selection { return (*selection.Selection)(m) }

// Root is the identity of the inputs. It says nothing of the bytes of those
// that are Unreadable, so equal roots prove equal content only if there are none.
func (m *Manifest) Root() Digest { return Digest(m.selected().Summary().Sum.String()) }

// Len returns the number of files and symlinks.
func (m *Manifest) Len() int { return int(m.selected().Summary().Files) }

// Unmatched returns the Include patterns that choose nothing.
func (m *Manifest) Unmatched() []string { return m.selected().Unmatched() }

// File is one input.
type File struct {
	Path string
	// Digest is that of the file's bytes, or of a symlink's text. It is all
	// zeros for what could not be read, which may be a directory.
	Digest Digest
}

// Files yields the inputs, in the order of a walk through sorted directories.
func (m *Manifest) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		for path, sum := range m.selected().FilesIn(".") {
			if !yield(File{Path: path, Digest: Digest(sum.String())}) {
				return
			}
		}
	}
}

// Covers reports whether a change to the file at path changes the inputs. The
// file need not exist: a deleted one is taken to have been tracked.
func (m *Manifest) Covers(path string) bool { return m.selected().Covers(path) }

// Unreadable is a file or directory whose content is not known.
type Unreadable struct {
	Path string
	Err  error
}

// Unreadable returns the inputs that could not be read. While there are any,
// nothing can be said to be unchanged.
func (m *Manifest) Unreadable() []Unreadable {
	if m.selected().Summary().Unreadable == 0 {
		return nil
	}
	return appendUnreadable(nil, m.selected().Top())
}

func appendUnreadable(found []Unreadable, v selection.View) []Unreadable {
	for it := range v.Items() {
		if it.Type == merkle.Unreadable {
			found = append(found, Unreadable{Path: v.Prefix + it.Name, Err: it.Err})
		} else if it.Type == merkle.Directory && it.Below.Unreadable > 0 {
			found = appendUnreadable(found, it.View)
		}
	}
	return found
}

// Store passes the manifest to put as one node for each directory, under the
// SHA-256 of its bytes. Children come before their parent, so a store that has
// a node has all below it, and Store skips what have reports. After a one-file
// edit that leaves only the directories above the file.
func (m *Manifest) Store(have func(Digest) bool, put func(Digest, []byte) error) error {
	return storeNodes(m.selected().Top(), m.Root(), have, put)
}

func storeNodes(v selection.View, sum Digest, have func(Digest) bool, put func(Digest, []byte) error) error {
	if have(sum) {
		return nil
	}
	node := []byte(merkle.Header)
	for it := range v.Items() {
		if it.Type == merkle.Directory {
			if err := storeNodes(it.View, Digest(it.Sum.String()), have, put); err != nil {
				return err
			}
		}
		node = merkle.Append(node, it.Item)
	}
	return put(sum, node)
}

// Subtrees returns the digests of the directories in a node that Store made.
func Subtrees(node []byte) ([]Digest, error) {
	items, err := merkle.Parse(node)
	var digests []Digest
	for _, it := range items {
		if it.Type == merkle.Directory {
			digests = append(digests, Digest(it.Sum.String()))
		}
	}
	return digests, err
}

// Touched returns, sorted, the files that have the same content as in before
// but were written to in between. Both manifests must come from one work tree.
func (m *Manifest) Touched(before *Manifest) []string {
	return m.selected().Touched(before.selected())
}

func digestOf(node []byte) Digest { return Digest(digest.Hex(node)) }
