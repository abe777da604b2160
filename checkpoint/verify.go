package checkpoint

import (
	"context"
	"time"

	"github.com/claimpin/claimpin/internal/app/task"
)

// Verify judges the task's records, saved or not. It runs no check. An error
// means that it could not judge; what it could not find out about one item is
// that item's verdict.
func (t *Task) Verify(ctx context.Context) (*Report, error) { return public(t.task.Verify(ctx)) }

// VerifyCheckpoint judges, against the present, the records that an earlier
// checkpoint covers. A later failure on the same content still counts. A prefix
// of the checkpoint's ID is enough.
func (t *Task) VerifyCheckpoint(ctx context.Context, id string) (*Report, error) {
	return public(t.task.VerifyCheckpoint(ctx, id))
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
	text, r, err := t.task.Resume(ctx, task.ResumeOptions(options))
	return text, r, withoutHint(err)
}

// Requirements returns what Require would ask for, as judged now, and records
// nothing. Without REFs it lists what the task requires already.
func (t *Task) Requirements(ctx context.Context, refs ...string) ([]Item, error) {
	return public(t.task.Requirements(ctx, refs...))
}

// History returns the task's records that were written at or after since,
// ancestors first. It includes those that were superseded, dropped or closed.
func (t *Task) History(ctx context.Context, since time.Time) ([]Event, error) {
	return public(t.task.History(ctx, since))
}

// Show returns the item with that ID, or the record whose ID starts with it.
func (t *Task) Show(ctx context.Context, id string) (Shown, error) {
	return public(t.task.Show(ctx, id))
}

// Log returns the stored output of a check, a run, an effect, or a claim's checks.
func (t *Task) Log(ctx context.Context, id string) ([]byte, error) {
	return public(t.task.Log(ctx, id))
}
