// Package ledger turns the records of a task, read in any order, into their
// state: which are newest, which were replaced or retired, and which are lost.
// It looks at no clock and no file.
package ledger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
)

// Task is the records of one task. Its lists are sorted oldest first and are
// not to be changed.
type Task struct {
	Name string
	// All includes the records that a close retired; SinceClose does not.
	All, SinceClose []*record.Record
	// Closes are the newest close records.
	Closes []*record.Record
	// Damage is what cannot be used and was not retired by a close.
	Damage []record.Damage
	// Partial is set where the records are only runs that came with another task.
	Partial bool

	graph   *graph
	retired []bool // by the index in graph
	byItem  map[key][]*record.Record
	// replacing lists the claims that supersede an ID other than their own.
	replacing map[string][]*record.Record
}

type key struct {
	kind record.Kind
	item string
}

// New orders a task's records. One that is named but absent is damage.
func New(name string, records []*record.Record, damage []record.Damage) *Task {
	return build(name, records, damage, false)
}

// NewPartial orders runs that were exported without their task, so that the records
// they name are not expected.
func NewPartial(name string, runs []*record.Record) *Task { return build(name, runs, nil, true) }

func build(name string, records []*record.Record, damage []record.Damage, partial bool) *Task {
	t := &Task{Name: name, Partial: partial, All: slices.Clone(records), graph: newGraph(records, damage)}
	t.byItem, t.replacing = map[key][]*record.Record{}, map[string][]*record.Record{}
	t.graph.sort(t.All)
	retired := t.retire()
	t.retired = retired
	for _, r := range t.All {
		if retired[t.graph.index[r.ID]] {
			continue
		}
		t.SinceClose = append(t.SinceClose, r)
		k := key{r.Kind(), r.Item()}
		t.byItem[k] = append(t.byItem[k], r)
		if r.Claim != nil && r.Claim.Supersedes != "" {
			t.replacing[r.Claim.Supersedes] = append(t.replacing[r.Claim.Supersedes], r)
		}
	}
	known := map[record.ID]record.Damage{}
	for _, d := range damage {
		if d.Bundle {
			t.Damage = append(t.Damage, d)
		} else {
			known[d.ID] = d
		}
	}
	for n, node := range t.graph.nodes {
		if !partial && node.record == nil && !retired[n] {
			t.Damage = append(t.Damage, cmp.Or(known[node.id], record.Absent(node.id)))
		}
	}
	slices.SortFunc(t.Damage, func(a, b record.Damage) int { return cmp.Compare(a.ID, b.ID) })
	return t
}

// retire marks the close records, their ancestors and all that they list.
func (t *Task) retire() []bool {
	closes := list.Filter(t.All, func(r *record.Record) bool { return r.Close != nil })
	retired := t.graph.ancestors(closes, 0)
	t.Closes = t.Newest(closes)
	for _, r := range closes {
		for _, id := range append([]record.ID{r.ID}, r.Close.Retires...) {
			if n, ok := t.graph.index[id]; ok {
				retired[n] = true
			}
		}
	}
	return retired
}

// IsRetired reports whether a close has retired one of the task's records.
func (t *Task) IsRetired(r *record.Record) bool { return t.retired[t.graph.index[r.ID]] }

// Heads returns what the next record must name as its parents.
func (t *Task) Heads() []record.ID { return t.graph.heads() }

// Newest returns those of the sorted records that no other of them descends
// from. More than one means that they were written concurrently.
func (t *Task) Newest(records []*record.Record) []*record.Record {
	if len(records) < 2 {
		return records
	}
	return t.graph.unseen(records, records)
}

// DescendsFrom reports whether r descends from the record or damage with that ID.
func (t *Task) DescendsFrom(r *record.Record, id record.ID) bool {
	n, ok := t.graph.index[id]
	return ok && t.graph.ancestors([]*record.Record{r}, t.graph.nodes[n].depth)[n]
}

// Record returns the record with that ID, or nil.
func (t *Task) Record(id record.ID) *record.Record {
	if n, ok := t.graph.index[id]; ok {
		return t.graph.nodes[n].record
	}
	return nil
}

// AsOf returns the task as the writer of r saw it, with r.
func (t *Task) AsOf(r *record.Record) *Task {
	seen := t.graph.ancestors([]*record.Record{r}, 0)
	records := list.Filter(t.All, func(other *record.Record) bool { return other == r || seen[t.graph.index[other.ID]] })
	return New(t.Name, records, t.Damage)
}

// RecordsOf returns the records since the last close, of one kind and about an item, dropped or not.
func (t *Task) RecordsOf(kind record.Kind, item string) []*record.Record {
	return t.byItem[key{kind, item}]
}

// Undropped returns the records since the last close, of one kind and about an item, less those that
// a drop retired or that a claim with another ID superseded.
func (t *Task) Undropped(kind record.Kind, item string) []*record.Record {
	retiring := t.RecordsOf(record.KindDrop, item)
	if kind == record.KindClaim {
		retiring = slices.Concat(retiring, t.replacing[item])
	}
	return t.graph.unseen(t.RecordsOf(kind, item), retiring)
}

// Latest returns the newest of the undropped records about an item.
func (t *Task) Latest(kind record.Kind, item string) []*record.Record {
	return t.Newest(t.Undropped(kind, item))
}

// Items returns the IDs that have undropped records of a kind, in the order in
// which they first appeared.
func (t *Task) Items(kind record.Kind) []string {
	firsts := map[*record.Record]string{}
	for k, records := range t.byItem {
		if k.kind == kind && len(t.Undropped(kind, k.item)) > 0 {
			firsts[records[0]] = k.item
		}
	}
	order := slices.Collect(maps.Keys(firsts))
	t.graph.sort(order)
	items := make([]string, len(order))
	for i, r := range order {
		items[i] = firsts[r]
	}
	return items
}

// Checkpoint returns the newest checkpoint since the last close, or nil.
func (t *Task) Checkpoint() *record.Record {
	if all := t.RecordsOf(record.KindCheckpoint, ""); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// Dropped reports whether a drop of the item descends from every one of the records.
func (t *Task) Dropped(item string, records []*record.Record) bool {
	drops := t.RecordsOf(record.KindDrop, item)
	return len(drops) > 0 && len(records) > 0 && len(t.graph.unseen(records, drops)) == 0
}

// UndroppedDamage returns the damage that no drop has accepted.
func (t *Task) UndroppedDamage() []record.Damage {
	return list.Filter(t.Damage, func(d record.Damage) bool { return d.Bundle || len(t.RecordsOf(record.KindDrop, string(d.ID))) == 0 })
}

// DamageUnseenBy returns the damage that may hide a result newer than r. Dropping
// a lost record does not change that: only a run that came after it is safe.
func (t *Task) DamageUnseenBy(r *record.Record) []record.Damage {
	return list.Filter(t.Damage, func(d record.Damage) bool { return d.Bundle || !t.DescendsFrom(r, d.ID) })
}
