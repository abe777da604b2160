package split

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"

	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// digestParts gives each part a digest that changes whenever one of its inputs does.
func (b *builder) digestParts() {
	d := digester{states: make([]groupState, len(b.groups)), unowned: sha256.New()}
	for id := range d.states {
		d.states[id].listing = sha256.New()
	}
	b.listInputs(b.root, b.isShared, &d)
	for id := range d.states {
		d.states[id].listing.Sum(d.states[id].own[:0])
	}
	b.SharedDigest = hex.EncodeToString(d.unowned.Sum(nil))
	for i, part := range b.Parts {
		if d.states[part.group.id].order == 0 {
			d.visit(part.group)
		}
		b.Parts[i].Digest = d.states[part.group.id].whole.String()
	}
}

// listInputs writes the type, digest and path of each input to its group's listing.
func (b *builder) listInputs(in *dir, shared pathglob.State, d *digester) {
	for i := range in.files {
		file, owner := &in.files[i], b.shared
		if !file.Input {
			continue
		}
		isExtra := shared.File(file.Name)
		if !isExtra {
			owner = b.owner(in, file.Name)
		}
		line := append(append(d.text[:0], byte(file.Type)), file.Sum[:]...)
		line = append(append(line, in.path...), '/')
		d.text = append(append(line, file.Name...), 0)
		d.states[owner.id].listing.Write(d.text)
		if owner == b.shared && !isExtra {
			d.unowned.Write(d.text)
		}
	}
	for _, sub := range in.subs {
		b.listInputs(sub, shared.Enter(sub.name), d)
	}
}

// digester hashes each group together with the digests of those that it uses.
// Groups may use each other, so it finds the cycles with Tarjan's algorithm and
// gives all members of one the same digest.
type digester struct {
	states  []groupState
	stack   []*group
	visited int
	// unowned is the listing behind Graph.SharedDigest.
	unowned hash.Hash
	// text and sums are buffers, kept for reuse.
	text []byte
	sums []*merkle.Sum
}

type groupState struct {
	listing hash.Hash
	// own covers the group's files, and whole also all that it depends on.
	own, whole merkle.Sum
	// order numbers the visits from 1. lowest is the least order among the
	// groups on the stack that this one leads to.
	order, lowest int
	onStack       bool
}

func (d *digester) visit(g *group) {
	d.visited++
	state := &d.states[g.id]
	state.order, state.lowest, state.onStack = d.visited, d.visited, true
	start := len(d.stack)
	d.stack = append(d.stack, g)
	for _, used := range g.uses {
		other := &d.states[used.id]
		if other.order == 0 {
			d.visit(used)
		}
		if other.onStack {
			state.lowest = min(state.lowest, other.lowest)
		}
	}
	if state.lowest == state.order {
		d.digestCycle(d.stack[start:])
		d.stack = d.stack[:start]
	}
}

// digestCycle takes groups that all depend on each other, or a single one.
func (d *digester) digestCycle(members []*group) {
	sums := d.sums[:0]
	for _, member := range members {
		sums = append(sums, &d.states[member.id].own)
		for _, used := range member.uses {
			if other := &d.states[used.id]; !other.onStack {
				sums = append(sums, &other.whole)
			}
		}
	}
	slices.SortFunc(sums, func(a, b *merkle.Sum) int { return bytes.Compare(a[:], b[:]) })
	text := d.text[:0]
	text = append(text, "claimpin part 1\n"...)
	for _, sum := range slices.CompactFunc(sums, func(a, b *merkle.Sum) bool { return *a == *b }) {
		text = append(text, sum[:]...)
	}
	whole := sha256.Sum256(text)
	d.text, d.sums = text, sums
	for _, member := range members {
		d.states[member.id].whole, d.states[member.id].onStack = whole, false
	}
}
