package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// damage makes an item of each record that cannot be used.
func (j *Judge) damage(task *ledger.Task) []report.Item {
	var items []report.Item
	for _, d := range task.UndroppedDamage() {
		reason := report.Reason{Verdict: d.Verdict, Kind: d.Kind, Subject: d.Path, Detail: d.Detail, Advice: damageAdvice(d), Fix: j.fix("drop", d.ID.Short())}
		if d.Path == "" {
			reason.Subject = d.ID.Short()
		}
		if d.Bundle {
			reason.Fix = j.fix("doctor")
		}
		items = append(items, settled(report.Item{Type: report.TypeRecord, ID: d.ID.Short(), Reasons: []report.Reason{reason}}))
	}
	return items
}

func damageAdvice(d record.Damage) string {
	if d.Bundle {
		return "restore " + d.Path + " from git or its sender, or delete it"
	}
	return "restore it (`claimpin pull`, or a backup), or accept the loss and rerun the checks"
}

// addUnjudged adds what is shown and not judged: guesses, todos, superseded claims,
// and what was given up while it was not verified.
func addUnjudged(r *report.Report, task *ledger.Task) {
	for _, id := range task.Items(record.KindClaim) {
		// Only a guess needs merging here; the claims were merged to be judged.
		if current := task.Latest(record.KindClaim, id); !slices.ContainsFunc(current, func(r *record.Record) bool { return !r.Claim.Guess }) {
			r.Guesses = append(r.Guesses, report.Entry{ID: id, Text: MergeClaim(task, current).Text})
		}
	}
	for _, id := range task.Items(record.KindTodo) {
		r.Todos = append(r.Todos, report.Entry{ID: id, Text: task.Latest(record.KindTodo, id)[0].Todo.Text})
	}
	newest := map[string]*record.Claim{}
	for _, rec := range task.SinceClose {
		if c := rec.Claim; c != nil {
			for _, old := range []*record.Claim{newest[c.ID], newest[c.Supersedes]} {
				if old != nil && c.Confirmed == nil && !sameStatement(old, c) {
					r.Superseded = union(r.Superseded, []report.Entry{{ID: old.ID, Text: old.Text, By: c.ID}})
				}
			}
			newest[c.ID] = c
		}
		if rec.Drop != nil {
			delete(newest, rec.Drop.ID)
		}
	}
	r.Warnings = append(r.Warnings, dropped(slices.Concat(task.Closes, task.SinceClose), false)...)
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
	slices.Sort(all)
	return slices.Compact(all)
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
