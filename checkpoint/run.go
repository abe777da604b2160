package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/report"
)

// Outcome is the result of one run.
type Outcome struct {
	// Item judges this run alone.
	Item Item `json:"item"`
	// Status is the command's exit status, or 1 where that is 0 and the run
	// does not verify.
	Status int `json:"status"`
}

// Status returns the first status that is not 0, if there is one.
func Status(outcomes []Outcome) int {
	for _, o := range outcomes {
		if o.Status != 0 {
			return o.Status
		}
	}
	return 0
}

// RunOptions says which checks to run.
type RunOptions struct {
	// Checks are configured checks, or ones that ran in the task before.
	Checks []string
	// Stale runs every check that is not verified, in place of Checks.
	Stale bool
	// Definition defines the one name in Checks anew. It is refused for a
	// configured check.
	Definition *evidence.Definition
	// Timeout overrides the checks' own, unless it is zero.
	Timeout time.Duration
	// Claim, if set, rests on the checks. It is recorded even if they fail.
	Claim *Claim
}

// Ran is the result of Run.
type Ran struct {
	Outcomes []Outcome `json:"outcomes"`
	// Claim is the claim as it stands after the runs.
	Claim *Item `json:"claim,omitempty"`
}

// Run runs checks one after another and records each, whatever its result. It
// stops early only when interrupted. All is checked first, so that a refusal
// stores nothing.
func (t *Task) Run(ctx context.Context, options RunOptions) (ran Ran, err error) {
	task, err := t.load(ctx)
	if err != nil {
		return ran, err
	}
	plans, err := t.plans(ctx, task, options)
	if err != nil {
		return ran, err
	}
	var stated *statement
	if options.Claim != nil {
		claim := *options.Claim
		claim.Checks = slices.Concat(options.Checks, claim.Checks)
		// The requirement is pinned as it read when the command began.
		if stated, err = t.prepare(ctx, task, claim); err != nil {
			return ran, err
		}
	}
	if ran.Outcomes, err = t.execute(ctx, task, plans); err != nil || stated == nil {
		return ran, err
	}
	ctx = context.WithoutCancel(ctx)
	if task, err = t.w.Load(ctx); err != nil {
		return ran, err
	}
	item, err := t.state(ctx, task, stated)
	if err == nil {
		ran.Claim = &item
	}
	return ran, err
}

func (t *Task) execute(ctx context.Context, task *ledger.Task, plans []workspace.Plan) ([]Outcome, error) {
	outcomes := []Outcome{}
	for _, plan := range plans {
		if t.options.Starting != nil {
			t.options.Starting(plan.Name)
		}
		executed, err := t.w.Execute(ctx, task, plan, t.options.Streams)
		if err != nil {
			return outcomes, err
		}
		task, outcomes = executed.Task, append(outcomes, Outcome{Item: executed.Item.Listed(), Status: executed.Status()})
		if executed.Record.Run.Interrupted {
			break
		}
	}
	return outcomes, nil
}

func (t *Task) plans(ctx context.Context, task *ledger.Task, options RunOptions) (plans []workspace.Plan, err error) {
	names := options.Checks
	switch {
	case options.Stale && (len(names) > 0 || options.Definition != nil || options.Claim != nil):
		return nil, hint.Wrap(errors.New("--stale chooses the checks itself"), "give either --stale alone, or names")
	case options.Stale:
		if names, err = t.stale(ctx, task); err != nil {
			return nil, err
		}
	case len(names) == 0 && options.Definition == nil:
		return nil, hint.Wrap(errors.New("no check is named"), "name one, give --stale, or define one: claimpin run unit -- go test ./...")
	case options.Definition != nil && len(names) != 1:
		return nil, hint.Wrap(errors.New("a command needs exactly one name"), "for example: claimpin run unit -- go test ./...")
	case options.Definition != nil:
		plan, err := t.define(task, names[0], *options.Definition)
		plan.Timeout = options.Timeout
		return []workspace.Plan{plan}, err
	}
	for _, name := range distinct(names) {
		plan, err := t.w.Plan(task, name)
		if err != nil {
			return nil, err
		}
		plan.Timeout = cmp.Or(options.Timeout, plan.Timeout)
		plans = append(plans, plan)
	}
	return plans, nil
}

// stale leaves out a check that is cited and defined nowhere, unless there is
// no other: nothing could run it.
func (t *Task) stale(ctx context.Context, task *ledger.Task) ([]string, error) {
	j, r, err := t.judge(ctx, task)
	if err != nil {
		return nil, err
	}
	var defined, undefined []string
	for _, item := range r.Items {
		switch {
		case item.Type != report.TypeCheck || item.Verdict == Verified:
		case j.Check(task, item.ID).Defined == nil:
			undefined = append(undefined, item.ID)
		default:
			defined = append(defined, item.ID)
		}
	}
	if slices.Sort(defined); len(defined) == 0 {
		return undefined, nil
	}
	return defined, nil
}

// define checks a definition, and makes its paths relative to the root.
func (t *Task) define(task *ledger.Task, name string, d evidence.Definition) (workspace.Plan, error) {
	if _, ok := t.w.Config.Checks[name]; ok {
		return workspace.Plan{}, hint.Wrap(fmt.Errorf("check %s is defined in %s, so it cannot be given another command", name, config.FileName),
			"run it as it is with `claimpin run "+name+"`, or choose another name")
	}
	if err := t.available(task, name, record.KindRun); err != nil {
		return workspace.Plan{}, err
	}
	for _, variable := range d.Env {
		if variable == "" || strings.Contains(variable, "=") {
			name, _, _ := strings.Cut(variable, "=")
			return workspace.Plan{}, hint.Wrap(fmt.Errorf("--env %s takes a variable's name, without a value", name), "set the value in the shell, before claimpin")
		}
	}
	var errs [5]error
	d.Dir, errs[0] = t.w.Path(cmp.Or(d.Dir, "."))
	d.Inputs, errs[1] = workspace.Each(d.Inputs, t.w.Glob)
	d.Exclude, errs[2] = workspace.Each(d.Exclude, t.w.Glob)
	d.Artifacts, errs[3] = workspace.Each(d.Artifacts, t.output)
	if d.Report != "" {
		d.Report, errs[4] = t.output(d.Report)
	}
	return workspace.Plan{Name: name, Definition: d}, cmp.Or(errs[:]...)
}

// output refuses the whole tree, which would leave the check without inputs.
func (t *Task) output(typed string) (string, error) {
	pattern, err := t.w.Glob(typed)
	if pattern == "**" {
		err = hint.Wrap(fmt.Errorf("%q is the whole work tree, and cannot be a report or an artifact", typed), "name the file or directory that the command writes")
	}
	return pattern, err
}

// distinct keeps the first of each name.
func distinct[T comparable](list []T) []T {
	var kept []T
	for _, item := range list {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
