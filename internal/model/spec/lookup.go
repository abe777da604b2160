package spec

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
)

// lookUp resolves a fragment as people type or paste it, and returns its
// canonical spelling. An empty fragment names the whole file.
func (d *document) lookUp(fragment string) (*unit, string, error) {
	if strings.TrimSpace(fragment) == "" {
		return d.root, "", nil
	}
	ref := NewRef(d.path, fragment)
	switch {
	case d.malformed: // the part may well be there, so it is not called gone
		return nil, "", hint.Wrap(fmt.Errorf("%s is %s", d.path, d.noParts), "correct it, or pin the whole file")
	case d.format == plainText:
		return nil, "", hint.Wrap(fmt.Errorf("%s %w: %s is %s, so it has no sections", ref, ErrNotFound, d.path, d.noParts), "pin the whole file: "+d.path)
	}
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	fragment = norm.NFC.String(collapse(strings.TrimLeft(fragment, "#")))
	found, isNumber := d.byNumber(strings.ToLower(fragment))
	if !isNumber {
		return d.walkToCanonical(ref, fragment)
	}
	if len(found) != 1 {
		return nil, "", d.noSingleMatch(ref, d.root, found)
	}
	return found[0], d.spellNumber(found[0], fragment), nil
}

// walkToCanonical is walk, but refuses a loose spelling such as "1)" whose
// canonical form is a number that names something else, or nothing.
func (d *document) walkToCanonical(ref Ref, fragment string) (*unit, string, error) {
	walked, spelling, err := d.walk(ref, fragment)
	if err != nil {
		return nil, "", err
	}
	found, isNumber := d.byNumber(strings.ToLower(spelling))
	if isNumber && !slices.Equal(found, []*unit{walked}) {
		return nil, "", d.noSingleMatch(ref, d.root, nil)
	}
	return walked, spelling, nil
}

// walk resolves a fragment step by step, as in "login/notes/2".
func (d *document) walk(ref Ref, fragment string) (*unit, string, error) {
	scope, steps := d.root, []string(nil)
	for typed := range strings.SplitSeq(strings.TrimSuffix(fragment, "/"), "/") {
		found, spelling := d.step(scope, typed)
		if len(found) == 0 {
			// The slash may be a heading's own, as in "Input/Output".
			whole, spelling := d.step(d.root, slug(fragment))
			if len(whole) == 1 && strings.EqualFold(whole[0].opening, fragment) {
				return whole[0], spelling, nil
			}
		}
		if len(found) != 1 {
			return nil, "", d.noSingleMatch(ref, scope, found)
		}
		scope, steps = found[0], append(steps, spelling)
	}
	if scope.entry && d.name(scope) != "" {
		return scope, d.name(scope), nil
	}
	return scope, strings.Join(steps, "/"), nil
}

func (d *document) noSingleMatch(ref Ref, scope *unit, found []*unit) error {
	if len(found) == 0 {
		return hint.Wrap(fmt.Errorf("%s %w", ref, ErrNotFound), d.suggest(scope, ref))
	}
	return hint.Wrap(fmt.Errorf("%s %w", ref, ErrAmbiguous), candidates(d.refs(list.First(found, maxCandidates)), len(found)))
}

// suggest lists what scope does contain.
func (d *document) suggest(scope *unit, ref Ref) string {
	units := list.Filter(within(d.units, scope), func(u *unit) bool {
		return scope != d.root || u.kind == section || u.label.id != "" || u.entry || u.boxNumber != ""
	})
	refs := d.refs(units)
	if len(refs) == 0 {
		return "it has no headings or IDs; pin the whole file: " + d.path
	}
	return candidates(closestFirst(string(ref), refs), len(refs))
}

const maxCandidates = 12

func candidates(names []string, total int) string {
	return "candidates: " + plain.SomeOf(names, maxCandidates, total)
}

// closestFirst sorts names by their likeness to what was typed.
func closestFirst(typed string, names []string) []string {
	const compared = 200 // characters; the cost is their square
	typed = strings.ToLower(shorten(typed, compared))
	distance := make(map[string]int, len(names))
	for _, name := range names {
		if lower := strings.ToLower(shorten(name, compared)); !strings.HasPrefix(lower, typed) {
			distance[name] = levenshtein.ComputeDistance(typed, lower)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return distance[a] - distance[b] })
	return names
}
