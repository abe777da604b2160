// Package checkpoint records what is claimed in a task, with the checks and
// requirements behind it, and later says what still holds.
//
// Open a Task, Run checks and make Claims, and Save a checkpoint. Verify
// compares all that was pinned with the present, and Resume words the result as
// a prompt. Paths given to a method are relative to Options.Dir; paths in a
// Report are relative to the root of the work tree.
//
// Package report documents the results. Errors can be tested with errors.Is
// against ErrNotFound and its like.
package checkpoint

import (
	"context"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/task"
)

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
type Task struct{ task *task.Task }

// Open finds the work tree and reads its config. It writes nothing.
func Open(options Options) (*Task, error) {
	opened, err := public(task.Open(task.Options(options)))
	if err != nil {
		return nil, err
	}
	return &Task{task: opened}, nil
}

// Name returns the task's name.
func (t *Task) Name(ctx context.Context) (string, error) { return public(t.task.Name(ctx)) }

// Tasks lists the current task and all that have records, by name.
func (t *Task) Tasks(ctx context.Context) ([]Summary, error) { return public(t.task.Tasks(ctx)) }

// Use binds a task to this worktree, whatever branch is checked out. The empty
// name goes back to the branch.
func (t *Task) Use(name string) error { return withoutHint(t.task.Use(name)) }

// Close retires all the task's records, so that its name starts afresh, and
// returns the last report on them. What was not verified counts as dropped.
func (t *Task) Close(ctx context.Context) (*Report, error) { return public(t.task.Close(ctx)) }
