package checkpoint

import (
	"context"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/task"
)

// RunOptions says which checks to run.
type RunOptions struct {
	// Checks are configured checks, or ones that ran in the task before.
	Checks []string
	// Stale runs only the checks that are not verified or that the gate will ask
	// for, and the crosschecks that are due. Without Checks it considers all.
	Stale bool
	// Definition defines the one name in Checks anew. It is refused for a
	// configured check.
	Definition *evidence.Definition
	// Timeout overrides the checks' own, unless it is zero.
	Timeout time.Duration
	// Claim, if set, rests on the checks. It is recorded even if they fail.
	Claim *Claim
}

// Run runs checks one after another and records each, whatever its result. It
// stops early only when interrupted. The options are checked first, so that a
// refusal stores nothing.
func (t *Task) Run(ctx context.Context, options RunOptions) (Ran, error) {
	return public(t.task.Run(ctx, task.RunOptions{
		Checks: options.Checks, Stale: options.Stale, Definition: options.Definition, Timeout: options.Timeout, Claim: (*task.Claim)(options.Claim),
	}))
}

// Claim is a sentence with what it rests on.
type Claim struct {
	Text string
	// ID defaults to a slug of Text. A claim that has it already is superseded.
	ID string
	// Checks names the checks that must pass. One need not exist yet.
	Checks []string
	// Requirements are the REFs that the claim answers, such as "SPEC.md#retries".
	Requirements []string
	// Files are pinned by content.
	Files []string
	// Evidence names CI artifacts, such as "github-artifact:OWNER/REPO/ID".
	Evidence []string
	// Guess lists the sentence apart, and never judges it.
	Guess bool
	// Supersedes is the ID of a claim or guess that this one corrects.
	Supersedes string
	// Tests name tests in the runs of Checks, by a full name or its end; "*" is a
	// wildcard. The claim then goes by those tests, and not by whole checks.
	Tests []string
	// FailsBefore also asks for a crosscheck in which one of Tests, or without
	// them any test, failed on the code as it was before the change.
	FailsBefore bool
}

// Claim records a claim and returns it as judged now; a guess has no verdict.
//
// A claim that replaces another inherits its requirements and tests, the pins
// of all that both cite, and every pin that is broken. So stating a claim again clears
// nothing: only Confirm does.
func (t *Task) Claim(ctx context.Context, claim Claim) (Item, error) {
	return public(t.task.Claim(ctx, task.Claim(claim)))
}

// ConfirmOptions says which claims to confirm.
type ConfirmOptions struct {
	// IDs name claims or, where the task has no such ID, notes.
	IDs []string
	// Accepting, if set, is shown each claim's differences before any check runs.
	Accepting func(claim string, differences []Reason)
}

// Confirm accepts the present requirements, commands and files of claims. It
// follows a section that moved, runs each claim's checks, and pins anew only
// if they pass.
func (t *Task) Confirm(ctx context.Context, options ConfirmOptions) (Confirmed, error) {
	return public(t.task.Confirm(ctx, task.ConfirmOptions(options)))
}

// Require asks for a verified claim on every requirement under the REFs, also
// on one that is added later. It returns those that are there now.
func (t *Task) Require(ctx context.Context, refs ...string) ([]Item, error) {
	return public(t.task.Require(ctx, refs...))
}

// Todo records something that remains unresolved. An empty ID stands for a slug
// of the text. A todo is listed and never judged.
func (t *Task) Todo(ctx context.Context, text, id string) (Entry, error) {
	return public(t.task.Todo(ctx, text, id))
}

// Drop retires items, todos, requires or notes; history keeps them. Reports warn of
// one that was not verified. If an ID is unknown, nothing is dropped.
func (t *Task) Drop(ctx context.Context, why string, ids ...string) ([]Dropped, error) {
	return public(t.task.Drop(ctx, why, ids...))
}

// SaveOptions says what a checkpoint tells the next reader. A text that is nil
// is carried forward from the last checkpoint, with its own time and commit.
type SaveOptions struct {
	Summary, Next *string
	// IfChanged saves nothing where no file, commit or record has changed
	// since the last checkpoint.
	IfChanged bool
}

// Save writes a checkpoint, and returns the task's report, whose Checkpoint it
// is. Saving records a state and clears nothing. If the config says
// export = true, Save also exports, and the report has the export's warnings.
func (t *Task) Save(ctx context.Context, options SaveOptions) (*Report, error) {
	saved, err := t.task.Save(ctx, task.SaveOptions(options))
	return public(saved.Report, err)
}
