package checkpoint

import (
	"context"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/view/prompt"
)

// Verify judges every live record of the task, saved or not. It runs no check.
// An error means that it could not judge; what it could not find out about one
// item is that item's verdict.
func (t *Task) Verify(ctx context.Context) (*Report, error) {
	_, _, r, err := t.judged(ctx)
	return r, err
}

// VerifyCheckpoint judges, against the present, the records that an earlier
// checkpoint covers. A later failure on the same content still counts. A prefix
// of the checkpoint's ID is enough.
func (t *Task) VerifyCheckpoint(ctx context.Context, id string) (*Report, error) {
	task, err := t.load(ctx)
	if err != nil {
		return nil, err
	}
	var found []*record.Record
	var all []string
	for _, r := range task.All {
		if r.Checkpoint == nil {
			continue
		}
		if all = append(all, r.ID.Short()); id != "" && strings.HasPrefix(string(r.ID), strings.ToLower(id)) {
			found = append(found, r)
		}
	}
	if len(found) != 1 {
		way := "`claimpin save` makes one"
		if len(all) > 0 {
			way = "its newest are " + strings.Join(all[max(0, len(all)-5):], ", ") + "; `claimpin history` lists all"
		}
		return nil, hint.Wrap(fmt.Errorf("%q names %d checkpoints of task %s", id, len(found), task.Name), way)
	}
	j, err := t.w.Judge(ctx)
	if err != nil {
		return nil, err
	}
	j.TaskNow = task
	return t.w.Verify(ctx, j, task.AsOf(found[0]))
}

// ResumeOptions shapes the recovery prompt.
type ResumeOptions struct {
	// Template is a text/template file. If it is empty, the config's is used,
	// else the built-in one.
	Template string
	// MaxBytes bounds the prompt; zero means no bound. Verified items are left
	// out first, and the prompt says how many.
	MaxBytes int
}

// Resume returns the prompt for an agent that takes the task up again, and the
// report that it was made from.
func (t *Task) Resume(ctx context.Context, options ResumeOptions) (string, *Report, error) {
	template, err := prompt.Load(t.w, options.Template)
	if err != nil {
		return "", nil, err
	}
	r, err := t.Verify(ctx)
	if err != nil {
		return "", nil, err
	}
	text, err := template.Render(r, prompt.Notes(ctx, t.w.Tree, r), options.MaxBytes)
	return text, r, err
}
