package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// crosschecks judges the records of a check that count. In each task those are
// the newest, and the newest against the default base, which one against another
// base must not hide. As with runs, records about the present files come before
// newer ones about others. The result has the current first, and among them the worst.
func (j *Judge) crosschecks(check string) []Crosscheck {
	var counting []Crosscheck
	for _, task := range j.tasks {
		records := task.Undropped(record.KindCrosscheck, record.CrosscheckPrefix+check)
		if j.Policy.AllRuns {
			records = task.RecordsOf(record.KindCrosscheck, record.CrosscheckPrefix+check)
		}
		if at := slices.IndexFunc(records, func(r *record.Record) bool { return j.Policy.Fresh[r.ID] }); at >= 0 {
			return []Crosscheck{j.crosscheck(records[at])}
		}
		records = list.Filter(records, func(r *record.Record) bool {
			return j.Policy.isNew(r) && (!j.Policy.ListedSignersOnly || j.Trust(r) != report.TrustForeign)
		})
		isDefault := func(r *record.Record) bool { return r.Crosscheck.Base.Default }
		if matching := list.Filter(records, j.aboutPresent); slices.ContainsFunc(matching, isDefault) {
			records = matching
		}
		againstDefault := list.Filter(records, isDefault)
		for _, r := range list.Distinct(slices.Concat(task.Newest(records), task.Newest(againstDefault))) {
			counting = append(counting, j.crosscheck(r))
		}
	}
	slices.SortStableFunc(counting, func(a, b Crosscheck) int { return a.Item.Verdict.Compare(b.Item.Verdict) })
	isCurrent := func(c Crosscheck) bool { return c.Current }
	isStale := func(c Crosscheck) bool { return !c.Current }
	return slices.Concat(list.Filter(counting, isCurrent), list.Filter(counting, isStale))
}

// aboutPresent reports whether a crosscheck has the present definition, settings and files.
func (j *Judge) aboutPresent(r *record.Record) bool {
	c, defined := r.Crosscheck, j.check(r.Crosscheck.Check).Defined
	return defined != nil && c.Definition == defined.Identity.Definition && j.sameSettings(c) &&
		c.Inputs == j.Present.Content(CrosscheckScope(j.Config, defined.Definition)).Root && (j.Policy.SameBase == nil || j.Policy.SameBase(c))
}

// answersAsk reports whether a crosscheck is one that a setting or a claim can rest on.
func (j *Judge) answersAsk(c Crosscheck) bool {
	return c.Current && (j.Policy.SameBase != nil || c.Record.Crosscheck.Base.Default)
}

// taskCrosschecks returns the items of a task's crosschecks. A stale one is no
// item, unless it had failed or something asks for it.
func (j *Judge) taskCrosschecks(task *ledger.Task, claims []claim) []report.Item {
	var items []report.Item
	for _, id := range task.Items(record.KindCrosscheck) {
		check := strings.TrimPrefix(id, record.CrosscheckPrefix)
		asked := j.Config.Checks[check].Crosscheck.Mode != config.CrosscheckOff || slices.Contains(askedBy(claims), check)
		shown := list.Filter(j.crosschecks(check), func(c Crosscheck) bool {
			return c.Current || c.Fails || asked && c.Record.Crosscheck.Base.Default
		})
		if len(shown) > 0 {
			items = append(items, slices.MinFunc(shown, func(a, b Crosscheck) int { return a.Item.Verdict.Compare(b.Item.Verdict) }).Item)
		}
	}
	return items
}

// changeCrosschecks returns an item for each crosscheck that the policy or a
// claim asks of a change. Any other that is current is only listed.
func (j *Judge) changeCrosschecks(claims []claim) []report.Item {
	asked := slices.Concat(j.Policy.Crosschecks, askedBy(claims))
	var items []report.Item
	for check := range j.Config.Checks {
		found := j.crosschecks(check)
		switch isAsked := slices.Contains(asked, check); {
		case isAsked && len(found) > 0:
			items = append(items, found[0].Item)
		case isAsked:
			reason := report.Reason{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: "no crosscheck that the gate can trust exists", Fix: j.newCrosscheckFix(check)}
			items = append(items, settled(report.Item{Type: report.TypeCrosscheck, ID: record.CrosscheckPrefix + check, Reasons: []report.Reason{reason}}))
		case len(found) > 0 && found[0].Current:
			found[0].Item.Blocking = new(false)
			items = append(items, found[0].Item)
		}
	}
	slices.SortFunc(items, func(a, b report.Item) int { return strings.Compare(a.ID, b.ID) })
	return items
}

func (j *Judge) newCrosscheckFix(checks ...string) report.Command {
	if j.Policy.Rerun != nil {
		return j.Policy.Rerun
	}
	return j.fix(append([]string{"crosscheck"}, checks...)...)
}

// DueCrosscheck is a crosscheck to make.
type DueCrosscheck struct {
	Check string
	// Base is a commit, or empty for the default base.
	Base string
}

// DueCrosschecks returns one against the default base for each check in also, and
// for each that a setting or a claim asks for and that has no current one. It
// then adds those that are worth repeating, each against its own base.
func (j *Judge) DueCrosschecks(task *ledger.Task, also []string) []DueCrosscheck {
	j.begin(task)
	unanswered := list.Filter(slices.Concat(j.Config.Crosschecked(), askedBy(j.claims(task))), func(check string) bool {
		return !slices.ContainsFunc(j.crosschecks(check), j.answersAsk)
	})
	var due []DueCrosscheck
	for _, check := range slices.Concat(unanswered, also) {
		due = append(due, DueCrosscheck{Check: check})
	}
	for _, id := range task.Items(record.KindCrosscheck) {
		check := strings.TrimPrefix(id, record.CrosscheckPrefix)
		for _, c := range list.Filter(j.crosschecks(check), Crosscheck.isWorthRepeating) {
			again := DueCrosscheck{Check: check}
			if base := c.Record.Crosscheck.Base; !base.Default {
				again.Base = base.Commit
			}
			due = append(due, again)
		}
	}
	// The default base comes first, since a later crosscheck against it would hide the others.
	slices.SortStableFunc(due, func(a, b DueCrosscheck) int { return strings.Compare(a.Base, b.Base) })
	// A crosscheck of a check that fails could only say so again.
	return list.Filter(list.Distinct(due), func(d DueCrosscheck) bool {
		check := j.check(d.Check)
		return check.Defined != nil && check.Item.Verdict != report.Failed
	})
}

// isWorthRepeating reports whether a crosscheck failed, or is unknown for a cause
// that the author can remove.
func (c Crosscheck) isWorthRepeating() bool { return c.Fails || c.Current && c.Item.Fix != nil }
