package html

import (
	"fmt"

	"github.com/claimpin/claimpin/report"
)

// findingsShown is how many of a crosscheck's findings, or of its noticing tests, show unfolded.
const findingsShown = 5

// otherList has the items that are neither claims nor requirements: checks,
// crosschecks, effects, the policy and damaged records.
type otherList struct {
	Items    []other
	Verdicts verdicts

	anchors map[string]string // by the check's ID
}

type other struct {
	Item     report.Item
	Anchor   string
	Verdicts verdicts
	// Evidence is nil where there is none, or where the item's cause shows it.
	Evidence *evidence
}

// evidence is what explains an item beyond its reasons.
type evidence struct {
	ID         string
	Log        *excerpt
	Crosscheck *crosscheck
}

type crosscheck struct {
	Base      string
	Outcome   report.CrosscheckOutcome
	NoticedBy folded[string]
	Findings  folded[report.Finding]
}

func newOtherList(items []report.Item, causes causeList, logs map[string]Log) otherList {
	l := otherList{anchors: map[string]string{}}
	for _, item := range items {
		if item.Type == report.TypeClaim || item.Type == report.TypeRequirement {
			continue
		}
		o := other{Item: item, Anchor: fmt.Sprint("item-", len(l.Items)+1), Verdicts: verdicts{item.Verdict}}
		if causes.of(item) == nil {
			o.Evidence = evidenceOf(item, logs)
		}
		if item.Type == report.TypeCheck {
			l.anchors[item.ID] = o.Anchor
		}
		l.Items = append(l.Items, o)
		l.Verdicts.add(item.Verdict)
	}
	return l
}

// anchorOf returns the anchor of a check, or "" if the page does not list it.
func (l otherList) anchorOf(check string) string { return l.anchors[check] }

// evidenceOf returns nil for an item with neither a failed run nor a crosscheck's result.
func evidenceOf(item report.Item, logs map[string]Log) *evidence {
	if c := item.Crosscheck; c != nil {
		return &evidence{ID: item.ID, Crosscheck: &crosscheck{c.Base, c.Outcome, fold(c.NoticedBy, findingsShown), fold(c.Findings, findingsShown)}}
	}
	if item.Run == nil {
		return nil
	}
	log, found := logs[item.Run.ID]
	if !found {
		return nil
	}
	return &evidence{ID: item.ID, Log: newExcerpt(log)}
}
