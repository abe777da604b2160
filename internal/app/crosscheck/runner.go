package crosscheck

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/tree/treecopy"
	"github.com/claimpin/claimpin/internal/view/render"
)

// shownLogLines is how much of a failure's output goes to the progress log.
const shownLogLines = 20

// ErrInterrupted means that a signal ended a crosscheck.
var ErrInterrupted = errors.New("it was interrupted")

// runner runs one check, and those that it needs, in a copy of the work tree.
type runner struct {
	rec      *recorder.Recorder
	plan     recorder.Plan
	needs    []recorder.Plan
	settings config.Crosscheck
	scope    gitstate.Scope
	inputs   *gitstate.Manifest
	log      *render.Printer

	// These are set by open.
	copy      *treecopy.Copy
	unignored treecopy.Files
	carried   *gitstate.Manifest // what the setting "copy" names
	layout    layout

	fallbackTimeout time.Duration
	lastLog         []byte
}

// job is a check that is ready to run. A split check's command names its packages.
type job struct {
	recorder.Plan
	split checkrun.Split
}

func newRunner(rec *recorder.Recorder, plan recorder.Plan, log io.Writer) (*runner, error) {
	c := rec.Project.Config
	r := &runner{rec: rec, plan: plan, settings: c.Checks[plan.Name].Crosscheck, scope: judge.CrosscheckScope(c, plan.Definition)}
	r.log = render.New(cmp.Or(log, io.Discard))
	var err error
	if r.needs, err = list.Convert(inputs.Needs(c, plan.Definition), rec.Plan); err != nil {
		return nil, err
	}
	if r.inputs, err = rec.Present.Manifest(r.scope); err != nil {
		return nil, err
	}
	if unreadable := r.inputs.Unreadable(); len(unreadable) > 0 {
		return nil, hint.Wrap(fmt.Errorf("the input %s of %s cannot be read: %w", unreadable[0].Path, plan.Name, unreadable[0].Err), "make it readable, or exclude it")
	}
	return r, nil
}

// open makes a copy that holds nothing but the installed dependencies.
func (r *runner) open(ctx context.Context) error {
	root := r.rec.Project.Tree.Root
	everything, err := r.rec.Present.Manifest(gitstate.Scope{})
	if err != nil {
		return err
	}
	r.unignored = r.filesIn(everything)
	for _, file := range everything.Unreadable() {
		delete(r.unignored, file.Path)
	}
	if r.copy, err = treecopy.New(root); err != nil {
		return err
	}
	r.layout = findLayout(root, r.plan.Definition.Dir, r.unignored)
	if err := r.layout.install(ctx, r.copy); err != nil {
		return err
	}
	wanted := list.Filter(r.settings.Copy, func(pattern string) bool { return !r.copy.Keeps(pattern) })
	r.carried, err = r.rec.Present.Manifest(gitstate.Scope{Exclude: []string{"**"}, Extra: wanted})
	return err
}

func (r *runner) close() error {
	if r.copy == nil {
		return nil
	}
	return r.copy.Close()
}

func (r *runner) filesIn(manifest *gitstate.Manifest) treecopy.Files {
	files := treecopy.Files{}
	for file := range manifest.Files() {
		files[file.Path] = r.rec.Project.Tree.Root
	}
	return files
}

// allFiles returns the work tree's files, with the ignored ones that the check needs.
func (r *runner) allFiles() treecopy.Files {
	files := maps.Clone(r.unignored)
	maps.Copy(files, r.filesIn(r.inputs))
	maps.Copy(files, r.filesIn(r.carried))
	for _, name := range []string{config.FileName, "go.work", "go.work.sum"} {
		files[name] = r.rec.Project.Tree.Root // Hold passes over one that does not exist
	}
	return files
}

// runWithNeeds runs the checks that the check needs, and then the check as given.
func (r *runner) runWithNeeds(ctx context.Context, check job) (cross.Run, error) {
	if failed, err := r.runNeeds(ctx); err != nil || failed.Problem != "" {
		return failed, err
	}
	return r.run(ctx, check)
}

// runNeeds returns a run with a Problem if one of them fails.
func (r *runner) runNeeds(ctx context.Context) (cross.Run, error) {
	for _, need := range r.needs {
		next := job{Plan: need}
		if need.Definition.Split != evidence.NoSplit {
			graph, err := r.partsInCopy(ctx, need.Definition)
			if err != nil {
				return cross.Run{}, err
			}
			next, _ = jobForParts(need, graph, graph.Parts)
		}
		run, err := r.run(ctx, next)
		if err != nil || run.Failure() != "" {
			return cross.Run{Problem: "the check " + need.Name + ", which it needs, fails: " + run.Failure(), Aborted: run.Aborted}, err
		}
	}
	return cross.Run{}, nil
}

// run runs a command in the copy as it is. One that cannot start is a failure like any other.
func (r *runner) run(ctx context.Context, next job) (cross.Run, error) {
	check, timeout := next.Definition, cmp.Or(next.Timeout, r.fallbackTimeout)
	root := r.rec.Project.Tree.Root
	ran, err := checkrun.Run(ctx, checkrun.Spec{
		Command: commandInCopy(check, root, r.copy.Root), Shell: check.Shell, Root: r.copy.Root, Dir: check.Dir, Report: check.Report,
		Env: r.layout.environment(check.Command, root, r.copy), Timeout: timeout, Split: next.split,
	})
	if _, ok := errors.AsType[*process.StartError](err); ok {
		r.lastLog = nil
		problem, _ := hint.Split(err)
		return cross.Run{Problem: strings.ReplaceAll(problem, r.copy.Root+string(filepath.Separator), "")}, nil
	}
	if err != nil {
		return cross.Run{}, err
	}
	if ran.Exit.Interrupted {
		return cross.Run{}, ErrInterrupted
	}
	r.lastLog = ran.Log
	if ran.Exit.Status != 0 {
		// The failures of a run that a sandbox stopped say nothing of the code.
		if refusal := sandbox.FindRefusal(ran.Log, r.copy.Path(check.Dir)); refusal != nil {
			return cross.Run{}, hint.Wrap(errors.New(refusal.String()), refusal.Advice())
		}
	}
	return readRun(ran, timeout), nil
}

// readRun gives a Problem to each run that went wrong in a way that its tests do not show.
func readRun(ran *checkrun.Result, timeout time.Duration) cross.Run {
	run := runOf(ran.Outcomes)
	failures := 0
	if ran.Tests != nil {
		run.Format, run.Empty, failures = ran.Tests.Format, ran.Tests.RanNothing() && !ran.Tests.Fails(), ran.Tests.Failed
	}
	switch {
	case ran.Exit.TimedOut:
		run.Problem, run.Aborted = "it was stopped after "+timeout.String(), true
	case ran.Exit.Signal != "":
		run.Problem, run.Aborted = "it was killed by "+ran.Exit.Signal, true
	case len(ran.Replays) > 0:
		replay := ran.Replays[0]
		run = cross.Run{Problem: fmt.Sprintf("%s replays an earlier result of %s, unless it is given %s", replay.Runner, replay.What, replay.Flag), Aborted: true}
	case run.Failure() != "":
	case failures > 0:
		run.Problem, run.Aborted = "it counts "+plain.Count(failures, "failed test")+", and names none", true
	case ran.Exit.Status != 0:
		run.Problem = fmt.Sprintf("it exits with status %d", ran.Exit.Status)
	}
	return run
}

func runOf(outcomes *testresult.Outcomes) cross.Run {
	run := cross.Run{Tests: make(map[string]testresult.Test, outcomes.Len()), Complete: outcomes.Complete()}
	for test := range outcomes.All() {
		run.Tests[test.Name] = test
	}
	if problems := outcomes.Problems(); len(problems) > 0 {
		run.Problem = problems[0]
	}
	return run
}

// workTreeRun returns the check's run on the present files, or the zero Run.
func (r *runner) workTreeRun() cross.Run {
	j, err := r.rec.Present.Judge()
	if err != nil {
		return cross.Run{}
	}
	matching := j.Check(r.rec.Task, r.plan.Name).Matching
	if len(matching) == 0 || matching[len(matching)-1].Run.Tests == nil {
		return cross.Run{}
	}
	// An export may have left the names out. There is then nothing to compare with.
	blob, _ := r.rec.Project.Store.Blob(matching[len(matching)-1].Run.Tests.Outcomes)
	outcomes, _ := testresult.ParseOutcomes(blob)
	return runOf(outcomes)
}

// showLogIfFailed shows the end of the last command's output, since the copy will be gone.
func (r *runner) showLogIfFailed(run cross.Run) {
	if run.Failure() == "" || len(r.lastLog) == 0 {
		return
	}
	lines := bytes.Split(bytes.TrimSpace(r.lastLog), []byte("\n"))
	for _, line := range lines[max(0, len(lines)-shownLogLines):] {
		r.log.Line("  | ", string(line))
	}
}

// writeAll gives each of the paths below dir the same content.
func writeAll(dir string, paths []string, content string) error {
	for _, path := range paths {
		path = filepath.Join(dir, filepath.FromSlash(path))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			return err
		}
	}
	return nil
}
