package judge

import (
	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/split"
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
	// that were considered, failures too.
	Matching []*record.Record
	// Counting are the newest runs, of which Run is the worst.
	Counting []*record.Record
	// Scope is that of the check's inputs.
	Scope gitstate.Scope
	// Shares is set for a split check, and says which run decided for which parts.
	// Run is then the worst of those, and Counting are copies narrowed to their parts.
	Shares []Share

	// outdated says that none of Counting matches the present.
	outdated bool
	// lacksNames is set once a claim has missed the outcomes of its tests, which
	// a new run would store.
	lacksNames bool
	split      *splitCheck
}

// NeedsRun reports whether running the check could clear an item.
func (c *Check) NeedsRun() bool { return c.Item.Verdict != report.Verified || c.lacksNames }

// Check judges one check of a task.
func (j *Judge) Check(task *ledger.Task, name string) *Check {
	j.begin(task)
	return j.check(name)
}

// CheckAmong judges one check on the records of several tasks, as Change does.
func (j *Judge) CheckAmong(tasks []*ledger.Task, name string) *Check {
	j.begin(tasks...)
	return j.check(name)
}

// JudgedCheck returns what the last Task or Change found for a check, judging it
// now if it was no item.
func (j *Judge) JudgedCheck(name string) *Check { return j.check(name) }

// VerifyingRuns returns every run that verifies a check, if the check is verified.
// There are several where it was run again on the same content, and their
// artifacts may differ.
func (j *Judge) VerifyingRuns(name string) []*record.Record {
	check := j.check(name)
	if check.Item.Verdict != report.Verified {
		return nil
	}
	if check.split != nil {
		return check.Counting
	}
	cj := j.newCheckJudge(name, *check.Defined)
	return list.Filter(check.Matching, func(r *record.Record) bool {
		return r == check.Run || cj.judge(taskRun{ledger.NewPartial(r.Task, []*record.Record{r}), r}).Verdict == report.Verified
	})
}

// Tasks returns the tasks that were judged last, the current one first.
func (j *Judge) Tasks() []*ledger.Task { return j.tasks }

// Run judges one run that was just made, whatever other runs there are.
func (j *Judge) Run(task *ledger.Task, run *record.Record, defined Defined) report.Item {
	j.begin(task)
	cj := j.newCheckJudge(run.Run.Check, defined)
	cj.justRun = true
	if defined.Split != evidence.NoSplit {
		return cj.judgePartsRun(taskRun{task, run})
	}
	return cj.judge(taskRun{task, run})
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
			c := j.newCheckJudge(name, defined).decide()
			if worst == nil || c.Item.Verdict.Compare(worst.Item.Verdict) < 0 {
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
	if j.Policy.ConfiguredChecksOnly && !j.configured(name) {
		distrust(&worst.Item)
	}
	j.checks[name] = worst
	return worst
}

// checkJudge judges the runs of a check against one definition.
type checkJudge struct {
	*Judge
	name    string
	defined Defined
	scope   gitstate.Scope
	justRun bool
	// split and parts are set where only some parts of a split check are judged.
	split *splitCheck
	parts []split.Part
}

// taskRun is a run with the task that orders it.
type taskRun struct {
	task *ledger.Task
	*record.Record
}

func (j *Judge) newCheckJudge(name string, defined Defined) *checkJudge {
	return &checkJudge{Judge: j, name: name, defined: defined, scope: j.Scope(defined.Definition)}
}

// decide judges the check by the runs that count.
func (cj *checkJudge) decide() *Check {
	if cj.defined.Split != evidence.NoSplit {
		return cj.decideParts()
	}
	check := &Check{Defined: &cj.defined, Scope: cj.scope}
	newest := cj.choose(check)
	if len(newest) == 0 {
		check.Item = cj.neverRun()
		return check
	}
	// Of concurrent runs the worse counts.
	for _, c := range newest {
		check.Counting = append(check.Counting, c.Record)
		item := cj.judge(c)
		if check.Run == nil || item.Verdict.Compare(check.Item.Verdict) < 0 {
			check.Item, check.Run = item, c.Record
		}
	}
	check.Item.Warnings = append(check.Item.Warnings, cj.historyWarnings(check)...)
	return check
}

func (cj *checkJudge) neverRun() report.Item {
	detail := "no run exists"
	if cj.Config.Checks[cj.name].Required != config.NotRequired {
		detail = "required check"
	}
	return settled(report.Item{Type: report.TypeCheck, ID: cj.name, Reasons: []report.Reason{
		{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: detail + cj.lastPass(), Fix: cj.runFix(cj.name)},
	}})
}

// rerun returns the command that runs the check again, and what to consider first.
func (cj *checkJudge) rerun() (fix report.Command, advice string) {
	from := cj.defined.From
	switch {
	case from != nil && from.Run.Redacted != nil:
		return append(cj.fix("run", cj.name), "--", "COMMAND"), ""
	case from != nil && OwnRun(cj.tasks[0], cj.name, cj.defined.Identity, cj.Key) == nil:
		return cj.fix("run", cj.name, "--trust"), "make sure that you want to run `" + record.CommandLine(cj.defined.Definition) + "`, which another machine recorded"
	case cj.split != nil && cj.Policy.Rerun == nil:
		return cj.fix("run", cj.name, "--stale"), ""
	default:
		return cj.runFix(cj.name), ""
	}
}
