package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// addUnjudged adds what is shown and not judged: guesses, todos, superseded claims,
// and what was given up while it was not verified.
func addUnjudged(r *report.Report, task *ledger.Task) {
	for _, id := range task.Items(record.KindClaim) {
		current := task.Latest(record.KindClaim, id)
		isJudged := slices.ContainsFunc(current, func(r *record.Record) bool { return !r.Claim.Guess })
		if !isJudged {
			r.Guesses = append(r.Guesses, report.Entry{ID: id, Text: MergeClaim(task, current).Text})
		}
	}
	for _, id := range task.Items(record.KindTodo) {
		r.Todos = append(r.Todos, report.Entry{ID: id, Text: task.Latest(record.KindTodo, id)[0].Todo.Text})
	}
	r.Superseded = superseded(task)
	r.Warnings = append(r.Warnings, dropped(slices.Concat(task.Closes, task.SinceClose), false)...)
}

// superseded lists the claims that a different statement replaced.
func superseded(task *ledger.Task) []report.Entry {
	var entries []report.Entry
	newest := map[string]*record.Claim{}
	for _, r := range task.SinceClose {
		if c := r.Claim; c != nil {
			for _, old := range []*record.Claim{newest[c.ID], newest[c.Supersedes]} {
				if old != nil && c.Confirmed == nil && !sameStatement(old, c) {
					entries = append(entries, report.Entry{ID: old.ID, Text: old.Text, By: c.ID})
				}
			}
			newest[c.ID] = c
		}
		if r.Drop != nil {
			delete(newest, r.Drop.ID)
		}
	}
	return list.Distinct(entries)
}

func sameStatement(a, b *record.Claim) bool {
	return a.ID == b.ID && a.Text == b.Text && a.Guess == b.Guess && slices.Equal(references(a), references(b))
}

func references(c *record.Claim) []string {
	var all []string
	for _, p := range c.Checks {
		all = append(all, "check "+p.Name)
	}
	for _, name := range c.Tests {
		all = append(all, "test "+name)
	}
	for _, p := range c.Requirements {
		all = append(all, "requirement "+string(p.Ref))
	}
	for _, p := range c.Files {
		all = append(all, "file "+p.Path)
	}
	for _, p := range c.Evidence {
		all = append(all, "evidence "+p.Ref)
	}
	return list.SortedSet(all)
}

// dropped warns of what was retired while it did not pass. A reviewer is also
// told of a check that was only stale.
func dropped(records []*record.Record, forReviewer bool) []report.Warning {
	var warnings []report.Warning
	add := func(detail string) {
		warnings = append(warnings, report.Warning{Kind: report.WarnDropped, Detail: detail})
	}
	for _, r := range records {
		if d := r.Drop; d != nil && d.Type != "" && !d.Verdict.Passes() && !d.NoTests && (forReviewer || gaveUp(d)) {
			add(strings.TrimSuffix(fmt.Sprintf("%s %s was dropped while it was %s: %s", d.Type, d.ID, d.Verdict, d.Why), ": "))
		}
		if r.Close != nil && len(r.Close.Unverified) > 0 {
			add("task " + r.Task + " was closed while these were not verified: " + firstFew(r.Close.Unverified))
		}
	}
	return warnings
}

// gaveUp reports whether a drop hid something unproven. Dropping a check that
// was only stale hides nothing.
func gaveUp(d *record.Drop) bool {
	return d.Verdict == report.Failed || d.Type != report.TypeCheck
}

// confirmed lists, for the reviewer, the confirms that accepted a difference.
func confirmed(records []*record.Record) []report.Warning {
	var warnings []report.Warning
	for _, r := range records {
		if c := r.Claim; c != nil && c.Confirmed != nil && len(c.Confirmed.Changes) > 0 {
			detail := "claim " + c.ID + " was confirmed: " + strings.Join(c.Confirmed.Changes, "; ")
			warnings = append(warnings, report.Warning{Kind: report.WarnConfirmed, Detail: detail})
		}
	}
	return warnings
}
