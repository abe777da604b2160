package judge

import (
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Check is a check's item and what it was derived from.
type Check struct {
	Item report.Item
	// Defined is nil for a check that does not exist.
	Defined *Defined
	// Run is the record that decided, or nil.
	Run *record.Record
	// Matching are all the runs of the present definition on the present content
	// that were weighed, failures too.
	Matching []*record.Record
}

// Check judges one check of a task.
func (j *Judge) Check(task *ledger.Task, name string) *Check {
	j.begin(task)
	return j.check(name)
}

// Run judges one run that was just made, whatever other runs there are.
func (j *Judge) Run(task *ledger.Task, run *record.Record, defined Defined) report.Item {
	j.begin(task)
	t := j.newTrial(run.Run.Check, defined)
	t.justRun = true
	return t.judge(candidate{task, run})
}

// check gives the worst result among the present definitions.
func (j *Judge) check(name string) *Check {
	if known, ok := j.checks[name]; ok {
		return known
	}
	var worst *Check
	for _, task := range j.tasks {
		for _, defined := range Definitions(j.Config, task, name) {
			if worst != nil && worst.Defined.Identity == defined.Identity {
				continue
			}
			if c := j.newTrial(name, defined).decide(); worst == nil || c.Item.Verdict.Compare(worst.Item.Verdict) < 0 {
				worst = c
			}
		}
	}
	if worst == nil {
		worst = &Check{Item: settled(report.Item{Type: report.TypeCheck, ID: name, Reasons: []report.Reason{{
			Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: "check " + name + " has no run and is not in " + config.FileName,
			Advice: "choose its command", Fix: append(j.fix("run", name), "--", "COMMAND"),
		}}})}
	}
	if _, configured := j.Config.Checks[name]; j.gate != nil && !configured {
		outsidePolicy(&worst.Item)
	}
	j.checks[name] = worst
	return worst
}

// trial is the judging of one definition.
type trial struct {
	*Judge
	name    string
	defined Defined
	scope   gitstate.Scope
	justRun bool
}

// candidate is a run with the task that orders it.
type candidate struct {
	task *ledger.Task
	*record.Record
}

func (j *Judge) newTrial(name string, defined Defined) *trial {
	return &trial{Judge: j, name: name, defined: defined, scope: j.scope(defined.Definition)}
}

// decide takes the task's newest run that matches the present; else one from
// another task; else the task's newest run, to say what changed.
func (t *trial) decide() *Check {
	check := &Check{Defined: &t.defined}
	var newest []candidate
	if t.gate != nil {
		newest = t.acrossTasks(check)
	} else {
		newest = t.withinTask(check)
	}
	if len(newest) == 0 {
		newest = t.outdated()
	}
	if len(newest) == 0 {
		detail := "no run exists"
		if t.Config.Checks[t.name].Required != config.NotRequired {
			detail = "required check"
		}
		check.Item = settled(report.Item{Type: report.TypeCheck, ID: t.name, Reasons: []report.Reason{
			{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: detail, Fix: t.rerun()},
		}})
		return check
	}
	// Of concurrent runs the worse counts.
	for _, c := range newest {
		if item := t.judge(c); check.Run == nil || item.Verdict.Compare(check.Item.Verdict) < 0 {
			check.Item, check.Run = item, c.Record
		}
	}
	check.Item.Warnings = append(check.Item.Warnings, t.history(check)...)
	return check
}

func (t *trial) withinTask(check *Check) []candidate {
	task := t.tasks[0]
	own := task.Undropped(record.KindRun, t.name)
	newest := t.weigh(check, task, own)
	if len(newest) > 0 && t.TaskNow != nil {
		newest = append(newest, t.weigh(check, t.TaskNow, t.TaskNow.RecordsOf(record.KindRun, t.name))...)
	}
	// A check that was dropped here does not come back by way of another task.
	if len(newest) > 0 || len(own) < len(task.RecordsOf(record.KindRun, t.name)) && len(own) == 0 {
		return newest
	}
	lenders := t.lenders()
	if slices.ContainsFunc(lenders, func(l *ledger.Task) bool { return len(l.UndroppedDamage()) > 0 }) || len(task.Damage) > 0 {
		return nil // the damage may hide a failure on this very content
	}
	return t.borrow(check, lenders)
}

// lenders returns the other tasks that may have run the check on this content.
func (t *trial) lenders() []*ledger.Task {
	return slices.DeleteFunc(slices.Clone(t.Present.TasksWithRun(t.name, t.Present.Content(t.scope).Root)), func(l *ledger.Task) bool {
		return !l.Partial && slices.ContainsFunc(t.tasks, func(own *ledger.Task) bool { return own.Name == l.Name })
	})
}

func (t *trial) borrow(check *Check, lenders []*ledger.Task) []candidate {
	var newest []candidate
	for _, lender := range lenders {
		runs := slices.DeleteFunc(slices.Clone(lender.RecordsOf(record.KindRun, t.name)), func(r *record.Record) bool {
			// A travelled copy of the task's own run is one that it has retired.
			return r.Run.Interrupted || t.gate == nil && t.tasks[0].Record(r.ID) != nil
		})
		newest = append(newest, t.weigh(check, lender, runs)...)
	}
	return newest
}

// weigh returns the newest of the runs that match the present, and notes all
// that do in check.Matching.
func (t *trial) weigh(check *Check, task *ledger.Task, runs []*record.Record) []candidate {
	var matching []*record.Record
	for _, r := range runs {
		if t.sameInputs(r.Run) && t.sameDefinition(r.Run) && t.admits(r) && !t.environmentDiffers(r) {
			matching = append(matching, r)
		}
	}
	check.Matching = append(check.Matching, matching...)
	return candidates(task, task.Newest(matching))
}

func candidates(task *ledger.Task, runs []*record.Record) []candidate {
	list := make([]candidate, len(runs))
	for i, r := range runs {
		list[i] = candidate{task, r}
	}
	return list
}

// sameInputs also accepts a run over more files than count now, if none of
// them has changed: adding an exclude then costs no rerun.
func (t *trial) sameInputs(run *evidence.Run) bool {
	if run.Inputs.Before == t.Present.Content(t.scope).Root {
		return true
	}
	recorded := gitstate.Scope{Include: t.scope.Include, Exclude: run.Inputs.Exclude, Outputs: run.Inputs.Outputs}
	return leavesOutNoMore(recorded, t.scope) && !leavesOutNoMore(t.scope, recorded) &&
		t.sameDefinition(run) && run.Inputs.Before == t.Present.Content(recorded).Root
}

// outdated returns the newest runs of the judged tasks. None of them verifies:
// each differs from the present, or was set aside.
func (t *trial) outdated() []candidate {
	var newest []candidate
	for _, task := range t.tasks {
		newest = append(newest, candidates(task, task.Latest(record.KindRun, t.name))...)
	}
	return newest
}

// rerun returns the command that runs the check again.
func (t *trial) rerun() report.Command {
	from := t.defined.From
	switch {
	case from == nil:
		return t.fix("run", t.name)
	case from.Run.Redacted != nil:
		return append(t.fix("run", t.name), "--", "COMMAND")
	case OwnRun(t.tasks[0], t.name, t.defined.Identity, t.Key) == nil:
		return t.fix("run", t.name, "--trust")
	default:
		return t.fix("run", t.name)
	}
}
