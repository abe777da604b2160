// Package task has the operations on a task: run, claim, confirm, verify,
// resume, save and the rest. Each is written once, here, and the command line,
// MCP, the hooks and package checkpoint all call it.
//
// Package checkpoint documents the operations and their options.
package task

import (
	"context"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
)

// Options says where and how a Task works. See checkpoint.Options.
type Options struct {
	Dir             string
	Task            string
	Streams         evidence.Streams
	Starting        func(check string)
	Trust           bool
	Rehash          bool
	Offline         bool
	SkipEnvironment bool
	Agent           string
	Progress        func(done, total int64)
}

// Task is a named set of records in a project. Each operation reads the records
// and the work tree anew. A Task is not safe for concurrent use.
type Task struct {
	Project *project.Project

	options Options
	// last is the operation before, whose scan the next one builds on.
	last *operation
}

// Open finds the work tree and reads its config. It writes nothing.
func Open(options Options) (*Task, error) {
	p, err := project.Open(project.Options{Dir: options.Dir, Task: options.Task, Rehash: options.Rehash, Agent: options.Agent})
	if err != nil {
		return nil, err
	}
	return &Task{Project: p, options: options}, nil
}

// Name returns the task's name.
func (t *Task) Name(ctx context.Context) (string, error) {
	choice, err := t.Project.Choice(ctx)
	return choice.Name, err
}

// Now returns the project as it is now.
func (t *Task) Now(ctx context.Context) *observe.Present {
	if t.last != nil {
		return t.last.Present.Later(ctx)
	}
	o := t.options
	return observe.Now(ctx, t.Project, observe.Options{Offline: o.Offline, Trust: o.Trust, SkipEnvironment: o.SkipEnvironment, Progress: o.Progress})
}

// Last returns the task's name and the project as the last operation saw them.
// There must have been one.
func (t *Task) Last() (string, *observe.Present) { return t.last.Task.Name, t.last.Present }

// operation is the records and the work tree as one operation sees them.
type operation struct {
	*recorder.Recorder
	options Options
}

func (t *Task) begin(ctx context.Context) (*operation, error) {
	r, err := recorder.New(ctx, t.Now(ctx))
	if err != nil {
		return nil, err
	}
	t.last = &operation{Recorder: r, options: t.options}
	return t.last, nil
}
