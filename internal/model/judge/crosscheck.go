package judge

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/installed"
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
	changed := func(detail string) {
		reasons = append(reasons, report.Reason{Verdict: report.Changed, Kind: report.KindDefinition, Subject: c.Check, Detail: detail})
	}
	switch {
	case c.Definition != defined.Identity.Definition || len(c.Env) != len(list.Distinct(defined.Env)):
		changed("differs from the check that was crosschecked")
	case !j.sameSettings(c):
		changed("has other test_files, code_files or copy than were crosschecked")
	default:
		reasons = slices.Concat(j.crosscheckInputs(c, *defined), j.crosscheckEnvironment(r, *defined))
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

func (j *Judge) sameSettings(c *record.Crosscheck) bool {
	return j.Config.Checks[c.Check].Crosscheck.SameFiles(config.Crosscheck{TestFiles: c.TestFiles, CodeFiles: c.CodeFiles, Copy: c.Copy})
}

// crosscheckInputs names few files, since the check's own item names them all.
func (j *Judge) crosscheckInputs(c *record.Crosscheck, defined Defined) []report.Reason {
	scope := CrosscheckScope(j.Config, defined.Definition)
	now := j.Present.Content(scope)
	if now.Err != nil || len(now.Unreadable) > 0 {
		return []report.Reason{{Verdict: report.Unknown, Kind: report.KindInput, Detail: "the check's inputs could not all be read"}}
	}
	if j.sameCrosscheckInputs(c, defined) {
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

// sameCrosscheckInputs reports whether a crosscheck had the present files. In a
// checkout without installed dependencies it counts as a run on its files does.
func (j *Judge) sameCrosscheckInputs(c *record.Crosscheck, defined Defined) bool {
	scope := CrosscheckScope(j.Config, defined.Definition)
	if j.Present.Content(scope).Root == c.Inputs {
		return true
	}
	if !slices.ContainsFunc(j.VerifyingRuns(c.Check), func(r *record.Record) bool { return r.Run.Inputs.Before == c.Inputs }) {
		return false
	}
	cj, changes := j.newCheckJudge(c.Check, defined), j.Present.Changes(scope, c.Inputs)
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(change gitstate.Change) bool {
		dir := installed.Dir(change.Path)
		return change.Op != gitstate.Deleted || dir == "" || !cj.lacksInstall(dir, change)
	})
}

// crosscheckEnvironment compares env and tools by the rules for a run.
func (j *Judge) crosscheckEnvironment(r *record.Record, defined Defined) []report.Reason {
	asRun := *r
	asRun.Run = &evidence.Run{Check: r.Crosscheck.Check, Definition: defined.Definition, Env: r.Crosscheck.Env, Tools: r.Crosscheck.Tools}
	return j.newCheckJudge(r.Crosscheck.Check, defined).environment(&asRun)
}
