package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// CrosscheckScope returns the files that a crosscheck depends on: the check's
// inputs, less what the checks that it needs build anew in each tree.
func CrosscheckScope(c *config.Config, d evidence.Definition) gitstate.Scope {
	scope, built := inputs.Of(c, d), inputs.Built(c, d)
	scope.Outputs = slices.Concat(scope.Outputs, built)
	for i := range scope.Also {
		scope.Also[i].Outputs = slices.Concat(scope.Also[i].Outputs, built)
	}
	return scope
}

// Crosscheck is a crosscheck's item and the record that it was derived from.
type Crosscheck struct {
	Item   report.Item
	Record *record.Record
	// Current says that the record is about the present files and settings.
	Current bool
	// Fails says that the record, current or not, has a finding that blocks.
	Fails bool
}

// Crosscheck judges one record of a crosscheck, whatever others there are.
func (j *Judge) Crosscheck(task *ledger.Task, r *record.Record) Crosscheck {
	j.begin(task)
	return j.crosscheck(r)
}

func (j *Judge) crosscheck(r *record.Record) Crosscheck {
	c := r.Crosscheck
	item := report.Item{Type: report.TypeCrosscheck, ID: r.Item(), Crosscheck: c.Summary(c.Base.Commit), Reasons: j.crosscheckChanges(r)}
	current, fails := len(item.Reasons) == 0, c.Fails(j.isStrict(c.Check))
	if current {
		c.Explain(&item, cross.Rules{Strict: j.isStrict(c.Check), NeedsReviewer: j.Policy.NeedsReviewer, Again: j.crosscheckFix(c)})
	} else if fails {
		item.Text = "it had failed, on " + c.Findings[0].Test
	}
	return Crosscheck{Item: settled(item), Record: r, Current: current, Fails: fails}
}

func (j *Judge) isStrict(check string) bool {
	return j.Config.Checks[check].Crosscheck.Mode == config.CrosscheckStrict
}

// crosscheckFix returns the command that repeats a crosscheck.
func (j *Judge) crosscheckFix(c *record.Crosscheck) report.Command {
	if c.Base.Default || j.Policy.Rerun != nil {
		return j.newCrosscheckFix(c.Check)
	}
	return j.fix("crosscheck", c.Check, "--base", c.Base.Commit)
}

// crosscheckChanges gives a reason unless all that a crosscheck depended on is as it was.
func (j *Judge) crosscheckChanges(r *record.Record) []report.Reason {
	c := r.Crosscheck
	defined := j.check(c.Check).Defined
	if defined == nil {
		return []report.Reason{{Verdict: report.Missing, Kind: report.KindDefinition, Subject: c.Check, Detail: "is no longer a check", Fix: j.fix("drop", r.Item())}}
	}
	var reasons []report.Reason
	settings := j.Config.Checks[c.Check].Crosscheck
	changed := func(detail string) {
		reasons = append(reasons, report.Reason{Verdict: report.Changed, Kind: report.KindDefinition, Subject: c.Check, Detail: detail})
	}
	switch {
	case c.Definition != defined.Identity.Definition || len(c.Env) != len(list.Distinct(defined.Env)):
		changed("differs from the check that was crosschecked")
	case !sameSet(c.TestFiles, settings.TestFiles) || !sameSet(c.CodeFiles, settings.CodeFiles) || !sameSet(c.Copy, settings.Copy):
		changed("has other test_files, code_files or copy than were crosschecked")
	default:
		reasons = slices.Concat(j.crosscheckInputs(c, defined.Definition), j.crosscheckEnvironment(r, *defined))
	}
	if len(reasons) == 0 && j.Policy.SameBase != nil && !j.Policy.SameBase(c) {
		reasons = []report.Reason{{Verdict: report.Changed, Kind: report.KindEvidence, Detail: "the crosscheck was made against another base"}}
	}
	for i := range reasons {
		if reasons[i].Fix == nil {
			reasons[i].Fix = j.crosscheckFix(c)
		}
	}
	return reasons
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}

// crosscheckInputs names few files, since the check's own item names them all.
func (j *Judge) crosscheckInputs(c *record.Crosscheck, d evidence.Definition) []report.Reason {
	scope := CrosscheckScope(j.Config, d)
	now := j.Present.Content(scope)
	if now.Err != nil || len(now.Unreadable) > 0 {
		return []report.Reason{{Verdict: report.Unknown, Kind: report.KindInput, Detail: "the check's inputs could not all be read"}}
	}
	if now.Root == c.Inputs {
		return nil
	}
	var paths []string
	for _, change := range j.Present.Changes(scope, c.Inputs) {
		if change.Path != "." {
			paths = append(paths, change.Path)
		}
	}
	return []report.Reason{{Verdict: report.Changed, Kind: report.KindInput, Detail: cmp.Or(cross.Some(paths), "the inputs") + " changed since the crosscheck"}}
}

// crosscheckEnvironment compares env and tools by the rules for a run.
func (j *Judge) crosscheckEnvironment(r *record.Record, defined Defined) []report.Reason {
	asRun := *r
	asRun.Run = &evidence.Run{Check: r.Crosscheck.Check, Definition: defined.Definition, Env: r.Crosscheck.Env, Tools: r.Crosscheck.Tools}
	return j.newCheckJudge(r.Crosscheck.Check, defined).environment(&asRun)
}

// crosschecks judges the records of a check that count. In each task those are
// the newest, and the newest against the default base, which one against another
// base must not hide. Current ones come first, and among them the worst.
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
		againstDefault := list.Filter(records, func(r *record.Record) bool { return r.Crosscheck.Base.Default })
		for _, r := range list.Distinct(slices.Concat(task.Newest(records), task.Newest(againstDefault))) {
			counting = append(counting, j.crosscheck(r))
		}
	}
	slices.SortStableFunc(counting, func(a, b Crosscheck) int { return a.Item.Verdict.Compare(b.Item.Verdict) })
	isCurrent := func(c Crosscheck) bool { return c.Current }
	isStale := func(c Crosscheck) bool { return !c.Current }
	return slices.Concat(list.Filter(counting, isCurrent), list.Filter(counting, isStale))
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

// DueCrosschecks returns the checks that need a new crosscheck: those among
// wanted or a --fails-before claim's that have no current one against the default
// base, and those whose last one had failed and is stale.
func (j *Judge) DueCrosschecks(task *ledger.Task, wanted []string) []string {
	j.begin(task)
	due := list.Filter(slices.Concat(wanted, askedBy(j.claims(task))), func(check string) bool {
		return !slices.ContainsFunc(j.crosschecks(check), j.answersAsk)
	})
	for _, id := range task.Items(record.KindCrosscheck) {
		check := strings.TrimPrefix(id, record.CrosscheckPrefix)
		if slices.ContainsFunc(j.crosschecks(check), func(c Crosscheck) bool { return !c.Current && c.Fails }) {
			due = append(due, check)
		}
	}
	// A crosscheck of a check that fails could only say so again.
	return list.Filter(list.Distinct(due), func(check string) bool {
		return j.check(check).Defined != nil && j.check(check).Item.Verdict != report.Failed
	})
}
