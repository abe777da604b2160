package gitstate

import (
	"iter"
	"slices"

	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// File is one input.
type File struct {
	Path string
	// Digest is that of the file's bytes, or of a symlink's text. It is all
	// zeros for what could not be read, which may be a directory.
	Digest Digest
}

// Files yields the inputs, in the order of a walk through sorted directories.
func (m *Manifest) Files() iter.Seq[File] { return m.FilesIn(".") }

// FilesIn yields the inputs below a directory.
func (m *Manifest) FilesIn(dir string) iter.Seq[File] {
	return func(yield func(File) bool) {
		if dir == "." {
			m.top.files(yield)
		} else if child, ok := m.top.dir.Lookup(dir); ok && child.Dir != nil {
			below, _ := m.top.filter.parentOf(dir + "/")
			view{child.Dir, dir + "/", below, m.top.known}.files(yield)
		}
	}
}

func (v view) files(yield func(File) bool) bool {
	for it := range v.items() {
		if it.Type == merkle.Directory {
			if !it.view.files(yield) {
				return false
			}
		} else if !yield(File{Path: v.prefix + it.Name, Digest: Digest(it.Sum.String())}) {
			return false
		}
	}
	return true
}

// Named returns, sorted, the files that are inputs only because Scope.Named
// matches them.
func (m *Manifest) Named() []string { return slices.Compact(slices.Sorted(slices.Values(m.named))) }

// Covers reports whether a change to the file at path changes the inputs. The
// file need not exist: a deleted one is taken to have been tracked.
func (m *Manifest) Covers(path string) bool {
	start := m.top.filter
	if pathglob.Matches(start.outputs, path) {
		return false
	}
	behindLinks, _ := pathglob.Compile(m.mayCover.behindLinks)
	if pathglob.Matches(behindLinks, path) {
		return true
	}
	if child, ok := m.top.dir.Lookup(path); ok && child.Dir == nil {
		return start.chooses(path)
	}
	if within(path, m.snapshot.options.Omit) {
		return pathglob.Matches(start.literal, path)
	}
	named, _ := pathglob.Compile(m.mayCover.named) // Select has checked them
	tracked := start.asIfTracked()
	return tracked.chooses(path) || pathglob.MatchesFile(named, path)
}

// CoversBelow reports whether Covers could hold for any file below dir.
func (m *Manifest) CoversBelow(dir string) bool {
	tracked := m.top.filter.asIfTracked()
	below, _ := tracked.parentOf(dir + "/")
	indirect, _ := pathglob.Compile(slices.Concat(m.mayCover.behindLinks, m.mayCover.named))
	return !below.none() || !indirect.Descend(dir).None()
}

// Without returns the manifest less the files at the given paths.
func (m *Manifest) Without(paths []string) *Manifest {
	less := *m
	less.rules.outputs = slices.Concat(m.rules.outputs, escapeAll(paths))
	less.named = slices.DeleteFunc(m.Named(), func(path string) bool { return slices.Contains(paths, path) })
	start, _ := less.rules.compile() // Select has checked the rest
	digested := newManifest(m.top.dir, start, loadSummaries(nil))
	less.top, less.summary = digested.top, digested.summary
	return &less
}
