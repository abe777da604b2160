package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Plan is a check that may be executed.
type Plan struct {
	Name       string
	Definition evidence.Definition
	Timeout    time.Duration
}

// Plan returns the way to run a check again by its name. A command from a
// record is taken only if this machine signed it, or with Trust.
func (w *Workspace) Plan(task *ledger.Task, name string) (Plan, error) {
	definitions := judge.Definitions(w.Config, task, name)
	if len(definitions) == 0 {
		return Plan{}, hint.Wrap(fmt.Errorf("there is no check %q in task %s or in %s%s", name, task.Name, config.FileName, w.knownChecks(task)),
			"define it: claimpin run "+name+" -- COMMAND")
	}
	defined := definitions[len(definitions)-1]
	if defined.From == nil {
		return Plan{Name: name, Definition: defined.Definition, Timeout: w.Config.Checks[name].Timeout}, nil
	}
	key, err := w.KeyID()
	if err != nil {
		return Plan{}, err
	}
	from := judge.OwnRun(task, name, defined.Identity, key)
	if from == nil && !w.Trust {
		shown := fmt.Sprintf("`%s`", record.CommandLine(defined.Definition))
		for _, tool := range defined.Tools {
			shown += fmt.Sprintf(" and `%s`", tool)
		}
		return Plan{}, hint.Wrap(fmt.Errorf("check %s was recorded by another machine, and would run %s", name, shown), "if you want that, add --trust")
	}
	if from == nil {
		from = defined.From
	}
	if from.Run.Redacted != nil {
		return Plan{}, hint.Wrap(fmt.Errorf("check %s cannot be run from its record, since a secret was taken out of it: `%s`", name, record.CommandLine(from.Run.Definition)),
			"give the command again after --; better, pass the secret in a variable")
	}
	return Plan{Name: name, Definition: from.Run.Definition, Timeout: from.Run.Timeout}, nil
}

// Checks returns the names of the configured checks and of those run in the task.
func (w *Workspace) Checks(task *ledger.Task) []string {
	names := task.Items(record.KindRun)
	for name := range w.Config.Checks {
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (w *Workspace) knownChecks(task *ledger.Task) string {
	if names := w.Checks(task); len(names) > 0 {
		return " (there are: " + report.Command(names[:min(len(names), 20)]).String() + ")"
	}
	return ""
}

// Executed is a run that has been stored.
type Executed struct {
	// Task includes Record.
	Task   *ledger.Task
	Record *record.Record
	// Item judges this run alone.
	Item report.Item
}

// Status is the exit code for the run: the command's, or 1 where that is zero
// and the run does not verify.
func (e *Executed) Status() int {
	if status := e.Record.Run.ExitStatus; status != 0 || e.Item.Verdict == report.Verified {
		return status
	}
	return 1
}

// Execute runs a check and stores the run, whatever its result. The run names
// the records that were there when it started, so that one which ends meanwhile
// is concurrent, and the worse counts.
func (w *Workspace) Execute(ctx context.Context, task *ledger.Task, plan Plan, streams evidence.Streams) (*Executed, error) {
	key, err := w.Signer()
	if err != nil {
		return nil, err
	}
	draft, err := w.NewDraft(ctx, task)
	if err != nil {
		return nil, err
	}
	_, configured := w.Config.Checks[plan.Name]
	request := evidence.Request{
		Check: plan.Name, Definition: plan.Definition, Timeout: plan.Timeout, Streams: streams,
		Project: judge.ProjectScope(w.Config), Key: key, Published: configured,
	}
	earlier := task.RecordsOf(record.KindRun, plan.Name)
	w.recallTests(&request, task.Undropped(record.KindRun, plan.Name))
	w.Forget()
	result, err := evidence.Capture(ctx, w.Tree, w.snapshot, request)
	if err != nil {
		return nil, fmt.Errorf("check %s: %w", plan.Name, err)
	}
	w.snapshot, w.scanned = result.After, true
	draft.Run, draft.Blobs, draft.Manifest = &result.Run, result.Blobs, result.Inputs
	// Naming its like directly keeps their order where they travel without the task.
	for _, like := range task.Newest(slices.DeleteFunc(slices.Clone(earlier), func(r *record.Record) bool { return r.Run.Inputs.Before != result.Run.Inputs.Before })) {
		if !slices.Contains(draft.Parents, like.ID) {
			draft.Parents = append(draft.Parents, like.ID)
		}
	}
	if task, err = w.Append(ctx, task, draft); err != nil {
		return nil, errors.Join(fmt.Errorf("check %s ran with exit status %d, but that could not be recorded", plan.Name, result.Run.ExitStatus), err)
	}
	for _, tool := range plan.Definition.Tools {
		w.allowProbe(plan.Definition.Dir, tool)
	}
	j, err := w.Judge(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	defined := judge.Defined{Definition: plan.Definition, Identity: result.Run.Identity()}
	if !configured {
		defined.From = &draft.Record
	}
	return &Executed{Task: task, Record: &draft.Record, Item: j.Run(task, &draft.Record, defined)}, nil
}

func (w *Workspace) recallTests(request *evidence.Request, earlier []*record.Record) {
	for _, r := range slices.Backward(earlier) {
		if tests := r.Run.Tests; tests != nil {
			request.Earlier = tests
			request.EarlierSeen, _ = w.Store.Blob(tests.Seen) // without it, only counts are compared
			return
		}
	}
}
