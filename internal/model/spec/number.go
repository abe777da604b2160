package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
)

// numbering holds the numbers by which a document's own tool cites its parts:
//
//	Backlog.md, BMAD      "3" and "AC3" are the third acceptance criterion
//	Kiro, OpenSpec tasks  "1.2" is the checkbox item with that number
//	Kiro requirements     "1.2" is the second criterion of Requirement 1
//	BMAD epics, a PRD     "1.2" is the heading "Story 1.2" or "1.2 Login"
type numbering struct {
	units map[string][]*unit
	// exclusive is set where the tool gives plain numbers a meaning. Then "3"
	// never falls back to the third item of some other list.
	exclusive bool
}

var (
	boxNumberPattern     = memo.Regexp(`^\*? ?(?:\\?#([0-9]+)[.:]?|([0-9]+(?:\.[0-9]+)+[a-z]?)[.):]?|([0-9]+)[.)])(?: |$|[^\x00-\x7f])`)
	typedNumberPattern   = memo.Regexp(`^(ac[ -]?#?)?([0-9]+(?:\.[0-9]+)*[a-z]?)\.?$`)
	headingNumberPattern = memo.Regexp(`[0-9]+(?:\.[0-9]+)*`)
	joinedDigitsPattern  = memo.Regexp(`[0-9][^\pL\pN _-][0-9]`)
)

// cutBoxNumber returns the number that the text of a checkbox item opens with,
// and the text without it. Kiro puts a star before an optional task's.
func cutBoxNumber(text string) (number, rest string) {
	match := boxNumberPattern().FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	number = cmp.Or(match[1:]...)
	return number, strings.Replace(text, number, "", 1)
}

func (d *document) numbering() numbering {
	n := numbering{units: map[string][]*unit{}}
	if d.format != markdown {
		return n
	}
	sections := list.Filter(d.units, func(u *unit) bool { return u.kind == section })
	requirements := list.Filter(sections, func(u *unit) bool { return requirementNumber(u) != "" })
	criteria, hasCriteria := d.criteria(sections)
	hasCriteria = hasCriteria && len(requirements) < 2

	// Where two kinds of part have one number, the first kind here has it.
	if hasCriteria {
		n.add(criteria, func(u *unit) string { return cmp.Or(u.boxNumber, u.number) })
		n.add(criteria, func(u *unit) string { return "ac" + cmp.Or(u.boxNumber, u.number) })
	}
	n.add(d.units, func(u *unit) string {
		if hasCriteria {
			return dotted(u.boxNumber) // Backlog.md's Definition of Done counts from 1 too
		}
		return u.boxNumber
	})
	if len(requirements) > 1 {
		n.add(requirements, requirementNumber)
	}
	n.exclusive = hasCriteria || len(n.units) > 0
	n.add(sections, func(u *unit) string { return dotted(headingNumber(u)) })
	n.add(d.units, func(u *unit) string {
		requirement := enclosingRequirement(u)
		if requirement == nil || u.number == "" || position(d.matches(requirement, u.number), u) < 0 {
			return ""
		}
		return requirementNumber(requirement) + "." + u.number
	})
	return n
}

// add gives each unit its number, unless an earlier call has used that.
func (n numbering) add(units []*unit, numberOf func(*unit) string) {
	added := map[string]bool{}
	for _, u := range units {
		number := numberOf(u)
		if number != "" && (added[number] || n.units[number] == nil) {
			added[number], n.units[number] = true, append(n.units[number], u)
		}
	}
}

// criteria returns the numbered items under "Acceptance Criteria". It reports
// false unless the document is one task or story, with one such heading.
func (d *document) criteria(sections []*unit) ([]*unit, bool) {
	headings := list.Filter(sections, func(u *unit) bool { return strings.HasPrefix(u.slug(), "acceptance-criteria") })
	if len(headings) != 1 {
		return nil, false
	}
	items := within(d.units, headings[0])
	numbered := list.Filter(items, func(u *unit) bool {
		number := cmp.Or(u.boxNumber, u.number)
		return number != "" && position(d.matches(headings[0], number), u) >= 0
	})
	// Older Backlog.md tasks and some stories leave their criteria unnumbered.
	task := d.lines[0].text == "---" && slices.ContainsFunc(items, func(u *unit) bool { return u.checkbox })
	return numbered, len(numbered) > 0 || task || storyHeading(sections[0].opening) != ""
}

// requirementNumber returns the "3" of the heading "Requirement 3: Replay", else "".
func requirementNumber(u *unit) string {
	short := requirementHeading(u.opening)
	if u.kind != section || !strings.HasPrefix(u.opening, short) {
		return ""
	}
	return headingNumberPattern().FindString(short)
}

// headingNumber returns the "1.2" of "Requirement 1.2", "Story 1.2" or "1.2 Login".
func headingNumber(u *unit) string {
	first, _, _ := strings.Cut(u.opening, " ")
	if first != "" && (first[0] < '0' || first[0] > '9') {
		first = storyHeading(u.opening)
	}
	if first == "" {
		return requirementNumber(u)
	}
	return headingNumberPattern().FindString(first)
}

func enclosingRequirement(u *unit) *unit {
	if u.number == "" {
		return nil
	}
	for parent := u.parent; parent != nil; parent = parent.parent {
		if requirementNumber(parent) != "" {
			return parent
		}
	}
	return nil
}

func dotted(number string) string {
	if !strings.Contains(number, ".") {
		return ""
	}
	return number
}

// byNumber resolves a lower-case fragment that is one of the document's own
// numbers. It reports false for any other, which is resolved step by step.
func (d *document) byNumber(fragment string) (found []*unit, isNumber bool) {
	numbers := d.index.numbers
	if len(numbers.units) == 0 && !numbers.exclusive {
		return nil, false
	}
	match := typedNumberPattern().FindStringSubmatch(fragment)
	if match == nil {
		return nil, false
	}
	switch {
	case d.namesAtTop(fragment):
		return nil, false
	case match[1] != "":
		found = numbers.units["ac"+match[2]]
		return found, len(found) > 0
	}
	found = numbers.units[match[2]]
	return found, len(found) > 0 || numbers.exclusive
}

// namesAtTop reports a key of a heading, of an ID, or of an item above all
// headings. These have no longer name, so the key stays theirs.
func (d *document) namesAtTop(key string) bool {
	return len(d.index.anywhere[key]) > 0 ||
		len(d.index.children[childKey{d.root, numberKey(key)}]) > 0 ||
		len(d.index.children[childKey{d.root, boxKey(key)}]) > 0
}

// spellNumber returns the canonical fragment of a unit that byNumber found.
func (d *document) spellNumber(u *unit, typed string) string {
	requirement := enclosingRequirement(u)
	if requirement != nil && dotted(typed) != "" && len(d.matches(requirement, u.number)) == 1 {
		return d.name(requirement) + "/" + u.number
	}
	return cmp.Or(d.name(u), typed)
}

// keepsNumbers guards the lookup by slug, which drops the dot of "1.2": that
// must not find item 12, or the heading "Requirement 12".
func keepsNumbers(typed string, found []*unit) bool {
	joined := joinedDigitsPattern().FindString(typed)
	return joined == "" || slices.ContainsFunc(found, func(u *unit) bool { return u.kind == section && strings.Contains(u.opening, joined) })
}
