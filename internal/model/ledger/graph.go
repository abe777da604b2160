package ledger

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
)

// graph orders records by ancestry. A record that is named but unusable is a
// node too, without parents, so that later records are known to be later.
type graph struct {
	index map[record.ID]int32
	nodes []node
}

type node struct {
	id      record.ID
	record  *record.Record
	parents []int32
	// depth exceeds that of every ancestor.
	depth int32
}

func newGraph(records []*record.Record, damage []record.Damage) *graph {
	g := &graph{index: make(map[record.ID]int32, len(records)), nodes: make([]node, 0, len(records))}
	for _, r := range records {
		g.nodes[g.add(r.ID)].record = r
	}
	for _, d := range damage {
		if !d.Bundle {
			g.add(d.ID)
		}
	}
	for _, r := range records {
		parents := make([]int32, len(r.Parents))
		for i, parent := range r.Parents {
			parents[i] = g.add(parent)
		}
		g.nodes[g.index[r.ID]].parents = parents
	}
	for n := range g.nodes {
		g.measure(int32(n))
	}
	return g
}

func (g *graph) add(id record.ID) int32 {
	n, ok := g.index[id]
	if !ok {
		n = int32(len(g.nodes))
		g.index[id] = n
		g.nodes = append(g.nodes, node{id: id})
	}
	return n
}

// measure sets and returns a node's depth. IDs are digests, so there is no cycle.
func (g *graph) measure(n int32) int32 {
	if g.nodes[n].depth == 0 {
		depth := int32(1)
		for _, parent := range g.nodes[n].parents {
			depth = max(depth, g.measure(parent)+1)
		}
		g.nodes[n].depth = depth
	}
	return g.nodes[n].depth
}

func (g *graph) depth(id record.ID) int32 { return g.nodes[g.index[id]].depth }

// sort puts ancestors first. Concurrent records are ordered by ID, never by
// time, so that every reader gets the same order.
func (g *graph) sort(records []*record.Record) {
	type keyed struct {
		depth  int32
		record *record.Record
	}
	keys := make([]keyed, len(records))
	for i, r := range records {
		keys[i] = keyed{g.depth(r.ID), r}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if a.depth != b.depth {
			return cmp.Compare(a.depth, b.depth)
		}
		return cmp.Compare(a.record.ID, b.record.ID)
	})
	for i, key := range keys {
		records[i] = key.record
	}
}

// ancestors marks the nodes that the given records descend from, down to a
// depth below which the caller has no interest.
func (g *graph) ancestors(of []*record.Record, floor int32) []bool {
	marked := make([]bool, len(g.nodes))
	var open []int32
	for _, r := range of {
		open = append(open, g.nodes[g.index[r.ID]].parents...)
	}
	for len(open) > 0 {
		n := open[len(open)-1]
		open = open[:len(open)-1]
		if !marked[n] && g.nodes[n].depth >= floor {
			marked[n] = true
			open = append(open, g.nodes[n].parents...)
		}
	}
	return marked
}

// unseen returns those of the sorted records that none of the others descends from.
func (g *graph) unseen(records, by []*record.Record) []*record.Record {
	if len(records) == 0 || len(by) == 0 {
		return records
	}
	seen := g.ancestors(by, g.depth(records[0].ID))
	return list.Filter(records, func(r *record.Record) bool { return !seen[g.index[r.ID]] })
}

// heads returns the nodes that no record names.
func (g *graph) heads() []record.ID {
	named := make([]bool, len(g.nodes))
	for _, n := range g.nodes {
		for _, parent := range n.parents {
			named[parent] = true
		}
	}
	heads := []record.ID{}
	for n, isNamed := range named {
		if !isNamed {
			heads = append(heads, g.nodes[n].id)
		}
	}
	slices.Sort(heads)
	return heads
}
