package recorder

import (
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/state/observe"
)

// earlierTests returns what a new run's tests are compared with for the warning
// fewer-tests, and the names of those that ran. That is the task's last run with
// tests or, at first, the run that this work started from. Without the names,
// only counts are compared.
func (r *Recorder) earlierTests(plan Plan, scope gitstate.Scope) (tests *evidence.Tests, names []byte) {
	own := r.Task.Undropped(record.KindRun, plan.Name)
	for _, earlier := range slices.Backward(own) {
		if tests := earlier.Run.Tests; tests != nil {
			names, _ = r.Project.Store.Blob(tests.Seen)
			return tests, names
		}
	}
	// A drop accepts the loss of tests, and a check that passed without any has none.
	dropped := len(r.Task.RecordsOf(record.KindDrop, plan.Name)) > 0
	if dropped || slices.ContainsFunc(own, func(r *record.Record) bool { return judge.Passed(r.Run) }) {
		return nil, nil
	}
	start := r.Present.StartRun(plan.Name, scope, r.start(plan))
	if start == nil {
		return nil, nil
	}
	// What that run's own task had lost before it is not this work's doing.
	tests = new(*start.Run.Tests)
	tests.MostRan = tests.Ran()
	return tests, r.outcomesOf(tests).AppendRan(nil, nil)
}

// outcomesOf returns nil if the list is lost. Unlike Present.TestOutcomes it does
// not hold on to the list, which may be as large as that of the run to come.
func (r *Recorder) outcomesOf(tests *evidence.Tests) *testresult.Outcomes {
	data, _ := r.Project.Store.Blob(tests.Outcomes)
	outcomes, _ := testresult.ParseOutcomes(data)
	return outcomes
}

// start says which runs this work may have started from.
func (r *Recorder) start(plan Plan) observe.Start {
	head, _ := r.Project.Tree.Head() // without a commit, none qualifies
	dirty, _ := r.Present.Dirty()    // without them, fewer runs qualify
	// Outside the config, another task may have used the name for something else.
	_, configured := r.Project.Config.Checks[plan.Name]
	command := plan.Definition.Identity().Command
	return observe.Start{
		Commit: head.Commit, Dirty: dirty, Merged: r.Project.Store.IsExported,
		Accepts: func(run *record.Record) bool { return configured || run.Run.Identity().Command == command },
	}
}
