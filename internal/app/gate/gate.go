// Package gate judges a change by the policy at its base commit. Package
// ciadapter is its public face.
package gate

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/app/rewording"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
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
	// dirty, changed and behind describe the checkout before any check ran. It
	// differs from the base by what the change did, and by what the base did since.
	dirty           []gitstate.DirtyFile
	changed, behind []baseline.Difference
	// checks and edits are what the policy asks of this change: a run of each
	// check, and a claim on each edited requirement.
	checks []string
	edits  []spec.Edit
	// protected matches the files that only a maintainer may change.
	protected globs
	rules     judge.Policy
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
	g.rules.Fresh, g.rules.Rerun = map[record.ID]bool{}, g.again("--run")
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

// compareWithBase fills in what is asked of the change, and returns the findings
// that need no record.
func (g *gate) compareWithBase() (*report.Report, error) {
	var err error
	if g.dirty, err = g.recorder.Present.Dirty(); err != nil {
		return nil, err
	}
	for _, d := range g.base.Differences(g.dirty) {
		if d.Behind {
			g.behind = append(g.behind, d)
		} else {
			g.changed = append(g.changed, d)
		}
	}
	g.checks, g.protected = g.requiredChecks(), g.protectedFiles()
	if err := g.completeRules(); err != nil {
		return nil, err
	}
	findings := &report.Report{}
	g.reviewPolicy(findings)
	g.reviewRequirements(findings)
	g.reviewHistory(findings)
	return findings, nil
}

// completeRules tells the judge what the policy asks for, and what the base has.
// Fresh and Rerun are set earlier, since a forecast has its own.
func (g *gate) completeRules() error {
	atBase, err := g.recordsAtBase()
	if err != nil {
		return err
	}
	policy, finder := g.project.Config, rewording.New(g.base, g.changed, atBase)
	g.rules = judge.Policy{
		ListedSignersOnly: true, ConfiguredChecksOnly: true, AllRuns: true, SkipArtifacts: true, NeedsReviewer: true,
		Fresh: g.rules.Fresh, Rerun: g.rules.Rerun,
		Evidence:    policy.Gate.Evidence,
		Crosschecks: list.Filter(policy.Crosschecked(), g.affects),
		AtBase:      atBase,
		SameBase:    g.sameBase,
		Reworded: func(task *ledger.Task, claim record.Claim) []judge.Rewording {
			return finder.Find(g.recorder.Present, task, claim)
		},
	}
	return nil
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
	if !g.forecast && g.keyInCheckout() {
		j.Key = "" // the change may have brought it along
	}
	requirements := make([]spec.Requirement, len(g.edits))
	for i, edit := range g.edits {
		requirements[i] = edit.New
	}
	return &judgement{judge: j, report: j.Change(tasks, g.checks, requirements)}, nil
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
