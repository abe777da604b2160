package render

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/report"
)

// Group is the items that do not pass for the same causes, and so have one fix.
// The text report, the recovery prompt and the hooks all tell a group once.
type Group struct {
	Causes []report.Reason
	// Members start with the items that have the causes themselves. After them
	// come the claims and requirements that only rest on those.
	Members []Member
	// Fix says what clears the causes. It may be empty.
	Fix string
}

const staleLabel = "stale"

// Member is an item in a group.
type Member struct {
	report.Item
	// Index is the item's place among those that were grouped.
	Index int
	// Label is the verdict, or "stale" for a requirement whose claim only needs a rerun.
	Label string
	// Remark says what else the item waits for. It may be empty.
	Remark string
}

// Groups sorts the items that do not pass under their causes. The groups keep
// the order of the items.
func Groups(items []report.Item) []Group {
	g := newGrouping(items)
	for _, i := range g.notPassing {
		if len(g.ownReasons[i]) > 0 || len(g.restsOn[i]) == 0 {
			g.addWithOwnCauses(i)
		}
	}
	for _, i := range g.notPassing {
		g.place(i)
	}
	slices.SortStableFunc(g.groups, func(a, b *group) int { return slices.Min(a.members) - slices.Min(b.members) })
	finished := make([]Group, len(g.groups))
	for i, found := range g.groups {
		finished[i] = g.finish(found)
	}
	return finished
}

// grouping refers to items by their index.
type grouping struct {
	items      []report.Item
	notPassing []int
	// ownReasons are those that an item does not merely repeat from the items it restsOn.
	ownReasons [][]report.Reason
	restsOn    [][]int
	groupOf    []*group
	groups     []*group
	byCause    map[cause]*group
}

type group struct {
	members []int
	// owners counts the members, at the start, that have causes of their own.
	owners int
}

// cause is a reason together with the kind of fix that it has.
type cause struct{ reason, fix string }

type itemKey struct {
	itemType report.Type
	id       string
}

func newGrouping(items []report.Item) *grouping {
	n := len(items)
	g := &grouping{items: items, ownReasons: make([][]report.Reason, n), restsOn: make([][]int, n), groupOf: make([]*group, n), byCause: map[cause]*group{}}
	index := map[itemKey]int{}
	for i, item := range items {
		if !item.Verdict.Passes() {
			index[itemKey{item.Type, item.ID}] = i
			g.notPassing = append(g.notPassing, i)
		}
	}
	for _, i := range g.notPassing {
		item := items[i]
		for _, reason := range item.Reasons {
			check, listed := index[itemKey{report.TypeCheck, reason.Check}]
			if listed && check != i && slices.ContainsFunc(items[check].Reasons, func(r report.Reason) bool { return sameCause(r, reason) }) {
				g.restsOn[i] = append(g.restsOn[i], check)
			} else {
				g.ownReasons[i] = append(g.ownReasons[i], reason)
			}
		}
		g.restsOn[i] = list.Distinct(g.restsOn[i])
		if claims := indexesOfClaims(item, index); claims != nil {
			g.ownReasons[i], g.restsOn[i] = nil, claims
		}
	}
	return g
}

func sameCause(a, b report.Reason) bool {
	return a.Kind == b.Kind && a.Subject == b.Subject && a.Detail == b.Detail
}

// indexesOfClaims returns nil unless the item is a requirement that waits for
// nothing but its claims, none of which passes.
func indexesOfClaims(item report.Item, index map[itemKey]int) []int {
	if item.Type != report.TypeRequirement || len(item.Reasons) != len(item.Claims) {
		return nil
	}
	var claims []int
	for _, id := range item.Claims {
		at, listed := index[itemKey{report.TypeClaim, id}]
		if !listed {
			return nil
		}
		claims = append(claims, at)
	}
	return claims
}

// addWithOwnCauses puts an item into the first group that shares a cause and a
// fix with it, or else into a new one.
func (g *grouping) addWithOwnCauses(i int) {
	item := g.items[i]
	fix := item.Advice() + "\n" + string(item.Verdict) + "\n" + withoutOwnID(item).String()
	var causes []cause
	for _, reason := range g.ownReasons[i] {
		// A reason without a subject, such as an exit status, is about its own item alone.
		if reason.Subject != "" || reason.Verdict == report.NeverRun {
			causes = append(causes, cause{reason.String(), fix})
		}
	}
	shared := slices.IndexFunc(causes, func(c cause) bool { return g.byCause[c] != nil })
	if shared >= 0 && len(item.Fix) > 0 {
		g.groupOf[i] = g.byCause[causes[shared]]
	} else {
		g.groupOf[i] = &group{}
		g.groups = append(g.groups, g.groupOf[i])
	}
	g.groupOf[i].members = append(g.groupOf[i].members, i)
	g.groupOf[i].owners++
	for _, c := range causes {
		if g.byCause[c] == nil {
			g.byCause[c] = g.groupOf[i]
		}
	}
}

// place puts an item that has no group yet into that of the first item it rests on.
func (g *grouping) place(i int) {
	if g.groupOf[i] != nil {
		return
	}
	first := g.restsOn[i][0]
	g.place(first)
	g.groupOf[i] = g.groupOf[first]
	g.groupOf[i].members = append(g.groupOf[i].members, i)
}

// verbsForManyIDs are the commands that take any number of IDs.
var verbsForManyIDs = []string{"run", "confirm", "drop"}

// withoutOwnID returns an item's fix, less the item's ID if others could stand beside it.
func withoutOwnID(item report.Item) report.Command {
	if len(item.Fix) > 2 && slices.Contains(verbsForManyIDs, item.Fix[1]) && item.Fix[2] == item.ID && !slices.Contains(item.Fix, "--") {
		return slices.Concat(item.Fix[:2], item.Fix[3:])
	}
	return item.Fix
}

func (g *grouping) finish(found *group) Group {
	var finished Group
	var ids []string
	told := map[string]bool{}
	for _, i := range found.members[:found.owners] {
		ids = append(ids, g.items[i].ID)
		for _, reason := range g.ownReasons[i] {
			if text := reason.Check + "\n" + reason.String(); !told[text] {
				told[text] = true
				finished.Causes = append(finished.Causes, reason)
			}
		}
	}
	for _, i := range found.members {
		finished.Members = append(finished.Members, g.member(i))
	}
	first := g.items[found.members[0]]
	fix := first.Fix
	if common := withoutOwnID(first); len(common) < len(fix) {
		fix = slices.Concat(common[:2], ids, common[2:])
	}
	finished.Fix = WayOut(first.Advice(), fix.String())
	return finished
}

func (g *grouping) member(i int) Member {
	item := g.items[i]
	m := Member{Item: item, Index: i, Label: string(item.Verdict)}
	var elsewhere []string
	for _, other := range g.restsOn[i] {
		if g.groupOf[other] != g.groupOf[i] {
			elsewhere = append(elsewhere, string(g.items[other].Type)+" "+g.items[other].ID)
		}
	}
	switch {
	case item.Type == report.TypeRequirement && len(g.restsOn[i]) > 0:
		claim := g.items[g.restsOn[i][0]]
		m.Remark = "its claim " + claim.ID + " is " + string(claim.Verdict)
		if claim.Verdict == report.Changed && !slices.ContainsFunc(claim.Reasons, func(r report.Reason) bool { return r.Check == "" }) {
			m.Label, m.Remark = staleLabel, "its claim "+claim.ID+" only needs a rerun"
		}
	case len(elsewhere) > 0:
		m.Remark = "also waits for " + strings.Join(elsewhere, " and ")
	}
	return m
}
