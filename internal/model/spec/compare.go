package spec

import (
	"errors"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
)

// Difference is what a change did to the required documents. Every edit of a
// word shows in one of its lists.
type Difference struct {
	// Edits are the requirements that are new or say something else.
	Edits []Edit
	// Removed are those that are no longer required.
	Removed []Removal
	// Outside has the files whose other text differs, or in which a requirement
	// has another place.
	Outside []OutsideEdit
}

// Edit is a requirement before and after a change. Old is zero for a new one.
type Edit struct{ Old, New Requirement }

// Removal is a requirement that is no longer on the checklist.
type Removal struct {
	Requirement
	// Unreadable is set where its file is there and could not be parsed.
	Unreadable error
}

// OutsideEdit is a file's text outside its requirements, before and after a
// change. A line such as "(requirement FR-001)" marks where each one stands.
type OutsideEdit struct{ File, Old, New string }

// Compare returns the difference of two editions of the same REFs. An edit of a
// nested requirement is no edit of the one around it.
func Compare(before, after *Edition) Difference {
	m := matchParts(before, after)
	var d Difference
	for _, p := range after.parts() {
		old := m.oldOf[p]
		switch {
		case m.merged[p]:
		case old == nil:
			d.Edits = append(d.Edits, Edit{New: p.Requirement})
		case m.words[old] != m.words[p]:
			edit := Edit{old.Requirement, p.Requirement}
			edit.New.OnlyParts = false // claims on its parts do not answer what changed
			d.Edits = append(d.Edits, edit)
		}
	}
	for _, old := range before.parts() {
		if m.newOf[old] == nil {
			d.unlisted(old, m, after)
		}
	}
	d.Outside = m.outsideEdits(before, after)
	return d
}

// AlsoIn returns what d has in common with a comparison of the same later
// edition to another earlier one.
func (d Difference) AlsoIn(other Difference) Difference {
	return Difference{
		Edits:   shared(d.Edits, other.Edits, func(e Edit) Ref { return e.New.Ref }),
		Removed: shared(d.Removed, other.Removed, func(r Removal) Ref { return r.Ref }),
		Outside: shared(d.Outside, other.Outside, func(e OutsideEdit) Ref { return Ref(e.File) }),
	}
}

func shared[T any](these, others []T, refOf func(T) Ref) []T {
	inOthers := map[Ref]bool{}
	for _, other := range others {
		inOthers[refOf(other)] = true
	}
	return list.Filter(these, func(this T) bool { return inOthers[refOf(this)] })
}

// unlisted accounts for a requirement that has no counterpart. A section that
// now has subsections in place of its text was edited, not removed.
func (d *Difference) unlisted(old *part, m *matching, after *Edition) {
	now, err := after.reader.Resolve(old.Ref)
	if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrAmbiguous) {
		d.Removed = append(d.Removed, Removal{old.Requirement, err})
		return
	}
	file := after.byPath[old.Ref.Path()]
	holdsParts := err == nil && file != nil && m.byRef[now.Ref] == nil &&
		slices.ContainsFunc(file.parts, func(p *part) bool { return Covers(now, p.Requirement) })
	switch {
	case !holdsParts:
		d.Removed = append(d.Removed, Removal{Requirement: old.Requirement})
	case !strings.HasPrefix(now.Text+"\n", old.Text+"\n"):
		d.Edits = append(d.Edits, Edit{old.Requirement, now})
	}
}

// matching pairs the requirements of two editions.
type matching struct {
	newOf, oldOf map[*part]*part
	// merged holds what OpenSpec's archive step copied into a main spec.
	merged map[*part]bool
	words  map[*part]string // the meaning of each part's own text
	byRef  map[Ref]*part    // of the later edition
}

func matchParts(before, after *Edition) *matching {
	m := &matching{newOf: map[*part]*part{}, oldOf: map[*part]*part{}, merged: map[*part]bool{}, words: map[*part]string{}, byRef: map[Ref]*part{}}
	olds, news := before.parts(), after.parts()
	inEditions := map[Ref]int{}
	for _, p := range slices.Concat(olds, news) {
		m.words[p] = meaning(p.Ref, p.ownText())
		inEditions[p.Ref]++
	}
	for _, p := range news {
		m.byRef[p.Ref] = p
	}
	// ifMoved keeps a text from pairing two REFs that both editions have:
	// equal wording in two places is no move.
	ifMoved := func(p *part, key string) string {
		if inEditions[p.Ref] > 1 {
			return ""
		}
		return key
	}
	inSeries := func(p *part, key string) string {
		if key == "" {
			return ""
		}
		return p.Ref.Series() + "\x00" + key
	}
	// The surest likeness comes first. Each step pairs what the earlier ones left.
	for _, key := range []func(*part) string{
		// The same REF and words.
		func(p *part) string { return string(p.Ref) + "\x00" + m.words[p] },
		// The same words under another number.
		func(p *part) string { return inSeries(p, m.words[p]) },
		// An OpenSpec delta and its copy in the archive, rather than that in the main spec.
		func(p *part) string { return ifMoved(p, mainSpec(p.Ref.Path())+"\x00"+m.words[p]) },
		// The same words anywhere.
		func(p *part) string { return ifMoved(p, m.words[p]) },
		// The same body under another heading or ID: in the same series, then anywhere.
		func(p *part) string { return inSeries(p, withoutName(m.words[p])) },
		func(p *part) string { return ifMoved(p, withoutName(m.words[p])) },
		// The same REF with other words.
		func(p *part) string { return string(p.Ref) },
	} {
		m.pair(olds, news, key)
	}
	m.markMerged(olds, news)
	return m
}

// markMerged finds, in the main specs, the words of the OpenSpec changes that
// were open in the earlier edition and are gone from their place in the later.
func (m *matching) markMerged(olds, news []*part) {
	type wordsIn struct{ file, words string }
	copies := map[wordsIn]bool{}
	for _, old := range olds {
		main := mainSpec(old.Ref.Path())
		if main != "" && !archived(old.Ref.Path()) && m.byRef[old.Ref] == nil {
			copies[wordsIn{main, m.words[old]}] = true
		}
	}
	for _, p := range news {
		m.merged[p] = copies[wordsIn{p.Ref.Path(), m.words[p]}]
	}
}

// pair matches, in order, the unmatched parts that have the same key. An empty
// key matches nothing.
func (m *matching) pair(olds, news []*part, key func(*part) string) {
	waiting := map[string][]*part{}
	for _, old := range olds {
		if m.newOf[old] == nil {
			k := key(old)
			waiting[k] = append(waiting[k], old)
		}
	}
	delete(waiting, "")
	for _, p := range news {
		if m.oldOf[p] != nil {
			continue
		}
		k := key(p)
		if candidates := waiting[k]; len(candidates) > 0 {
			m.oldOf[p], m.newOf[candidates[0]] = candidates[0], p
			waiting[k] = candidates[1:]
		}
	}
}
