package gitstate

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Manifest is the set of inputs that a Scope chose from a Snapshot. It never
// changes, and is safe for concurrent use.
type Manifest struct {
	top     view
	summary filetree.Summary

	snapshot *Snapshot
	rules    rules
	include  []string // of the scope
	named    []string
	mayCover indirect
}

func newManifest(tree *filetree.Dir, start filter, known *summaries) *Manifest {
	top := view{dir: tree, filter: start, known: known}
	return &Manifest{top: top, summary: top.summary()}
}

// digest is newManifest with the summaries that earlier scans left for these rules.
func (s *Snapshot) digest(tree *filetree.Dir, start filter, rulesKey string) *Manifest {
	if start.all() || tree.Files < worthCaching {
		return newManifest(tree, start, loadSummaries(nil))
	}
	cache := s.options.Cache.Part(rulesKey)
	known, _ := s.shared.summaries.get(rulesKey, func() (*summaries, error) { return loadSummaries(cache.Read()), nil })
	m := newManifest(tree, start, known)
	if known.takeWork() >= worthCaching {
		cache.Write(m.top.encodeSummaries())
	}
	return m
}

// Root is the identity of the inputs. It says nothing of the bytes of those
// that are Unreadable, so equal roots prove equal content only if there are none.
func (m *Manifest) Root() Digest { return Digest(m.summary.Sum.String()) }

// Len returns the number of files and symlinks.
func (m *Manifest) Len() int { return int(m.summary.Files) }

// Unmatched returns the Include patterns that choose nothing.
func (m *Manifest) Unmatched() []string {
	var unmatched []string
	for _, pattern := range m.include {
		state, _ := pathglob.Compile([]string{pattern}) // Select has checked it
		if !m.top.matches(state) {
			unmatched = append(unmatched, pattern)
		}
	}
	return unmatched
}

func (v view) matches(pattern pathglob.State) bool {
	if pattern.None() {
		return false
	}
	for it := range v.items() {
		switch {
		case it.Type == merkle.Directory:
			if it.view.matches(pattern.Enter(it.Name)) {
				return true
			}
		case pattern.File(it.Name), it.Dir != nil && !pattern.Enter(it.Name).None():
			return true
		}
	}
	return false
}

// Unreadable is a file or directory whose content is not known.
type Unreadable struct {
	Path string
	Err  error
}

// Unreadable returns the inputs that could not be read. While there are any,
// nothing can be said to be unchanged.
func (m *Manifest) Unreadable() []Unreadable {
	if m.summary.Unreadable == 0 {
		return nil
	}
	return m.top.unreadable(nil)
}

func (v view) unreadable(found []Unreadable) []Unreadable {
	for it := range v.items() {
		if it.Type == merkle.Unreadable {
			found = append(found, Unreadable{Path: v.prefix + it.Name, Err: it.Err})
		} else if it.Type == merkle.Directory && it.below.Unreadable > 0 {
			found = it.view.unreadable(found)
		}
	}
	return found
}

// Store passes the manifest to put as one node for each directory, under the
// SHA-256 of its bytes. Children come before their parent, so a store that has
// a node has all below it, and Store skips what have reports. After a one-file
// edit that leaves only the directories above the file.
func (m *Manifest) Store(have func(Digest) bool, put func(Digest, []byte) error) error {
	return m.top.store(m.Root(), have, put)
}

func (v view) store(sum Digest, have func(Digest) bool, put func(Digest, []byte) error) error {
	if have(sum) {
		return nil
	}
	node := []byte(merkle.Header)
	for it := range v.items() {
		if it.Type == merkle.Directory {
			if err := it.view.store(Digest(it.Sum.String()), have, put); err != nil {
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
	var touched []string
	for path := range filetree.Rewritten(before.top.dir, m.top.dir) {
		if m.top.filter.chooses(path) {
			touched = append(touched, path)
		}
	}
	slices.Sort(touched)
	return touched
}

func digestOf(node []byte) Digest { return Digest(digest.Hex(node)) }
