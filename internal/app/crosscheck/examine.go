package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/envpin"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/tree/treecopy"
	"github.com/claimpin/claimpin/internal/view/render"
)

// Without a timeout of the check's own, a mix of old and new files gets this
// long, and slowerFactor times what the new files took. A new test may well hang
// on the old code.
const (
	leastTimeout = 5 * time.Minute
	slowerFactor = 10
)

// unparsable is a syntax error in every language.
const unparsable = ")]}> made unparsable by claimpin crosscheck '\"\n"

// Request says which crosscheck to make.
type Request struct {
	Check string
	Base  Base
	Log   io.Writer
	// Tasks hold the author's reasons for findings, beside the current task.
	Tasks []*ledger.Task
}

// examination is the crosscheck of one check.
type examination struct {
	*runner
	base   *baseline.Base
	change cross.Change
	result *record.Crosscheck
	parts  *partChooser // nil unless the check is split
	// files are the new files, and runs counts the runs of each tree.
	files treecopy.Files
	runs  map[cross.Tree]int
}

// Record makes one crosscheck and appends it to the task. After an error,
// such as an interrupt, nothing is recorded.
func Record(ctx context.Context, rec *recorder.Recorder, request Request) (*record.Record, error) {
	plan, err := rec.Plan(request.Check)
	if err != nil {
		return nil, err
	}
	draft, err := rec.NewDraft()
	if err != nil {
		return nil, err
	}
	e := &examination{runs: map[cross.Tree]int{}}
	if e.runner, err = newRunner(rec, plan, request.Log); err != nil {
		return nil, err
	}
	if e.base, err = baseline.Open(ctx, rec.Project.Tree.Root, request.Base.Commit); err != nil {
		return nil, err
	}
	defer e.base.Close()
	if err := errors.Join(e.examine(ctx, request.Base), e.close()); err != nil {
		return nil, fmt.Errorf("crosscheck %s: %w", plan.Name, err)
	}
	rec.Present = rec.Present.Later(ctx)
	if rec.Present.Content(e.scope).Root != e.inputs.Root() {
		return nil, hint.Wrap(fmt.Errorf("the inputs of %s changed during its crosscheck, so nothing was recorded", plan.Name), "run it again, and edit nothing meanwhile")
	}
	for _, task := range append(slices.Clone(request.Tasks), rec.Task) {
		for _, earlier := range task.RecordsOf(record.KindCrosscheck, record.CrosscheckPrefix+plan.Name) {
			if earlier.Crosscheck.Base.Tests == e.result.Base.Tests {
				e.result.KeepAccepted(earlier.Crosscheck.Result)
			}
		}
	}
	draft.Crosscheck, draft.Manifest = e.result, e.inputs
	return &draft.Record, rec.Append(ctx, draft)
}

func (e *examination) examine(ctx context.Context, base Base) error {
	if err := e.pin(ctx, base); err != nil {
		return err
	}
	dirty, err := e.rec.Present.Dirty()
	if err != nil {
		return err
	}
	e.change = e.result.Split(changedFiles(e.base, dirty, e.inputs))
	if err := e.base.Tip.Err(); err != nil {
		return err
	}
	subject := cross.Subject{Change: e.change, Patterns: e.result.Patterns, Run: func(tree cross.Tree) (cross.Run, error) { return e.runTree(ctx, tree) }}
	if len(e.change.Files()) > 0 {
		e.log.Line("claimpin: crosscheck ", e.plan.Name, " against ", render.ShortCommit(base.Commit))
		e.log.Line("  changed tests: ", describe(e.change.Tests))
		e.log.Line("  changed code:  ", describe(e.change.Code))
		if err := e.prepare(ctx); err != nil {
			return err
		}
		subject.InWorkTree, subject.SomeParts = e.workTreeRun(), e.parts != nil
	}
	e.result.Result, err = cross.Examine(subject)
	return err
}

// pin notes all that the result will depend on.
func (e *examination) pin(ctx context.Context, base Base) error {
	definition := e.plan.Definition
	patterns := cross.Patterns{TestFiles: e.settings.TestFiles, CodeFiles: e.settings.CodeFiles}
	isOldTest := func(path string) bool { return e.inputs.Covers(path) && patterns.IsTest(path) }
	e.result = &record.Crosscheck{
		Check: e.plan.Name, Definition: definition.Identity().Definition, Inputs: e.inputs.Root(), Patterns: patterns, Copy: e.settings.Copy,
		Base: record.CrosscheckBase{
			Commit: base.Commit, Default: base.Default, Inputs: BaseInputs(e.base.Tip, e.inputs), Tests: gitstate.Digest(e.base.Tip.Digest(isOldTest)),
		},
	}
	return e.pinEnvironment(ctx)
}

func (e *examination) pinEnvironment(ctx context.Context) error {
	key, err := e.rec.Project.EnsureKey()
	if err != nil {
		return err
	}
	definition := e.plan.Definition
	variables, err := envpin.Variables(definition.Env, key)
	if err != nil {
		return err
	}
	for _, variable := range variables {
		e.result.Env = append(e.result.Env, evidence.Variable(variable))
	}
	tools, err := envpin.Tools(ctx, e.rec.Project.InTree(definition.Dir), definition.Tools)
	for i, tool := range tools {
		e.result.Tools = append(e.result.Tools, evidence.Tool{Digest: gitstate.Digest(tool.Digest), Shown: tool.Shown})
		e.rec.Present.AllowProbe(definition.Dir, definition.Tools[i])
	}
	return err
}

// prepare makes the copy, and puts the old and the broken files beside it.
func (e *examination) prepare(ctx context.Context) (err error) {
	if err = e.open(ctx); err != nil {
		return err
	}
	e.files = e.allFiles()
	if e.plan.Definition.Split != evidence.NoSplit {
		e.parts = newPartChooser(e.runner, e.change)
		e.log.Line("  parts reached: ", cross.Some(slices.Sorted(maps.Keys(e.parts.reached))))
	}
	var old []string
	for _, file := range e.change.Files() {
		if !file.Added && !file.Submodule {
			old = append(old, file.Path)
		}
	}
	return errors.Join(e.base.Tip.Export(ctx, e.copy.Scratch("old"), old), writeAll(e.copy.Scratch("broken"), e.change.Sources(), unparsable))
}

// filesOf returns the files of a tree.
func (e *examination) filesOf(tree cross.Tree) treecopy.Files {
	files := maps.Clone(e.files)
	revert := func(side []cross.File) {
		for _, file := range side {
			switch {
			case file.Submodule:
			case file.Added:
				delete(files, file.Path)
			default:
				files[file.Path] = e.copy.Scratch("old")
			}
		}
	}
	if tree.Tests == cross.Old {
		revert(e.change.Tests)
	}
	if tree.Code == cross.Old {
		revert(e.change.Code)
	}
	if tree.Code == cross.Broken {
		for _, path := range e.change.Sources() {
			files[path] = e.copy.Scratch("broken")
		}
	}
	return files
}

func (e *examination) runTree(ctx context.Context, tree cross.Tree) (cross.Run, error) {
	isFirst, isBase := len(e.runs) == 0, tree == cross.Tree{}
	e.runs[tree]++
	title := e.title(tree)
	if isBase && e.runs[tree] == 1 {
		if run, ok := e.cachedBase(); ok {
			e.log.Line("  ", title, ": passed in an earlier crosscheck")
			return run, nil
		}
	}
	if err := e.copy.Hold(ctx, e.filesOf(tree)); err != nil {
		return cross.Run{}, err
	}
	next := &job{Plan: e.plan}
	if e.parts != nil {
		var err error
		if next, err = e.parts.job(ctx); next == nil {
			return cross.Run{Complete: true}, err
		}
	}
	e.log.Line("  running ", title)
	started := time.Now()
	run, err := e.runWithNeeds(ctx, *next)
	if err != nil {
		return run, err
	}
	if isFirst {
		e.fallbackTimeout = (leastTimeout + slowerFactor*time.Since(started)).Round(time.Second)
		e.showLogIfFailed(run)
	}
	if isBase && e.runs[tree] == 1 && run.Failure() == "" {
		e.cacheBase(run)
	}
	return run, nil
}

func (e *examination) title(tree cross.Tree) string {
	tests := map[cross.Version]string{cross.Old: "the old tests", cross.New: "the new tests"}[tree.Tests]
	code := map[cross.Version]string{cross.Old: "the old code", cross.New: "the new code", cross.Broken: "unparsable code"}[tree.Code]
	if len(e.change.Tests) == 0 {
		tests = "the tests"
	}
	if len(e.change.Code) == 0 {
		code = "the code"
	}
	if e.runs[tree] > 1 {
		return tests + " on " + code + " again"
	}
	return tests + " on " + code
}
