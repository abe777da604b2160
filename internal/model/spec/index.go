package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// index finds units by one step of a fragment. Every list is in the document's
// order.
type index struct {
	anywhere map[string][]*unit
	children map[childKey][]*unit
	numbers  numbering
}

type childKey struct {
	parent *unit
	key    string
}

// rank says how a unit came by a key. A key names the units of its first rank.
type rank int

const (
	byName    rank = iota // a heading's slug, or an ID that an item or heading defines
	byLayout              // an ID that a paragraph or table row defines
	byMention             // an ID that an item merely opens with
	byAlias               // a shorter way to name a heading
	byStory               // "story-1.2"
)

// numberKey keeps the items of numbered lists apart from headings that are
// numbers.
func numberKey(number string) string { return "/" + number }

// boxKey does the same for checkbox items that carry a number.
func boxKey(number string) string { return "#" + number }

func (d *document) buildIndex() {
	x := index{anywhere: map[string][]*unit{}, children: map[childKey][]*unit{}}
	best := map[string]rank{}
	for _, u := range d.units {
		for _, k := range u.keys() {
			top, taken := best[k.key]
			switch {
			case k.key == "":
			case !taken || k.rank < top:
				best[k.key], x.anywhere[k.key] = k.rank, []*unit{u}
			case k.rank == top && position(x.anywhere[k.key], u) < 0:
				x.anywhere[k.key] = append(x.anywhere[k.key], u)
			}
		}
	}
	for key, units := range x.anywhere {
		for _, u := range units {
			x.children[childKey{u.parent, key}] = append(x.children[childKey{u.parent, key}], u)
		}
	}
	for _, u := range d.units {
		u.label.listed = u.label.listed && position(x.anywhere[strings.ToLower(u.label.id)], u) >= 0
	}
	d.index = x
	d.index.numbers = d.numbering()
}

type rankedKey struct {
	key  string
	rank rank
}

// keys returns the steps that may name u. Some may be empty.
func (u *unit) keys() []rankedKey {
	keys := []rankedKey{{strings.ToLower(u.label.id), u.idRank()}}
	if u.number != "" {
		keys = append(keys, rankedKey{numberKey(u.number), byName})
	}
	if u.boxNumber != "" {
		keys = append(keys, rankedKey{boxKey(u.boxNumber), byName})
	}
	for _, alias := range u.aliases {
		keys = append(keys, rankedKey{alias, byAlias})
	}
	if u.kind != section {
		return keys
	}
	story := storyHeading(u.opening)
	words := strings.FieldsFunc(u.slug(), func(r rune) bool { return r == '-' || r == '\ufe0f' }) // as an emoji leaves them
	return append(keys,
		rankedKey{u.slug(), byName},
		rankedKey{strings.Join(words, "-"), byAlias},
		rankedKey{slug(requirementHeading(u.opening)), byAlias},
		rankedKey{slug(story), byStory},
		rankedKey{strings.ToLower(strings.ReplaceAll(story, " ", "-")), byStory},
	)
}

func (u *unit) idRank() rank {
	switch {
	case u.kind == paragraph, u.kind == tableRow:
		return byLayout
	case u.kind == section, u.label.defines:
		return byName
	default:
		return byMention
	}
}

// position returns u's index in units, or -1.
func position(units []*unit, u *unit) int {
	for i := firstFrom(units, u.span.From); i < len(units) && units[i].span.From == u.span.From; i++ {
		if units[i] == u {
			return i
		}
	}
	return -1
}

// slug follows GitHub's rule for a heading's anchor.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ', r == '-':
			return '-'
		case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (u *unit) slug() string { return cmp.Or(slug(u.opening), "untitled") }

// matches returns the units in scope that have the key. A section's own come
// before those of its subsections.
func (d *document) matches(scope *unit, key string) []*unit {
	own := func(key string) []*unit { return d.index.children[childKey{scope, key}] }
	nested := func(key string) []*unit {
		found := within(d.index.anywhere[key], scope)
		if len(found) > 0 && found[0] == scope {
			return found[1:]
		}
		return found
	}
	named := own(key)
	if len(named) == 0 || scope == d.root {
		named = nested(key)
	}
	for _, found := range [][]*unit{named, own(boxKey(key)), own(numberKey(key)), nested(boxKey(key)), nested(numberKey(key))} {
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// step resolves one part of a fragment, and returns its canonical spelling.
func (d *document) step(scope *unit, typed string) ([]*unit, string) {
	found, spelling := d.stepByKey(scope, strings.ToLower(typed))
	if len(found) > 0 {
		return found, spelling
	}
	found, spelling = d.stepByKey(scope, slug(typed))
	if len(found) > 0 && keepsNumbers(typed, found) {
		return found, spelling
	}
	return nil, ""
}

// stepByKey allows for a count after the key. As on GitHub, "notes-1" is the
// second heading "Notes"; "notes-0" is the first.
func (d *document) stepByKey(scope *unit, key string) ([]*unit, string) {
	found, count := d.matches(scope, key), ""
	hyphen := strings.LastIndexByte(key, '-')
	if len(found) == 0 && hyphen > 0 {
		repeats := d.matches(scope, key[:hyphen])
		n, err := strconv.Atoi(key[hyphen+1:])
		if err == nil && n < len(repeats) && len(repeats) > 1 {
			found, key, count = repeats[n:n+1], key[:hyphen], key[hyphen:]
		}
	}
	if len(found) > 0 && strings.EqualFold(found[0].label.id, key) {
		key = found[0].label.id
	}
	return found, key + count
}

// key returns the step that names u, or "" for a bullet that has no ID.
func (d *document) key(u *unit) string {
	other := cmp.Or(u.boxNumber, u.number)
	if u.kind == section {
		other = u.slug()
	}
	id := strings.ToLower(u.label.id)
	if position(d.index.anywhere[id], u) >= 0 && (u.label.listed || other == "" || other == id) {
		return u.label.id
	}
	return other
}

// name returns a fragment that resolves to u alone, or "" if it has none. A
// repeated heading is named by its parent where that is enough, since a count
// shifts whenever another is added above it.
func (d *document) name(u *unit) string {
	key := d.key(u)
	if key == "" {
		return ""
	}
	lower := strings.ToLower(key)
	numbered, _ := d.byNumber(lower)
	if key == u.boxNumber && slices.Equal(numbered, []*unit{u}) {
		return key
	}
	scope, prefix := d.root, ""
	if u.parent != d.root {
		unique := func(scope *unit) bool { return slices.Equal(d.matches(scope, lower), []*unit{u}) }
		if key == u.number || key == u.boxNumber || !unique(d.root) && unique(u.parent) {
			scope, prefix = u.parent, d.name(u.parent)+"/"
		}
	}
	repeats := d.matches(scope, lower)
	n := position(repeats, u)
	switch {
	case n < 0:
		return ""
	case len(repeats) == 1:
		return prefix + key
	}
	count := strconv.Itoa(n)
	for d.taken(scope, lower+"-"+count) {
		count = "0" + count
	}
	return prefix + key + "-" + count
}

// taken reports whether a step already names something, as "ac-1" may name a
// criterion and so cannot be the second heading "AC".
func (d *document) taken(scope *unit, step string) bool {
	_, isNumber := d.byNumber(step)
	return len(d.matches(scope, step)) > 0 || isNumber && scope == d.root
}

func (d *document) refs(units []*unit) []string {
	var refs []string
	for _, u := range units {
		if name := d.name(u); name != "" {
			refs = append(refs, string(NewRef(d.path, name)))
		}
	}
	return refs
}
