package filetree

import (
	"iter"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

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
