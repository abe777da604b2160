package observe

import (
	"maps"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/parts"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// splitCheck is what decides a check's parts.
type splitCheck struct {
	definition gitstate.Digest
	inputs     *gitstate.Manifest
}

// Parts divides a split check, whose inputs are those in scope. It starts no toolchain.
func (p *Present) Parts(check evidence.Definition, scope gitstate.Scope) (*split.Graph, error) {
	inputs, err := p.Manifest(scope)
	if err != nil {
		return nil, err
	}
	return p.graphs.Get(splitCheck{check.Identity().Definition, inputs}, func(splitCheck) (*split.Graph, error) {
		// Checks that split the same packages read the same files, and share a cache.
		cache := p.Project.Store.Cache("parts-" + p.Project.WorktreeID() + "-" + digest.Short(string(check.Split)+check.Dir))
		cache.Fresh = cache.Fresh || p.Project.Rehash
		return parts.Load(p.Project.Tree.Root, inputs, check, cache), nil
	})
}

// maxStartRuns bounds the searches of StartRunsOfParts, each of which starts git.
const maxStartRuns = 20

// StartRunsOfParts is StartRun for a split check. It returns, newest first, the
// runs that it takes to cover the parts which are true in lacking. It changes that map.
func (p *Present) StartRunsOfParts(check string, scope gitstate.Scope, start Start, lacking map[string]bool) []*record.Record {
	accepts := start.Accepts
	start.Accepts = func(r *record.Record) bool {
		return slices.ContainsFunc(r.Run.Parts, func(part evidence.Part) bool { return lacking[part.Name] }) && accepts(r)
	}
	var runs []*record.Record
	for len(runs) < maxStartRuns && slices.Contains(slices.Collect(maps.Values(lacking)), true) {
		run := p.StartRun(check, scope, start)
		if run == nil {
			break
		}
		for _, part := range run.Run.Parts {
			delete(lacking, part.Name)
		}
		runs = append(runs, run)
	}
	return runs
}
