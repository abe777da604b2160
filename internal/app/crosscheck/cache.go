package crosscheck

import (
	"fmt"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/state/store"
)

// baseRun is a check's last passing run on a base. The gate reads no cache.
type baseRun struct {
	Key string
	Env []evidence.Variable
	Run cross.Run
}

func (e *examination) cacheName() string { return "crosscheck-" + digest.Short(e.plan.Name) }

func (e *examination) cachedBase() (cross.Run, bool) {
	cached := store.ReadCache[baseRun](e.rec.Project.Store, e.cacheName())
	differs := func(variable evidence.Variable) bool {
		holds, _ := e.rec.Present.Variable(variable)
		return !holds
	}
	return cached.Run, cached.Key == e.baseKey() && !slices.ContainsFunc(cached.Env, differs)
}

func (e *examination) cacheBase(run cross.Run) {
	store.WriteCache(e.rec.Project.Store, e.cacheName(), baseRun{Key: e.baseKey(), Env: e.result.Env, Run: run})
}

// baseKey covers what the base's run depends on: its files, the commands, and
// what it takes from the present, which is the ignored files and whatever the
// present manifests have installed.
func (e *examination) baseKey() string {
	key := fmt.Appendln(nil, e.result.Base.Inputs, e.result.Definition, e.result.Tools, e.result.Copy, e.carried.Root())
	for _, need := range e.needs {
		key = fmt.Appendln(key, need.Definition.Identity())
	}
	if e.parts != nil {
		key = fmt.Appendln(key, slices.Sorted(maps.Keys(e.parts.reached)))
	}
	for file := range e.inputs.Files() {
		if _, unignored := e.unignored[file.Path]; !unignored || cross.ListsDependencies(file.Path) {
			key = fmt.Appendln(key, file.Path, file.Digest)
		}
	}
	return digest.Hex(key)
}
