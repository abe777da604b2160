package judge

import (
	"slices"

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
	// Counting are the newest runs, of which Run is the worst. Outdated says
	// that none of them matches the present.
	Counting []*record.Record
	Outdated bool
	// Scope is that of the check's inputs.
	Scope gitstate.Scope
	// LacksNames is set once a claim has missed the outcomes of its tests, which
	// a new run would store.
	LacksNames bool
	// Shares is set for a split check, and says which run decided for which parts.
	// Run is then the worst of those, and Counting are copies narrowed to their parts.
	Shares []Share

	split *splitCheck
}

// NeedsRun reports whether running the check could clear an item.
func (c *Check) NeedsRun() bool { return c.Item.Verdict != report.Verified || c.LacksNames }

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
			if c := j.newCheckJudge(name, defined).decide(); worst == nil || c.Item.Verdict.Compare(worst.Item.Verdict) < 0 {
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
		if item := cj.judge(c); check.Run == nil || item.Verdict.Compare(check.Item.Verdict) < 0 {
			check.Item, check.Run = item, c.Record
		}
	}
	check.Item.Warnings = append(check.Item.Warnings, cj.historyWarnings(check)...)
	return check
}

// choose takes the task's newest run that matches the present; else one from
// another task; else the task's newest run, to say what changed. It sets the
// check's Matching and Outdated.
func (cj *checkJudge) choose(check *Check) []taskRun {
	find := cj.withinTask
	if cj.Policy.AllRuns {
		find = cj.acrossTasks
	}
	newest := find(check)
	if len(newest) == 0 {
		newest, check.Outdated = cj.latestRuns(), true
	}
	return newest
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

// withinTask returns the task's newest matching runs or, without any, those of
// other tasks.
func (cj *checkJudge) withinTask(check *Check) []taskRun {
	task := cj.tasks[0]
	own := task.Undropped(record.KindRun, cj.name)
	newest := cj.newestMatching(check, task, own)
	if len(newest) > 0 && cj.TaskNow != nil {
		newest = append(newest, cj.newestMatching(check, cj.TaskNow, cj.TaskNow.RecordsOf(record.KindRun, cj.name))...)
	}
	// A check that was dropped here is not borrowed from another task.
	dropped := len(own) == 0 && len(task.RecordsOf(record.KindRun, cj.name)) > 0
	if len(newest) > 0 || dropped {
		return newest
	}
	others := cj.otherTasks()
	if slices.ContainsFunc(others, func(other *ledger.Task) bool { return len(other.UndroppedDamage()) > 0 }) || len(task.Damage) > 0 {
		return nil // the damage may hide a failure on this very content
	}
	return cj.borrow(check, others)
}

// acrossTasks returns each task's newest matching runs, so that the worse
// counts. A drop hides no run, since anyone may write one.
func (cj *checkJudge) acrossTasks(check *Check) []taskRun {
	var newest []taskRun
	for _, task := range cj.tasks {
		runs := task.RecordsOf(record.KindRun, cj.name)
		fresh := list.Filter(runs, func(r *record.Record) bool { return cj.Policy.Fresh[r.ID] && cj.coversParts(r) })
		if len(fresh) > 0 {
			check.Matching = nil
			cj.newestMatching(check, task, runs)
			return taskRuns(task, task.Newest(fresh))
		}
		newest = append(newest, cj.newestMatching(check, task, runs)...)
	}
	return append(newest, cj.borrow(check, cj.otherTasks())...)
}

// otherTasks returns the other tasks that may have run the check on this content.
func (cj *checkJudge) otherTasks() []*ledger.Task {
	if cj.split != nil {
		return cj.split.tasksWithSharedInputs()
	}
	return cj.otherTasksWith(cj.Present.Content(cj.scope).Root)
}

func (cj *checkJudge) otherTasksWith(content gitstate.Digest) []*ledger.Task {
	return slices.DeleteFunc(slices.Clone(cj.Present.TasksWithRun(cj.name, content)), func(other *ledger.Task) bool {
		return !other.Partial && slices.ContainsFunc(cj.tasks, func(own *ledger.Task) bool { return own.Name == other.Name })
	})
}

func (cj *checkJudge) borrow(check *Check, others []*ledger.Task) []taskRun {
	var newest []taskRun
	for _, other := range others {
		runs := slices.DeleteFunc(slices.Clone(other.RunsToBorrow(cj.name)), func(r *record.Record) bool {
			// A pass that may have tested another worktree's code is not borrowed.
			// Another task's export may hold a copy of a run that this task has retired.
			return r.Run.Interrupted || len(r.Run.OtherCheckouts) > 0 && !failed(r.Run) || !cj.Policy.AllRuns && cj.tasks[0].Record(r.ID) != nil
		})
		newest = append(newest, cj.newestMatching(check, other, runs)...)
	}
	return newest
}

// newestMatching returns the newest of the runs that match the present, and notes all
// that do in check.Matching.
func (cj *checkJudge) newestMatching(check *Check, task *ledger.Task, runs []*record.Record) []taskRun {
	matching := list.Filter(runs, func(r *record.Record) bool {
		return cj.sameInputs(r) && cj.sameDefinition(r.Run) && cj.acceptsSigner(r) && !cj.environmentDiffers(r)
	})
	check.Matching = append(check.Matching, matching...)
	return taskRuns(task, task.Newest(matching))
}

func taskRuns(task *ledger.Task, runs []*record.Record) []taskRun {
	all := make([]taskRun, len(runs))
	for i, r := range runs {
		all[i] = taskRun{task, r}
	}
	return all
}

// latestRuns returns the newest runs of the judged tasks. None of them verifies:
// each differs from the present, or was set aside.
func (cj *checkJudge) latestRuns() []taskRun {
	var newest []taskRun
	for _, task := range cj.tasks {
		runs := list.Filter(task.Undropped(record.KindRun, cj.name), cj.coversParts)
		newest = append(newest, taskRuns(task, task.Newest(runs))...)
	}
	return newest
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
