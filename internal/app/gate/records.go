package gate

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/store"
)

// baseExports maps the name of each export that the base has, or had when the
// change left it, to the commit that holds it.
func (g *gate) baseExports() map[string]*baseline.Tree {
	exports := map[string]*baseline.Tree{}
	for _, tree := range []*baseline.Tree{g.base.Fork, g.base.Tip} {
		entries, _ := fs.ReadDir(tree, store.TreeDir) // most bases have none
		for _, entry := range entries {
			if entry.Type().IsRegular() && bundle.IsName(entry.Name()) {
				exports[entry.Name()] = tree
			}
		}
	}
	return exports
}

// recordsAtBase returns a function that reports whether the base has a record.
//
// An export is named by its digest, so one that the checkout shares with the
// base need not be read twice. Only those that the checkout lacks are read from
// git.
func (g *gate) recordsAtBase() (func(*record.Record) bool, error) {
	exports, here := g.baseExports(), g.project.Store.Exported()
	old := map[record.ID]bool{}
	for name, tree := range exports {
		if here[name] != "" {
			continue
		}
		data, err := tree.ReadFile(path.Join(store.TreeDir, name))
		if err != nil {
			return nil, err
		}
		// The claims in a damaged export count as new, and so are judged.
		if b, err := bundle.Decode(data); err == nil {
			for _, envelope := range b.Envelopes {
				old[record.IDOf(envelope.Payload)] = true
			}
		}
	}
	return func(r *record.Record) bool {
		return old[r.ID] || slices.ContainsFunc(r.Bundles, func(file string) bool { return exports[filepath.Base(file)] != nil })
	}, nil
}

// tasks returns the current task, then those with an export that the base lacks
// or that the change has edited, and so damaged.
func (g *gate) tasks(ctx context.Context) ([]*ledger.Task, error) {
	if err := g.recorder.Reload(ctx); err != nil {
		return nil, err
	}
	current := g.recorder.Task
	exported, old := g.project.Store.Exported(), g.baseExports()
	for _, d := range g.changed {
		if path.Dir(d.Path) == store.TreeDir {
			delete(old, path.Base(d.Path))
		}
	}
	maps.DeleteFunc(exported, func(name, task string) bool { return old[name] != nil || task == current.Name })
	tasks := []*ledger.Task{current}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(exported))) {
		tasks = append(tasks, g.project.Store.Task(name))
	}
	return tasks, nil
}
