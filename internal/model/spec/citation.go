package spec

import (
	"slices"
	"strings"
	"unicode"
)

// cites reports whether an item only points to another document by its ID, as
// "ADR-004: why labels are printed at the depot" does.
func (u *unit) cites() bool {
	if u.kind == section || u.entry || u.checkbox || normative(u.opening) {
		return false
	}
	heading := strings.ToLower(strings.TrimLeftFunc(u.parent.opening, func(r rune) bool { return !unicode.IsLetter(r) }))
	switch heading {
	case "references", "reference", "related", "related documents", "related work", "related issues", "related specs",
		"see also", "links", "sources", "prior art":
		return true
	case "background", "context":
		return !u.label.usualFamily()
	}
	return u.label.hasFamily("ADR PR MR GH ISSUE")
}

// mayCite reports an item that could be either a requirement or a citation: the
// only one of an unusual family. It is listed, but does not keep the file from
// going by its headings.
func (u *unit) mayCite() bool {
	return u.kind != section && !u.label.series && !u.label.usualFamily() && !normative(u.opening)
}

// usualFamily reports the prefixes that spec templates give to requirements.
func (l label) usualFamily() bool { return l.hasFamily("FR NFR SC REQ R AC US UC BR SR C T") }

func (l label) hasFamily(families string) bool {
	first, _, _ := strings.Cut(l.family(), "-")
	return slices.Contains(strings.Fields(families), strings.TrimRight(first, "_"))
}

func normative(text string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(word string) bool {
		return word == "must" || word == "shall" || word == "should"
	})
}
