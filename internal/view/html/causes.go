package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// How many of each show unfolded.
const (
	causesShown  = 5
	reasonsShown = 4
	membersShown = 3
)

// causeList tells each cause once, with its fix and the items that wait for it.
type causeList struct {
	// Anchor is the list's own, and starts that of each cause.
	Anchor, Title string
	Causes        folded[*cause]
	Verdicts      verdicts

	byItem map[itemKey]*cause
}

type itemKey struct {
	itemType report.Type
	id       string
}

type cause struct {
	Number int
	Anchor string
	// Lead is the first item that has the cause.
	Lead report.Item
	// Headline is the first reason, and Reasons are the others.
	Headline reason
	Reasons  folded[reason]
	Members  folded[render.Member]
	// Evidence is that of the members which have any.
	Evidence []evidence
	// Advice is what must be done before Command. Either may be empty.
	Advice, Command string
	Verdicts        verdicts
}

type reason struct {
	Text    string
	Wording *report.Wording
}

// newCauseList takes the table's wordings. It does not repeat them, and tells
// all the table's requirements that have no claim as one cause.
func newCauseList(anchor string, groups []render.Group, inTable map[string]*report.Wording, logs map[string]Log) causeList {
	l := causeList{Anchor: anchor, byItem: map[itemKey]*cause{}}
	groups = joinUnclaimed(groups, inTable)
	blocking := list.Filter(groups, blocks)
	rest := list.Filter(groups, func(g render.Group) bool { return !blocks(g) })
	var causes []*cause
	for i, group := range slices.Concat(blocking, rest) {
		c := newCause(group, inTable, logs)
		c.Number, c.Anchor = i+1, fmt.Sprint(anchor, "-", i+1)
		for _, m := range group.Members {
			l.byItem[itemKey{m.Type, m.ID}] = c
		}
		l.Verdicts.add(c.Verdicts...)
		causes = append(causes, c)
	}
	l.Causes = fold(causes, causesShown)
	return l
}

// of returns the cause that an item waits for, or nil.
func (l causeList) of(item report.Item) *cause { return l.byItem[itemKey{item.Type, item.ID}] }

func blocks(g render.Group) bool {
	return slices.ContainsFunc(g.Members, func(m render.Member) bool { return m.Blocks() })
}

func newCause(g render.Group, inTable map[string]*report.Wording, logs map[string]Log) *cause {
	c := &cause{Lead: g.Members[0].Item, Members: fold(g.Members, membersShown), Advice: g.Fix}
	if before, command, found := strings.Cut(g.Fix, ", then: claimpin "); found {
		c.Advice, c.Command = before, "claimpin "+command
	} else if strings.HasPrefix(g.Fix, "claimpin ") {
		c.Advice, c.Command = "", g.Fix
	}
	var reasons []reason
	for i, text := range g.CauseLines(len(g.Causes)) {
		reasons = append(reasons, newReason(text, g.Causes[i].Wording, inTable))
	}
	if len(reasons) > 0 {
		c.Headline, c.Reasons = reasons[0], fold(reasons[1:], reasonsShown)
	}
	for _, m := range g.Members {
		c.Verdicts.add(m.Verdict)
		if e := evidenceOf(m.Item, logs); e != nil {
			c.Evidence = append(c.Evidence, *e)
		}
	}
	return c
}

// newReason leaves it to a diff, its own or the table's, to say which words changed.
func newReason(text string, wording *report.Wording, inTable map[string]*report.Wording) reason {
	if wording == nil {
		return reason{Text: text}
	}
	change := spec.Change(wording.Old, wording.New)
	if start, found := strings.CutSuffix(text, ": "+change); found {
		text = start + " was edited"
	}
	if shown := inTable[wording.Ref]; shown != nil && *shown == *wording {
		return reason{Text: strings.TrimSuffix(text, "; in this change "+change)}
	}
	return reason{text, wording}
}

// joinUnclaimed replaces the groups of the table's unclaimed requirements by
// one, at the place of the first. Each row has its own command.
func joinUnclaimed(groups []render.Group, inTable map[string]*report.Wording) []render.Group {
	unclaimed := func(g render.Group) bool {
		first := g.Members[0]
		_, listed := inTable[first.ID]
		return listed && len(g.Members) == 1 && first.Type == report.TypeRequirement &&
			len(first.Reasons) == 1 && strings.HasPrefix(first.Reasons[0].Detail, "has no claim")
	}
	all := list.Filter(groups, unclaimed)
	if len(all) < 2 {
		return groups
	}
	joined := render.Group{
		Causes: []report.Reason{{Detail: fmt.Sprint(len(all), " requirements have no claim")}},
		Fix:    "implement, test and claim each; its row in the table has the command",
	}
	for _, g := range all {
		joined.Members = append(joined.Members, g.Members...)
	}
	at := slices.IndexFunc(groups, unclaimed)
	return slices.Insert(slices.DeleteFunc(slices.Clone(groups), unclaimed), at, joined)
}
