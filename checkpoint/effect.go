package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/process"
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
	step, err := t.describe(effect)
	if err != nil {
		return Outcome{}, err
	}
	task, unlock, err := t.lockEffect(ctx, effect.Name, step)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	if err := t.available(task, effect.Name, record.KindEffect); err != nil {
		return Outcome{}, err
	}
	if step.Content, err = t.withContent(ctx, nil); err != nil {
		return Outcome{}, err
	}
	if !effect.Again {
		if err := t.repeats(task, step); err != nil {
			return Outcome{}, err
		}
		if err := t.alreadyThere(ctx, task, step, effect.Probe); err != nil {
			return Outcome{}, err
		}
	}
	if task, err = t.record(ctx, task, step, record.Started, nil); err != nil {
		return Outcome{}, err
	}
	status, log, err := t.relay(ctx, effect.Command, step.Dir)
	outcome := record.Unclear
	if _, neverStarted := errors.AsType[*process.StartError](err); neverStarted {
		outcome = record.NotDone
	} else if err == nil && status == 0 {
		outcome = record.Done
	}
	step.Witness, step.Status = record.ByExit, status
	ctx = context.WithoutCancel(ctx)
	t.w.Forget()
	step.Content, _ = t.withContent(ctx, step.Content) // a failed scan fails the record too
	result, recordErr := t.conclude(ctx, task, step, outcome, log)
	return result, errors.Join(err, recordErr)
}

// Inspect runs an effect's probe and records what it says. The Status is the probe's.
func (t *Task) Inspect(ctx context.Context, name string) (Outcome, error) {
	task, last, unlock, err := t.lastStep(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	step := *last.Effect
	key, err := t.w.KeyID()
	switch {
	case err != nil:
		return Outcome{}, err
	case step.Probe == "" || step.ProbeRedacted:
		return Outcome{}, hint.Wrap(fmt.Errorf("effect %s has no probe that can be run", name),
			"look at "+cmp.Or(step.Destination, "its destination")+", then say: claimpin effect "+name+" --outcome done (or not-done)")
	case !judge.OwnProbe(task, &step, key) && !t.options.Trust:
		return Outcome{}, hint.Wrap(fmt.Errorf("effect %s was recorded by another machine, and its probe is `%s`", name, step.Probe), "if you want that run, add --trust")
	}
	status, log, err := t.relay(ctx, process.Shell(step.Probe), step.Dir)
	if err != nil {
		return Outcome{}, err
	}
	outcome, told := map[int]record.EffectOutcome{0: record.Done, 1: record.NotDone}[status]
	if !told && !judge.Unclear(&step) {
		// A probe that cannot tell takes nothing from what is known.
		item, err := t.item(ctx, task, name)
		return Outcome{Item: item, Status: status}, err
	}
	step.Witness, step.Status = record.ByProbe, status
	return t.conclude(context.WithoutCancel(ctx), task, step, cmp.Or(outcome, record.Unclear), log)
}

// Settle records what a person found at an effect's destination.
func (t *Task) Settle(ctx context.Context, name string, done bool) (Outcome, error) {
	task, last, unlock, err := t.lastStep(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	step, outcome := *last.Effect, record.NotDone
	if step.Witness, step.Status = record.ByPerson, 0; done {
		outcome = record.Done
	}
	return t.conclude(ctx, task, step, outcome, nil)
}

// describe returns an effect as it is recorded, without secrets.
func (t *Task) describe(effect Effect) (step record.Effect, err error) {
	if len(effect.Command) == 0 {
		return step, hint.Wrap(errors.New("the effect has no command"), "give it after --")
	}
	if _, err := process.LookPath(effect.Command[0], t.w.Dir); err != nil {
		return step, err
	}
	redactor := redact.New(os.Environ())
	step = record.Effect{Name: effect.Name, Command: redactor.Args(effect.Command), Probe: redactor.Args([]string{effect.Probe})[0]}
	step.ProbeRedacted = step.Probe != effect.Probe
	if step.Destination, err = storable("destination", effect.Destination); err == nil {
		step.Dir, err = t.w.Path(".")
	}
	return step, err
}

// withContent adds the work tree's present root to a list.
func (t *Task) withContent(ctx context.Context, roots []gitstate.Digest) ([]gitstate.Digest, error) {
	j, err := t.w.Judge(ctx)
	if err != nil {
		return roots, err
	}
	content := j.Present.Content(gitstate.Scope{})
	return distinct(append(roots, content.Root)), content.Err
}

// relay runs a command on the caller's streams, and returns its redacted output.
func (t *Task) relay(ctx context.Context, argv []string, dir string) (status int, log []byte, err error) {
	kept, streams := clip.New(), t.options.Streams
	redacted := redact.New(os.Environ()).Writer(kept)
	outcome, err := process.Run(ctx, process.Spec{
		Argv: argv, Dir: filepath.Join(t.w.Tree.Root, filepath.FromSlash(dir)),
		Stdin: streams.Stdin, Stdout: streams.Stdout, Stderr: streams.Stderr, Capture: redacted,
	})
	err = errors.Join(err, redacted.Close())
	return outcome.Status, kept.Bytes(), err
}

func (t *Task) record(ctx context.Context, task *ledger.Task, step record.Effect, outcome record.EffectOutcome, log []byte) (*ledger.Task, error) {
	draft, err := t.w.NewDraft(ctx, task)
	if err != nil {
		return nil, err
	}
	step.Outcome, step.Log, draft.Effect = outcome, "", &step
	if len(log) > 0 {
		step.Log = gitstate.Digest(digest.Hex(log))
		draft.Blobs = map[gitstate.Digest][]byte{step.Log: log}
	}
	return t.w.Append(ctx, task, draft)
}

func (t *Task) conclude(ctx context.Context, task *ledger.Task, step record.Effect, outcome record.EffectOutcome, log []byte) (Outcome, error) {
	task, err := t.record(ctx, task, step, outcome, log)
	if err != nil {
		return Outcome{}, fmt.Errorf("the outcome of effect %s (%s) could not be recorded: %w", step.Name, outcome, err)
	}
	item, err := t.item(ctx, task, step.Name)
	return Outcome{Item: item, Status: step.Status}, err
}
