package task

import (
	"context"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Overview judges the requirements under the REFs by the claims of all tasks.
// Without REFs it takes those that the policy or this task requires, and all that
// claims cite.
func (t *Task) Overview(ctx context.Context, typed ...string) (*report.Requirements, error) {
	op, refs, err := t.beginOnRefs(ctx, typed)
	if err != nil {
		return nil, err
	}
	if len(typed) == 0 {
		refs = op.requiredRefs()
		for _, ref := range op.Project.Config.Gate.Require {
			refs = append(refs, spec.Ref(ref))
		}
	}
	others := list.Filter(op.Project.Store.AllTasks(), func(other *ledger.Task) bool { return other.Name != op.Task.Name })
	j, err := op.Present.Judge()
	if err != nil {
		return nil, err
	}
	result := j.Overview(op.Task, others, refs, len(typed) == 0)
	return result, op.Present.ScanErr()
}
