package crosscheck

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/state/parts"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// partChooser picks the parts of a split check that a change reaches.
type partChooser struct {
	*runner
	// graph is that of the new files, and reached holds names of its parts.
	graph   *split.Graph
	reached map[string]bool
	// sameInEveryTree is set where the change cannot add or remove a package.
	sameInEveryTree bool
}

func newPartChooser(r *runner, change cross.Change) *partChooser {
	p := &partChooser{runner: r, graph: r.partsInWorkTree(), reached: map[string]bool{}, sameInEveryTree: true}
	var paths []string
	for _, file := range change.Files() {
		paths = append(paths, file.Path)
		if file.Added || file.Deleted || cross.ListsDependencies(file.Path) {
			p.sameInEveryTree = false
		}
	}
	reached := p.graph.Reached(paths)
	if len(reached) == 0 {
		reached = p.graph.Parts
	}
	_, selected := p.graph.Arguments(reached)
	for _, part := range selected {
		p.reached[part.Name] = true
	}
	return p
}

// job returns what to run in the tree that the copy holds, or nil if that has
// none of the parts. It includes the packages that the change removes, so that
// the loss of their tests is seen.
func (p *partChooser) job(ctx context.Context) (_ *job, err error) {
	graph := p.graph
	if !p.sameInEveryTree {
		if graph, err = p.partsInCopy(ctx, p.plan.Definition); err != nil {
			return nil, err
		}
	}
	wanted := list.Filter(graph.Parts, func(part split.Part) bool {
		_, stillExists := p.graph.Part(part.Name)
		return p.reached[part.Name] || !stillExists
	})
	if len(wanted) == 0 {
		return nil, nil
	}
	next, _ := jobForParts(p.plan, graph, wanted)
	return &next, nil
}

// jobForParts also returns the parts that the job selects, which may be more than wanted.
func jobForParts(plan recorder.Plan, graph *split.Graph, wanted []split.Part) (job, []split.Part) {
	chosen := checkrun.SplitOf(graph, wanted)
	plan.Definition.Command = split.Expand(plan.Definition.Command, plan.Definition.Shell, chosen.Arguments)
	return job{Plan: plan, split: chosen}, chosen.Parts
}

func (r *runner) partsInWorkTree() *split.Graph {
	return parts.Load(r.rec.Project.Tree.Root, r.inputs, r.plan.Definition, cachefile.File{})
}

// partsInCopy finds the packages of the tree that the copy holds.
func (r *runner) partsInCopy(ctx context.Context, check evidence.Definition) (*split.Graph, error) {
	omit := slices.Concat(r.layout.nodeModules, r.layout.virtualEnvs)
	if r.layout.cargoTarget != "" {
		omit = append(omit, r.layout.cargoTarget)
	}
	snapshot, err := (&gitstate.Worktree{Root: r.copy.Root}).Scan(ctx, gitstate.ScanOptions{CacheFile: r.copy.Scratch("scan"), Omit: omit})
	if err != nil {
		return nil, err
	}
	files, err := snapshot.Select(gitstate.Scope{})
	if err != nil {
		return nil, err
	}
	return parts.Load(r.copy.Root, files, check, cachefile.File{}), nil
}
