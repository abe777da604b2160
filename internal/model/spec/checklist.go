package spec

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
)

// checklist returns the requirements in scope that are not withdrawn, in the
// document's order. They may be nested in each other.
func (d *document) checklist(scope *unit) []*unit {
	units := within(d.units, scope)
	// A unit without a name cannot be claimed, so its text is its parent's.
	marked := list.Filter(units, func(u *unit) bool { return d.alwaysListed(u) && (u == scope || d.name(u) != "") })
	cover := d.coverOf(marked)
	byHeadings := d.format == markdown && !slices.ContainsFunc(units, (*unit).explicit)
	whole := d.countsAsWhole(scope, units)

	found := list.Filter(units, func(u *unit) bool {
		switch {
		case u.withdrawn():
			return false
		case position(marked, u) >= 0, u == scope && whole:
			return true
		case u.kind != section:
			return false
		case byHeadings && !u.hasSubsections:
			return true
		}
		return (byHeadings || u == scope) && d.hasOwnText(u, cover)
	})
	if scope == d.root && whole {
		return append([]*unit{scope}, found...)
	}
	return found
}

// alwaysListed reports a unit that is a requirement wherever it stands.
func (d *document) alwaysListed(u *unit) bool {
	if d.format != markdown {
		return u.entry
	}
	return u.identified() || u.requirementSection() || u.numberedCheckbox() || u.kind == section && storyHeading(u.opening) != ""
}

// explicit reports a requirement that its author clearly marked as one. In a file
// that has any, a plain section is no requirement.
func (u *unit) explicit() bool {
	return u.requirementSection() || u.identified() && !u.mayCite()
}

// countsAsWhole reports whether the scope itself is a requirement: an item always
// is, and a file or section is if it has nothing else to go by.
func (d *document) countsAsWhole(scope *unit, units []*unit) bool {
	if scope != d.root && scope.kind != section {
		return true
	}
	return !slices.ContainsFunc(units, func(u *unit) bool {
		return u.entry || d.format == markdown && (u.identified() || u.kind == section)
	})
}

func (u *unit) identified() bool { return u.label.listed && !u.cites() }

func (u *unit) requirementSection() bool {
	return u.kind == section && requirementHeading(u.opening) != ""
}

func (u *unit) withdrawn() bool { return u.removed || u.struck }

// numberedCheckbox reports "- [ ] 1.2 Send it" and "1. [ ] Send it".
func (u *unit) numberedCheckbox() bool { return u.checkbox && (u.boxNumber != "" || u.number != "") }

// cover says to which requirement each line of a document belongs.
type cover struct {
	from   int     // the first line that it knows
	owners []*unit // the innermost requirement around each line, or nil
	// shared holds the lines that are part of a requirement's pin without lying
	// in it: a table's header, a scenario's background.
	shared map[int]bool
}

// coverOf takes the requirements in the document's order.
func (d *document) coverOf(listed []*unit) cover {
	c := cover{shared: map[int]bool{}}
	if len(listed) > 0 {
		c.from = listed[0].span.From
	}
	for _, u := range listed {
		c.owners = append(c.owners, make([]*unit, max(0, u.span.To-c.from-len(c.owners)))...)
		for i := u.span.From; i < u.span.To; i++ {
			c.owners[i-c.from] = u
		}
		for _, span := range append([]Span{u.header}, u.backgrounds...) {
			for i := span.From; i < span.To; i++ {
				c.shared[i] = true
			}
		}
	}
	return c
}

func (c cover) owner(line int) *unit {
	if line < c.from || line >= c.from+len(c.owners) {
		return nil
	}
	return c.owners[line-c.from]
}

// own reports whether a line of u belongs to no requirement nested in u.
func (c cover) own(u *unit, line int) bool {
	owner := c.owner(line)
	return !c.shared[line] && (owner == nil || owner == u || owner.span != u.span && owner.span.contains(u.span))
}

// hasOwnText reports whether a section has words between its heading and its
// first subsection that belong to no requirement in it.
func (d *document) hasOwnText(u *unit, c cover) bool {
	for i := u.span.From + 1; i < u.span.To && d.lines[i].depth == 0; i++ {
		if c.own(u, i) && !d.lines[i].comment() {
			return true
		}
	}
	return false
}

// onlyParts reports whether u holds other requirements, and beside them
// nothing but headings and comments.
func (d *document) onlyParts(u *unit, c cover) bool {
	parts := false
	for i := u.span.From; i < u.span.To; i++ {
		l := d.lines[i]
		switch {
		case !c.own(u, i):
			parts = true
		case l.depth == 0 && !l.comment():
			return false
		}
	}
	return parts
}

func (l line) comment() bool {
	return strings.HasPrefix(l.text, "<!--") && strings.Index(l.text, "-->") == len(l.text)-len("-->")
}
