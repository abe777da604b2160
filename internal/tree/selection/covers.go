package selection

import (
	"slices"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Covers reports whether a change to the file at path changes the selection. The
// file need not exist: a deleted one is taken to have been tracked.
func (s *Selection) Covers(path string) bool {
	filter := s.top.filter
	if filter.IsOutput(path) {
		return false
	}
	behindLinks, _ := pathglob.Compile(s.origin.BehindLinks)
	if pathglob.Matches(behindLinks, path) {
		return true
	}
	child, exists := s.top.dir.Lookup(path)
	if exists && child.Dir == nil {
		return filter.Chooses(path)
	}
	if pathglob.Within(path, s.origin.Omit...) {
		return pathglob.Matches(filter.literal, path)
	}
	named, _ := pathglob.CompileAnyCase(s.origin.NamePatterns) // they compiled when the files were chosen
	tracked := filter.asIfTracked()
	return tracked.Chooses(path) || pathglob.MatchesFile(named, path)
}

// CoversBelow reports whether Covers could hold for any file below dir.
func (s *Selection) CoversBelow(dir string) bool {
	tracked := s.top.filter.asIfTracked()
	below, _ := tracked.parentOf(dir + "/")
	indirect, _ := pathglob.CompileAnyCase(slices.Concat(s.origin.BehindLinks, s.origin.NamePatterns))
	return !below.none() || !indirect.Descend(dir).None()
}
