// Package selection chooses files of a scanned tree by rules, and digests them.
// A gitstate.Manifest is a Selection: convert one to reach the methods that
// are no part of the public API.
package selection

import (
	"iter"
	"slices"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Selection is the files that Rules choose in a tree. It never changes, and is
// safe for concurrent use.
type Selection struct {
	top     View
	summary filetree.Summary
	rules   Rules
	origin  Origin
}

// Origin is what the rules no longer tell of the scope that they came from.
type Origin struct {
	// Named are the files that count only because the scope names them.
	Named []string
	// NamePatterns are the scope's names, which a deleted file may have matched.
	NamePatterns []string
	// BehindLinks are patterns for the links on the way to a literal input, and for
	// the path at which that input really lies.
	BehindLinks []string
	// Omit are the paths that the scan left out.
	Omit []string
}

// New digests what the rules choose in a tree. Known belongs to these rules, or is nil.
func New(tree *filetree.Dir, rules Rules, known *Summaries) (*Selection, error) {
	filter, err := rules.Compile()
	if err != nil {
		return nil, err
	}
	if known == nil || tree.Files < worthCaching {
		known = NewSummaries(cachefile.File{})
	}
	top := View{dir: tree, filter: filter, known: known}
	s := &Selection{top: top, summary: top.summary(), rules: rules}
	if known.takeWork() >= worthCaching && known.cache.Path != "" {
		known.cache.Write(top.encodeSummaries())
	}
	return s, nil
}

// From returns the same files, with their origin.
func (s *Selection) From(origin Origin) *Selection {
	same := *s
	same.origin = origin
	return &same
}

// Top returns the root directory.
func (s *Selection) Top() View { return s.top }

// Summary describes all the files.
func (s *Selection) Summary() filetree.Summary { return s.summary }

// Named returns, sorted, the files that count only because the scope names them.
func (s *Selection) Named() []string { return list.SortedSet(s.origin.Named) }

// Without returns the selection less the files at the given paths.
func (s *Selection) Without(paths []string) *Selection {
	rules, origin := s.rules, s.origin
	rules.Outputs = slices.Concat(rules.Outputs, pathglob.EscapeAll(paths))
	origin.Named = list.Filter(origin.Named, func(path string) bool { return !slices.Contains(paths, path) })
	less, _ := New(s.top.dir, rules, nil) // the other patterns compiled before
	return less.From(origin)
}

// FilesIn yields the paths and digests of the files below a directory, which is
// "." for the root.
func (s *Selection) FilesIn(dir string) iter.Seq2[string, merkle.Sum] {
	return func(yield func(string, merkle.Sum) bool) {
		if dir == "." {
			s.top.files(yield)
			return
		}
		child, ok := s.top.dir.Lookup(dir)
		if ok && child.Dir != nil {
			below, _ := s.top.filter.parentOf(dir + "/")
			View{dir + "/", child.Dir, below, s.top.known}.files(yield)
		}
	}
}

func (v View) files(yield func(string, merkle.Sum) bool) bool {
	for it := range v.Items() {
		if it.Type == merkle.Directory {
			if !it.View.files(yield) {
				return false
			}
		} else if !yield(v.Prefix+it.Name, it.Sum) {
			return false
		}
	}
	return true
}

// Unmatched returns the patterns of Rules.Include that choose nothing.
func (s *Selection) Unmatched() []string {
	var unmatched []string
	for _, pattern := range s.rules.Include {
		state, _ := pathglob.Compile([]string{pattern}) // New has checked it
		if !s.top.matches(state) {
			unmatched = append(unmatched, pattern)
		}
	}
	return unmatched
}

func (v View) matches(pattern pathglob.State) bool {
	if pattern.None() {
		return false
	}
	for it := range v.Items() {
		switch {
		case it.Type == merkle.Directory:
			if it.View.matches(pattern.Enter(it.Name)) {
				return true
			}
		case pattern.File(it.Name), it.Dir != nil && !pattern.Enter(it.Name).None():
			return true
		}
	}
	return false
}

// Touched returns, sorted, the files that have the same content as in before
// but were written to in between.
func (s *Selection) Touched(before *Selection) []string {
	return list.Filter(slices.Sorted(filetree.Rewritten(before.top.dir, s.top.dir)), s.top.filter.Chooses)
}
