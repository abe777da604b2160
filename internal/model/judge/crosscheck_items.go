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

// crosschecks judges the records of a check that count. The result has the
// current ones first, and among them the worst.
func (j *Judge) crosschecks(check string) []Crosscheck {
	var counting []Crosscheck
	for _, task := range j.tasks {
		records := task.Undropped(record.KindCrosscheck, record.CrosscheckPrefix+check)
		if j.Policy.AllRuns {
			records = task.RecordsOf(record.KindCrosscheck, record.CrosscheckPrefix+check)
		}
		fresh := list.Filter(records, func(r *record.Record) bool { return j.Policy.Fresh[r.ID] })
		if len(fresh) > 0 {
			return []Crosscheck{j.crosscheck(fresh[0])}
		}
		for _, r := range j.chooseCrosschecks(task, records) {
			counting = append(counting, j.crosscheck(r))
		}
	}
	slices.SortStableFunc(counting, Crosscheck.compare)
	isCurrent := func(c Crosscheck) bool { return c.Current }
	isStale := func(c Crosscheck) bool { return !c.Current }
	return slices.Concat(list.Filter(counting, isCurrent), list.Filter(counting, isStale))
}

// compare is negative where c is worse than other.
func (c Crosscheck) compare(other Crosscheck) int { return c.Item.Verdict.Compare(other.Item.Verdict) }

// chooseCrosschecks returns the newest of a task's records, and the newest against
// the default base, which one against another base must not hide. As with runs,
// records about the present files come before newer ones about others.
func (j *Judge) chooseCrosschecks(task *ledger.Task, records []*record.Record) []*record.Record {
	records = list.Filter(records, func(r *record.Record) bool {
		return j.Policy.isNew(r) && (!j.Policy.ListedSignersOnly || j.Trust(r) != report.TrustForeign)
	})
	isDefault := func(r *record.Record) bool { return r.Crosscheck.Base.Default }
	matching := list.Filter(records, j.aboutPresent)
	if slices.ContainsFunc(matching, isDefault) {
		records = matching
	}
	return list.Distinct(slices.Concat(task.Newest(records), task.Newest(list.Filter(records, isDefault))))
}

// aboutPresent reports whether a crosscheck has the present definition, settings and files.
func (j *Judge) aboutPresent(r *record.Record) bool {
	c, defined := r.Crosscheck, j.check(r.Crosscheck.Check).Defined
	return defined != nil && c.Definition == defined.Identity.Definition && j.sameSettings(c) &&
		j.sameCrosscheckInputs(c, *defined) && (j.Policy.SameBase == nil || j.Policy.SameBase(c))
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
			items = append(items, slices.MinFunc(shown, Crosscheck.compare).Item)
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
