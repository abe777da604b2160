// Package checkpoint records what is claimed in a task, with the checks and
// requirements behind it, and later says what still holds.
//
// Open a Task, Run checks and make Claims, and Save a checkpoint. Verify
// compares all that was pinned with the present, and Resume words the result as
// a prompt. Paths given to a method are relative to Options.Dir; paths in a
// Report are relative to the root of the work tree.
package checkpoint

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/state/workspace"
)

// maxText bounds a claim, a todo, a summary and the like, in bytes.
const maxText = 64 << 10

// Options says where and how a Task works. The zero value is the current task
// of the current directory, with commands' output discarded.
type Options struct {
	// Dir is a directory of the work tree.
	Dir string
	// Task names the task. If it is empty, CLAIMPIN_TASK does, else the task
	// bound to the worktree, else the branch.
	Task string
	// Streams are given to the commands that are run.
	Streams evidence.Streams
	// Starting, if set, is told of each check before it runs.
	Starting func(check string)
	// Trust allows commands and probes from records that this machine did not
	// sign. Set it only after a person has seen them.
	Trust bool
	// Rehash reads every file and record, and believes no cache.
	Rehash bool
	// Offline asks no forge, so that remote pins are Unknown.
	Offline bool
	// SkipEnvironment leaves a check's env and tools uncompared, for a caller
	// that lacks the shell in which checks are run. Items warn of it.
	SkipEnvironment bool
	// Agent is recorded as the writer, in place of what the environment shows.
	Agent string
	// Progress is told how many bytes of the work tree have been hashed.
	Progress func(done, total int64)
}

// Task is a named set of records in a work tree. Each method reads the records
// and the tree anew; the config is read once. A Task is not safe for concurrent
// use, but any number of them may work on one store at once.
type Task struct {
	options Options
	w       *workspace.Workspace
}

// Open finds the work tree and reads its config. It writes nothing.
func Open(options Options) (*Task, error) {
	w, err := workspace.Open(workspace.Options{
		Dir: options.Dir, Task: options.Task, Rehash: options.Rehash, Offline: options.Offline, Trust: options.Trust,
		SkipEnvironment: options.SkipEnvironment, Agent: options.Agent, Progress: options.Progress,
	})
	if err != nil {
		return nil, err
	}
	return &Task{options: options, w: w}, nil
}

// Name returns the task's name.
func (t *Task) Name(ctx context.Context) (string, error) {
	choice, err := t.w.Choice(ctx)
	return choice.Name, err
}

// load starts an operation on the records and the tree as they are now.
func (t *Task) load(ctx context.Context) (*ledger.Task, error) {
	t.w.Forget()
	return t.w.Load(ctx)
}

// judged starts an operation that needs the verdicts.
func (t *Task) judged(ctx context.Context) (*ledger.Task, *judge.Judge, *Report, error) {
	task, err := t.load(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	j, r, err := t.judge(ctx, task)
	return task, j, r, err
}

func (t *Task) judge(ctx context.Context, task *ledger.Task) (*judge.Judge, *Report, error) {
	j, err := t.w.Judge(ctx)
	if err != nil {
		return nil, nil, err
	}
	r, err := t.w.Verify(ctx, j, task)
	return j, r, err
}

// storable returns a person's words trimmed and without secrets.
func storable(what, text string) (string, error) {
	if len(text) > maxText {
		return "", hint.Wrap(fmt.Errorf("the %s has %d bytes, and the limit is %d", what, len(text), maxText), "put the details in a file, and name that")
	}
	return redact.New(os.Environ()).String(strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))), nil
}

// sentence is storable for a text that must not be empty.
func sentence(what, text string) (string, error) {
	text, err := storable(what, text)
	if err == nil && text == "" {
		err = hint.Wrap(fmt.Errorf("the %s has no text", what), "say it in one sentence, in quotes")
	}
	return text, err
}
