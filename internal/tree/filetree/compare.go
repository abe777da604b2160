package filetree

import (
	"iter"

	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// Rewritten yields the files that have the same content in two scans of one
// tree, but not the same stat key.
func Rewritten(before, after *Dir) iter.Seq[string] {
	return func(yield func(string) bool) { rewritten("", before, after, yield) }
}

func rewritten(prefix string, before, after *Dir, yield func(string) bool) bool {
	// A rescan shares the entries of a directory in which no key changed.
	if len(before.entries) > 0 && len(after.entries) > 0 && &before.entries[0] != &after.entries[0] {
		for now := range after.Children() {
			old, ok := before.Lookup(now.Name)
			if ok && now.Dir == nil && now.Type != merkle.Unreadable && old.Item == now.Item && old.Key != now.Key && !yield(prefix+now.Name) {
				return false
			}
		}
	}
	for name, sub := range after.Subs() {
		if old := before.sub(name); old != nil && !rewritten(prefix+name+"/", old, sub, yield) {
			return false
		}
	}
	return true
}

// Differences yields the paths at which two trees differ. It names a directory,
// rather than what is in it, if only one tree has it or a work tree starts there.
func Differences(before, after *Dir) iter.Seq[string] {
	return func(yield func(string) bool) { differences("", before, after, yield) }
}

func differences(prefix string, before, after *Dir, yield func(string) bool) bool {
	if before.Sum == after.Sum {
		return true
	}
	for old := range before.Children() {
		if _, ok := after.Lookup(old.Name); !ok && !yield(prefix+old.Name) {
			return false
		}
	}
	for now := range after.Children() {
		switch old, ok := before.Lookup(now.Name); {
		case ok && old.Item == now.Item:
		case ok && old.Dir != nil && now.Dir != nil && !old.Dir.IsWorkTree() && !now.Dir.IsWorkTree():
			if !differences(prefix+now.Name+"/", old.Dir, now.Dir, yield) {
				return false
			}
		case !yield(prefix + now.Name):
			return false
		}
	}
	return true
}
