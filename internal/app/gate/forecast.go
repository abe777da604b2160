package gate

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

// Forecaster foresees what the gate would say of the work tree as it is, against
// the default branch. Unlike the gate it believes caches and this machine's key,
// since it advises the author and enforces nothing.
type Forecaster struct {
	gate  *gate
	cache *baseline.Cache
	// opened waits until the base has been read.
	opened func() error
}

// StartForecast starts to read the base, so that git works while the caller
// scans the work tree. It returns nil, and costs nothing, where the work tree has
// no policy. Call AddTo and Close on the result.
func StartForecast(ctx context.Context, rec *recorder.Recorder) *Forecaster {
	p := rec.Project
	if p.Tree.GitDir == "" || !asksAnything(p.Config) {
		return nil
	}
	head, err := p.Tree.Head()
	if err != nil || head.Commit == "" {
		return nil
	}
	f := &Forecaster{gate: &gate{Options: Options{Task: p.Task}, project: p, recorder: new(*rec), forecast: true}}
	f.opened = sync.OnceValue(func() error { return f.openBase(ctx, p.Tree.Root, head) })
	f.cache = &baseline.Cache{Earlier: store.ReadCache[baseline.Answers](p.Store, f.cacheName())}
	go func() { _ = f.opened() }()
	return f
}

func (f *Forecaster) cacheName() string { return "base-" + f.gate.project.WorktreeID() }

func (f *Forecaster) openBase(ctx context.Context, root string, head gitstate.Head) error {
	g := f.gate
	branch, err := baseline.FindDefaultBranch(ctx, root)
	if err != nil {
		return err
	}
	if g.base, err = branch.Open(ctx, root, head, f.cache); err != nil {
		return err
	}
	g.Base = g.base.Name
	g.policies, err = readPolicies(g.base, root, false)
	return err
}

// AddTo adds the forecast to the report of verify. Where the gate cannot be
// foreseen, a warning says why.
func (f *Forecaster) AddTo(ctx context.Context, r *report.Report) {
	if f == nil {
		return
	}
	err := f.opened()
	if err == nil {
		r.Gate, err = f.foresee(ctx, r.Items)
	}
	const notKnown = "what the gate will ask is not known: "
	policy := f.gate.project.Config.Gate
	switch {
	case err == nil:
	case !errors.Is(err, baseline.ErrNoDefault):
		r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnBase, Detail: notKnown + err.Error()})
	case len(policy.Require)+len(policy.Protect) > 0: // required checks alone are no sign that a gate is in use
		r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnBase,
			Detail: notKnown + "no remote names a default branch, and there is no main or master; to name one: git remote set-head origin --auto"})
	}
}

// Close ends the git process, and keeps what it answered for the next forecast.
func (f *Forecaster) Close() {
	if f == nil {
		return
	}
	_ = f.opened() // AddTo has reported any error
	if f.gate.base != nil {
		f.gate.base.Close()
	}
	if f.cache.Missed {
		store.WriteCache(f.gate.project.Store, f.cacheName(), f.cache.Used)
	}
}

// foresee returns nil where the base has no policy.
func (f *Forecaster) foresee(ctx context.Context, own []report.Item) (*report.Forecast, error) {
	g := f.gate
	if !asksAnything(g.policies.base) {
		return nil, nil
	}
	if sameChecks(g.policies.base, g.project.Config) {
		g.rules.Fresh = passedHere(own) // the gate's own runs would say the same
	} else {
		g.rules.Rerun = g.again("--run") // only that runs the checks as the base defines them
	}
	if !reflect.DeepEqual(g.policies.base, g.project.Config) {
		g.project = g.project.WithConfig(g.policies.base, g.base.Tip.ReadFile)
		g.recorder.Project, g.recorder.Present = g.project, g.recorder.Present.In(g.project)
	}
	r, err := g.decide(ctx)
	if err = errors.Join(err, g.base.Tip.Err()); err != nil {
		return nil, err
	}
	r.Finish()
	type itemKey struct {
		kind report.Type
		id   string
	}
	told := map[itemKey]bool{}
	for _, item := range own {
		if item.Blocks() {
			told[itemKey{item.Type, item.ID}] = true
		}
	}
	forecast := &report.Forecast{Base: g.base.Fork.Commit, Branch: g.Base, Items: []report.Item{}}
	for _, item := range r.Items {
		if item.Blocks() && !told[itemKey{item.Type, item.ID}] {
			g.markForMaintainer(&item)
			forecast.Items = append(forecast.Items, item)
		}
	}
	return forecast, nil
}

// sameChecks reports whether a run of one of the base's checks means the same under the other config.
func sameChecks(base, other *config.Config) bool {
	for name, check := range base.Checks {
		if !sameDefinition(base, other, name) || !check.Crosscheck.SameFiles(other.Checks[name].Crosscheck) {
			return false
		}
	}
	return slices.Equal(base.Exclude, other.Exclude)
}

// passedHere returns this machine's runs on which verified checks rest.
func passedHere(items []report.Item) map[record.ID]bool {
	runs := map[record.ID]bool{}
	for _, item := range items {
		if item.Verdict == report.Verified && item.Run != nil && item.Run.Trust == report.TrustLocal {
			runs[record.ID(item.Run.ID)] = true
		}
	}
	return runs
}

// markForMaintainer tells the author that an item waits for --accept-policy,
// which is not theirs to give.
func (g *gate) markForMaintainer(item *report.Item) {
	if !slices.Equal(item.Fix, g.again("--accept-policy")) {
		return
	}
	item.Reasons = slices.Clone(item.Reasons)
	for i := range item.Reasons {
		item.Reasons[i].Review = true
	}
}
