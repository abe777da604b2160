package checkpoint

import (
	"context"

	"github.com/claimpin/claimpin/internal/app/task"
)

// Effect is an external write, such as a publish or a deploy, that must not be
// repeated by accident.
type Effect struct {
	Name    string
	Command []string
	// Destination tells a later reader where to look.
	Destination string
	// Probe is a shell command that exits 0 if the write has happened, and 1 if not.
	Probe string
	// Again runs the command although it may have run before.
	Again bool
}

// Effect records that a write is about to start, runs it, and records how it
// ended. Only exit status 0 means done; after anything else, or a crash, the
// outcome is Unknown.
//
// Without Again it is refused while an earlier outcome is unknown, if it was
// done on the same content, or if its probe says done. Of two processes that
// start one effect at once, one is refused.
func (t *Task) Effect(ctx context.Context, effect Effect) (Outcome, error) {
	return public(t.task.Effect(ctx, task.Effect(effect)))
}

// Inspect runs an effect's probe and records what it says. The Status is the probe's.
func (t *Task) Inspect(ctx context.Context, name string) (Outcome, error) {
	return public(t.task.Inspect(ctx, name))
}

// Settle records what a person found at an effect's destination.
func (t *Task) Settle(ctx context.Context, name string, done bool) (Outcome, error) {
	return public(t.task.Settle(ctx, name, done))
}
