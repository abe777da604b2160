package task

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/internal/app/rewording"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
)

// inheritFromEarlierTasks gives a draft the base's words for each requirement
// that an earlier task had claimed and that was since reworded, with no edit to
// what the draft rests on. The claim is then changed until it is confirmed, as it
// would be within one task.
//
// Where the base cannot be read it does nothing: the gate applies the same rule.
func (op *operation) inheritFromEarlierTasks(ctx context.Context, draft *record.Claim) {
	if draft.Guess || len(draft.Requirements) == 0 || op.Project.Tree.GitDir == "" {
		return
	}
	names := op.Project.Store.TaskNames()
	onlyThisTask := len(names) == 0 || len(names) == 1 && names[0] == op.Task.Name
	if onlyThisTask && len(op.Task.Closes) == 0 {
		return
	}
	start, err := baseline.Default(ctx, op.Project.Tree.Root)
	if err != nil {
		return
	}
	base, err := baseline.Open(ctx, op.Project.Tree.Root, start.Commit)
	if err != nil {
		return
	}
	defer base.Close()
	dirty, err := op.Present.Dirty()
	if err != nil {
		return
	}
	for _, found := range rewording.New(base, base.Differences(dirty), nil).Find(op.Present, op.Task, *draft) {
		at := slices.IndexFunc(draft.Requirements, func(p pin.Requirement) bool { return p.Ref == found.Now.Ref })
		if found.EarlierTask != "" && at >= 0 {
			draft.Requirements[at] = pin.Requirement{Ref: found.Now.Ref, Title: found.Old.Title, Text: found.Old.Text}
			op.pinPresentInputs(draft)
		}
	}
}

// pinPresentInputs lets a confirm tell whether anything was edited since the
// claim, also for a check that this task has not run.
func (op *operation) pinPresentInputs(draft *record.Claim) {
	for i, p := range draft.Checks {
		if defined, ok := op.Defined(p.Name); ok {
			draft.Checks[i].Inputs = op.Present.Content(inputs.Of(op.Project.Config, defined.Definition)).Root
		}
	}
}
