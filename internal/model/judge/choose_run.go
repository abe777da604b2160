package judge

import (
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

// choose takes the task's newest run that matches the present; else one from
// another task; else the task's newest run, to say what changed. It sets the
// check's Matching and outdated.
func (cj *checkJudge) choose(check *Check) []taskRun {
	find := cj.withinTask
	if cj.Policy.AllRuns {
		find = cj.acrossTasks
	}
	newest := find(check)
	if len(newest) == 0 {
		newest, check.outdated = cj.latestRuns(), true
	}
	return newest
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
	contents := []gitstate.Digest{content}
	// A fresh clone lacks installed dependencies and artifacts, so a run that
	// counts there is filed under other content than the present one.
	if len(cj.scope.Extra) > 0 {
		for _, task := range cj.tasks {
			contents = append(contents, cj.Present.BorrowedContents(task.Name, cj.name)...)
		}
	}
	seen := map[string]bool{}
	for _, task := range cj.tasks {
		seen[task.Name] = true
	}
	var others []*ledger.Task
	for _, content := range list.SortedSet(contents) {
		for _, other := range cj.Present.TasksWithRun(cj.name, content) {
			switch {
			case other.Partial:
				others = append(others, other)
			case !seen[other.Name]:
				seen[other.Name] = true
				others = append(others, other)
			}
		}
	}
	return others
}

func (cj *checkJudge) borrow(check *Check, others []*ledger.Task) []taskRun {
	var newest []taskRun
	for _, other := range others {
		runs := slices.DeleteFunc(slices.Clone(other.RunsToBorrow(cj.name)), func(r *record.Record) bool {
			passedOnOtherCode := len(r.Run.OtherCheckouts) > 0 && !failed(r.Run)
			// Another task's export may hold a copy of a run that this task has retired.
			isOwn := !cj.Policy.AllRuns && cj.tasks[0].Record(r.ID) != nil
			return r.Run.Interrupted || passedOnOtherCode || isOwn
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
