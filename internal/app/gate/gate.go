// Package gate judges a change by the policy at its base commit. Package
// ciadapter is its public face.
package gate

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/app/rewording"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/report"
)

// Options has the fields of ciadapter.Options, which documents them.
type Options struct {
	Dir, Task, Base       string
	Run                   bool
	Log                   io.Writer
	Artifacts             []string
	AcceptPolicy, Offline bool
	Reviewed              bool
}

// gate is one judgement of one change.
type gate struct {
	Options
	base *baseline.Base
	// project has the policy in force as its config.
	project  *project.Project
	recorder *recorder.Recorder
	policies policies
	// dirty and differences describe the checkout before any check ran.
	dirty       []gitstate.DirtyFile
	differences []baseline.Difference
	// checks and requirements are what the policy asks of this change.
	checks       []string
	requirements []spec.Requirement
	edits        []spec.Edit // of those requirements
	rules        judge.Policy
	// fresh and rerun are those of rules.
	fresh map[record.ID]bool
	rerun report.Command
	// forecast is set where the gate only advises the author. It then accepts this
	// machine's key even if that lies in the checkout.
	forecast bool
}

// Result is the gate's report, with what it was judged on.
type Result struct {
	Report *report.Report
	// Base is the commit that the policy came from.
	Base string
	// Present is the checkout after any runs, with the policy as its config.
	Present *observe.Present
}

// Judge judges the checkout as it is.
func Judge(ctx context.Context, options Options) (*Result, error) {
	g := &gate{Options: options}
	tree, err := gitstate.Open(g.Dir)
	if err != nil {
		return nil, err
	}
	if tree.GitDir == "" {
		return nil, hint.Wrap(errors.New("the gate compares with a commit, and this is not a git repository"), "outside git, use `claimpin verify`")
	}
	if g.Base == "" {
		if g.Base, err = baseline.Detect(ctx, tree.Root, os.Getenv); err != nil {
			return nil, err
		}
	}
	if g.base, err = baseline.Open(ctx, tree.Root, g.Base); err != nil {
		return nil, err
	}
	defer g.base.Close()
	if err := g.open(ctx, tree.Root); err != nil {
		return nil, err
	}
	r, err := g.decide(ctx)
	if err = errors.Join(err, g.base.Tip.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	r.Finish()
	return &Result{Report: r, Base: g.base.Tip.Commit, Present: g.recorder.Present}, nil
}

func (g *gate) open(ctx context.Context, root string) (err error) {
	if g.policies, err = readPolicies(g.base, root, g.AcceptPolicy); err != nil {
		return err
	}
	// No cache is used: one may have come with the checkout.
	options := project.Options{Dir: g.Dir, Task: g.Task, Rehash: true, Config: g.policies.own}
	if !g.AcceptPolicy {
		options.Config, options.ReadFile = g.policies.base, g.base.Tip.ReadFile
	}
	if g.project, err = project.Open(options); err != nil {
		return err
	}
	if _, err = g.project.ListedSigners(); err != nil {
		return err // a broken list must not pass for an empty one
	}
	g.fresh, g.rerun = map[record.ID]bool{}, g.again("--run")
	// Trust lets the policy's tool probes run; the judge starts no others here.
	g.recorder, err = recorder.New(ctx, observe.Now(ctx, g.project, observe.Options{Offline: g.Offline, Trust: true, Base: g.base.Fork.Commit}))
	return err
}

func (g *gate) decide(ctx context.Context) (*report.Report, error) {
	if !asksAnything(g.project.Config) && len(g.Artifacts) == 0 {
		return &report.Report{Task: g.recorder.Task.Name, Warnings: []report.Warning{g.emptyPolicy()}}, nil
	}
	// All that is asked of the change is settled before any of its code runs.
	findings, err := g.compareWithBase()
	if err != nil {
		return nil, err
	}
	shipments, err := g.shipments()
	if err != nil {
		return nil, err
	}
	v, err := g.judgeAndRun(ctx)
	if err != nil {
		return nil, err
	}
	r := v.report
	g.explainInputs(ctx, v)
	g.compareTests(v)
	for _, s := range shipments {
		r.Items = append(r.Items, g.judgeShipment(s, v))
	}
	r.Items, r.Warnings = append(r.Items, findings.Items...), append(r.Warnings, findings.Warnings...)
	g.applyReview(r)
	g.finishItems(r)
	if len(r.Items) == 0 {
		r.Items = []report.Item{nothingAsked()}
	}
	return r, nil
}

// compareWithBase compares the change with its base, fills in what is asked of it, and
// returns the findings that need no record.
func (g *gate) compareWithBase() (*report.Report, error) {
	var err error
	if g.dirty, err = g.recorder.Present.Dirty(); err != nil {
		return nil, err
	}
	g.differences = g.base.Differences(g.dirty)
	g.checks = g.requiredChecks()
	g.rules = judge.Policy{
		ListedSignersOnly: true, ConfiguredChecksOnly: true, AllRuns: true, SkipArtifacts: true,
		Evidence: g.project.Config.Gate.Evidence, Fresh: g.fresh, Rerun: g.rerun,
	}
	g.askForCrosschecks()
	if g.rules.AtBase, err = g.recordsAtBase(); err != nil {
		return nil, err
	}
	reworded := rewording.New(g.base, g.differences, g.rules.AtBase)
	g.rules.Reworded = func(task *ledger.Task, claim record.Claim) []judge.Rewording {
		return reworded.Find(g.recorder.Present, task, claim)
	}
	findings := &report.Report{}
	g.reviewPolicy(findings)
	g.reviewRequirements(findings)
	g.reviewHistory(findings)
	return findings, nil
}

// judgement is the records judged at one moment.
type judgement struct {
	judge  *judge.Judge
	report *report.Report
}

func (g *gate) judgeRecords(ctx context.Context) (*judgement, error) {
	tasks, err := g.tasks(ctx)
	if err != nil {
		return nil, err
	}
	j, err := g.recorder.Present.Judge()
	if err != nil {
		return nil, err
	}
	j.Policy = g.rules
	if key, _ := g.project.Key(); key != nil && !g.forecast && g.inCheckout(key.Path()) {
		j.Key = "" // the change may have brought it along
	}
	return &judgement{judge: j, report: j.Change(tasks, g.checks, g.requirements)}, nil
}

// inCheckout reports whether a commit could have put a file at path, or a link
// on the way to it.
func (g *gate) inCheckout(path string) bool {
	under := func(dir, path string) bool {
		rel, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rel)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return true
	}
	for rest := ""; path != filepath.Dir(path); path, rest = filepath.Dir(path), filepath.Join(filepath.Base(path), rest) {
		resolved, err := filepath.EvalSymlinks(path)
		if full := filepath.Join(resolved, rest); err != nil || under(g.project.Tree.Root, full) && !under(g.project.Tree.CommonDir, full) {
			return true
		}
	}
	return false
}

// again returns the command that repeats this gate with one more flag.
func (g *gate) again(flag string) report.Command {
	args := []string{"gate", "--base", g.Base}
	if g.Task != "" {
		args = append(args, "--task", g.Task)
	}
	for _, artifact := range g.Artifacts {
		args = append(args, "--artifact", artifact)
	}
	if g.Run || flag == "--run" {
		args = append(args, "--run")
	}
	if g.AcceptPolicy || flag == "--accept-policy" {
		args = append(args, "--accept-policy")
	}
	if g.Reviewed || flag == "--reviewed" {
		args = append(args, "--reviewed")
	}
	return report.Claimpin(args...)
}

func (g *gate) inPolicy(check string) bool {
	_, ok := g.project.Config.Checks[check]
	return ok
}

// itemOf returns an item whose verdict follows from its reasons.
func itemOf(kind report.Type, id string, reasons ...report.Reason) report.Item {
	item := report.Item{Type: kind, ID: id, Reasons: reasons}
	item.Settle(report.Verified)
	return item
}

// forMaintainer returns an item that blocks until the policy is accepted, and
// is still listed afterwards.
func (g *gate) forMaintainer(kind report.Type, id string, reasons ...report.Reason) report.Item {
	if !g.AcceptPolicy {
		reasons[0].Advice, reasons[0].Fix = "undo that, or have a maintainer review it", g.again("--accept-policy")
		return itemOf(kind, id, reasons...)
	}
	item := itemOf(kind, id, reasons...)
	item.Text, item.Blocking = "accepted with --accept-policy", new(false)
	return item
}
