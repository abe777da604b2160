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

// Where units of several ranks have one key, it names those of the first rank.
const (
	byName    = iota // a heading's slug, or an ID that an item or heading defines
	byLayout         // an ID that a paragraph or table row defines
	byMention        // an ID that an item merely opens with
	byAlias          // a shorter way to name a heading
	byStory          // "story-1.2"
)

// numberKey keeps the items of numbered lists apart from headings that are
// numbers.
func numberKey(number string) string { return "/" + number }

// boxKey does the same for checkbox items that carry a number.
func boxKey(number string) string { return "#" + number }

func (d *document) buildIndex() {
	x := index{anywhere: map[string][]*unit{}, children: map[childKey][]*unit{}}
	ranks := map[string]int{}
	add := func(key string, u *unit, rank int) {
		if best, taken := ranks[key]; !taken || rank < best {
			ranks[key], x.anywhere[key] = rank, nil
		}
		if list := x.anywhere[key]; rank == ranks[key] && (len(list) == 0 || list[len(list)-1] != u) {
			x.anywhere[key] = append(list, u)
		}
	}
	for _, u := range d.units {
		if id := strings.ToLower(u.label.id); id != "" {
			switch {
			case u.kind == paragraph, u.kind == tableRow:
				add(id, u, byLayout)
			case u.kind == section, u.label.defines:
				add(id, u, byName)
			default:
				add(id, u, byMention)
			}
		}
		if u.number != "" {
			add(numberKey(u.number), u, byName)
		}
		if u.boxNumber != "" {
			add(boxKey(u.boxNumber), u, byName)
		}
		for _, alias := range u.aliases {
			add(alias, u, byAlias)
		}
		if u.kind == section {
			story := storyHeading(u.opening)
			add(slug(story), u, byStory)
			add(strings.ToLower(strings.ReplaceAll(story, " ", "-")), u, byStory)
			add(u.slug(), u, byName)
			add(strings.Join(strings.FieldsFunc(u.slug(), func(r rune) bool { return r == '-' || r == '\ufe0f' }), "-"), u, byAlias)
			add(slug(requirementHeading(u.opening)), u, byAlias)
		}
	}
	delete(x.anywhere, "")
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

// step resolves one part of a fragment, and returns its canonical spelling. As
// on GitHub, "notes-1" is the second heading "Notes"; "notes-0" is the first.
func (d *document) step(scope *unit, typed string) ([]*unit, string) {
	for _, key := range []string{strings.ToLower(typed), slug(typed)} {
		asTyped := key == strings.ToLower(typed)
		found, suffix := d.matches(scope, key), ""
		if i := strings.LastIndexByte(key, '-'); len(found) == 0 && i > 0 {
			repeats := d.matches(scope, key[:i])
			if n, err := strconv.Atoi(key[i+1:]); err == nil && n < len(repeats) && len(repeats) > 1 {
				found, key, suffix = repeats[n:n+1], key[:i], key[i:]
			}
		}
		if len(found) > 0 && (asTyped || keepsNumbers(typed, found)) {
			if id := found[0].label.id; strings.EqualFold(id, key) {
				key = id
			}
			return found, key + suffix
		}
	}
	return nil, ""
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
	if found, _ := d.byNumber(lower); key == u.boxNumber && slices.Equal(found, []*unit{u}) {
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
