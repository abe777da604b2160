package notes

import (
	"cmp"
	"context"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
)

// relate indexes the notes by name and by what they say of each other. Either
// of two notes may have the mark, so that a crash between the two writes, or an
// edit of one file, leaves them in agreement.
func (b *Book) relate() {
	b.indexNames()
	b.supersededBy, b.contested = map[*Note]string{}, map[*Note][]*Note{}
	for _, n := range b.notes {
		for _, name := range n.Supersedes {
			if old := b.find(name); old != nil && old != n {
				b.supersededBy[old] = n.Name
			}
		}
		for _, name := range n.Contradicts {
			if other := b.find(name); other != nil && other != n {
				b.contested[n], b.contested[other] = appendNew(b.contested[n], other), appendNew(b.contested[other], n)
			}
		}
	}
}

// successorName names the note that superseded n, or is empty.
func (b *Book) successorName(n *Note) string { return cmp.Or(n.SupersededBy, b.supersededBy[n]) }

// lastOfChain follows the notes that superseded n to the last one. Where the
// chain breaks off or runs in a circle, it returns n and false.
func (b *Book) lastOfChain(n *Note) (last *Note, ends bool) {
	last = n
	for range len(b.notes) + 1 {
		name := b.successorName(last)
		if name == "" {
			return last, true
		}
		last = b.find(name)
		if last == nil {
			break
		}
	}
	return n, false
}

// Latest returns the last of the notes that superseded j, or j itself.
func (b *Book) Latest(ctx context.Context, j Judged) Judged {
	last, _ := b.lastOfChain(j.Note)
	if last == j.Note {
		return j
	}
	return b.judge(ctx, last)
}

// live reports whether the note is still meant to be believed.
func (b *Book) live(n *Note) bool {
	last, _ := b.lastOfChain(n)
	return !n.Dropped && last == n
}

// contradictions lists the live notes that contradict n or that n contradicts.
func (b *Book) contradictions(n *Note) []*Note { return list.Filter(b.contested[n], b.live) }

// corrects reports whether n supersedes or contradicts the other note. It may
// then link to that note, whatever became of it.
func (b *Book) corrects(n, other *Note) bool {
	last, _ := b.lastOfChain(other)
	return last == n || slices.Contains(b.contested[n], other)
}

// newTarget returns the note to which n should link instead of target, or nil.
func (b *Book) newTarget(n, target *Note) *Note {
	if target == nil || b.corrects(n, target) {
		return nil
	}
	if last, _ := b.lastOfChain(target); last != target {
		return last
	}
	return nil
}

// refersTo reports whether n contradicts the other note or links to it.
func (b *Book) refersTo(n, other *Note) bool {
	return slices.Contains(b.contested[n], other) || slices.ContainsFunc(n.Links, func(name string) bool { return b.find(name) == other })
}
