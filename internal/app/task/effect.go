package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/report"
)

// Effect is an external write that must not be repeated by accident. See checkpoint.Effect.
type Effect struct {
	Name        string
	Command     []string
	Destination string
	Probe       string
	Again       bool
}

// Effect records that a write is about to start, runs it, and records how it ended.
func (t *Task) Effect(ctx context.Context, effect Effect) (report.Outcome, error) {
	step, err := t.describeEffect(effect)
	if err != nil {
		return report.Outcome{}, err
	}
	op, unlock, err := t.beginEffect(ctx, step)
	if err != nil {
		return report.Outcome{}, err
	}
	defer unlock()
	if err := op.checkID(effect.Name, record.KindEffect); err != nil {
		return report.Outcome{}, err
	}
	if err := op.addContent(&step); err != nil {
		return report.Outcome{}, err
	}
	if !effect.Again {
		if err := op.refuseRepeat(step); err != nil {
			return report.Outcome{}, err
		}
		if err := op.refuseIfProbeSaysDone(ctx, step, effect.Probe); err != nil {
			return report.Outcome{}, err
		}
	}
	step.Outcome = record.Started
	if err := op.writeStep(ctx, step, nil); err != nil {
		return report.Outcome{}, err
	}
	status, log, runErr := op.runOnStreams(ctx, effect.Command, step.Dir)
	step.Witness, step.Status, step.Outcome = record.ByExit, status, record.Unclear
	if _, neverStarted := errors.AsType[*process.StartError](runErr); neverStarted {
		step.Outcome = record.NotDone
	} else if runErr == nil && status == 0 {
		step.Outcome = record.Done
	}
	ctx = context.WithoutCancel(ctx)
	op.Present = op.Present.Later(ctx)
	_ = op.addContent(&step) // if the scan failed, finishStep says so
	outcome, err := op.finishStep(ctx, step, log)
	return outcome, errors.Join(runErr, err)
}

// Inspect runs an effect's probe and records what it says. The Status is the probe's.
func (t *Task) Inspect(ctx context.Context, name string) (report.Outcome, error) {
	op, step, unlock, err := t.continueEffect(ctx, name)
	if err != nil {
		return report.Outcome{}, err
	}
	defer unlock()
	key, err := t.Project.KeyID()
	switch {
	case err != nil:
		return report.Outcome{}, err
	case step.Probe == "" || step.ProbeRedacted:
		return report.Outcome{}, fault.New(fault.ErrInvalid, "effect "+name+" has no probe that can be run",
			"look at "+cmp.Or(step.Destination, "its destination")+", then say: claimpin effect "+name+" --outcome done (or not-done)")
	case !judge.OwnProbe(op.Task, &step, key) && !t.options.Trust:
		return report.Outcome{}, fault.New(fault.ErrUntrusted, fmt.Sprintf("effect %s was recorded by another machine, and its probe is `%s`", name, step.Probe),
			"if you want that run, add --trust")
	}
	status, log, err := op.runOnStreams(ctx, process.Shell(step.Probe), step.Dir)
	switch {
	case err != nil:
		return report.Outcome{}, err
	case status == 0:
		step.Outcome = record.Done
	case status == 1:
		step.Outcome = record.NotDone
	case judge.Unclear(&step):
		step.Outcome = record.Unclear
	default:
		// The probe cannot tell, so the outcome that is known stands.
		item, err := op.judgeItem(name)
		return report.Outcome{Item: item, Status: status}, err
	}
	step.Witness, step.Status = record.ByProbe, status
	return op.finishStep(context.WithoutCancel(ctx), step, log)
}

// Settle records what a person found at an effect's destination.
func (t *Task) Settle(ctx context.Context, name string, done bool) (report.Outcome, error) {
	op, step, unlock, err := t.continueEffect(ctx, name)
	if err != nil {
		return report.Outcome{}, err
	}
	defer unlock()
	step.Witness, step.Status, step.Outcome = record.ByPerson, 0, record.NotDone
	if done {
		step.Outcome = record.Done
	}
	return op.finishStep(ctx, step, nil)
}

// describeEffect returns an effect as it is recorded, without secrets.
func (t *Task) describeEffect(effect Effect) (step record.Effect, err error) {
	if len(effect.Command) == 0 {
		return step, fault.New(fault.ErrInvalid, "the effect has no command", "give it after --")
	}
	if _, err := process.LookPath(effect.Command[0], t.Project.Dir); err != nil {
		return step, err
	}
	redactor := redact.New(os.Environ())
	step = record.Effect{Name: effect.Name, Command: redactor.Args(effect.Command), Probe: redactor.Args([]string{effect.Probe})[0]}
	step.ProbeRedacted = step.Probe != effect.Probe
	if step.Destination, err = cleanText("destination", effect.Destination); err != nil {
		return step, err
	}
	step.Dir, err = t.Project.Path(".")
	return step, err
}

// addContent adds the work tree's present root to those on which the step was made.
func (op *operation) addContent(step *record.Effect) error {
	content := op.Present.Content(gitstate.Scope{})
	step.Content = list.Distinct(append(step.Content, content.Root))
	return content.Err
}

// runOnStreams runs a command on the caller's streams, and returns its redacted output.
func (op *operation) runOnStreams(ctx context.Context, argv []string, dir string) (status int, log []byte, err error) {
	kept, streams := clip.New(), op.options.Streams
	redacted := redact.New(os.Environ()).Writer(kept)
	outcome, err := process.Run(ctx, process.Spec{
		Argv: argv, Dir: op.Project.InTree(dir),
		Stdin: streams.Stdin, Stdout: streams.Stdout, Stderr: streams.Stderr, Capture: redacted,
	})
	err = errors.Join(err, redacted.Close())
	return outcome.Status, kept.Bytes(), err
}

func (op *operation) writeStep(ctx context.Context, step record.Effect, log []byte) error {
	draft, err := op.NewDraft()
	if err != nil {
		return err
	}
	step.Log, draft.Effect = "", &step
	if len(log) > 0 {
		step.Log = gitstate.Digest(digest.Hex(log))
		draft.Blobs = map[gitstate.Digest][]byte{step.Log: log}
	}
	return op.Append(ctx, draft)
}

// finishStep writes a step that has its outcome, and judges the effect.
func (op *operation) finishStep(ctx context.Context, step record.Effect, log []byte) (report.Outcome, error) {
	if err := op.writeStep(ctx, step, log); err != nil {
		return report.Outcome{}, fmt.Errorf("the outcome of effect %s (%s) could not be recorded: %w", step.Name, step.Outcome, err)
	}
	item, err := op.judgeItem(step.Name)
	return report.Outcome{Item: item, Status: step.Status}, err
}
