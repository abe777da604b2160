package gate

import (
	"maps"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// requiredChecks returns the checks that the policy asks of this change.
func (g *gate) requiredChecks() []string {
	return list.Filter(slices.Sorted(maps.Keys(g.project.Config.Checks)), func(name string) bool {
		required := g.project.Config.Checks[name].Required
		return required == config.Always || required == config.Affected && g.affects(name)
	})
}

// affects reports whether the change touches a check's inputs or, by a policy
// that was accepted, its definition or that of a check which it needs.
func (g *gate) affects(name string) bool {
	for _, check := range inputs.InOrder(g.project.Config, []string{name}) {
		if !sameDefinition(g.policies.base, g.project.Config, check) {
			return true
		}
	}
	return slices.ContainsFunc(g.changed, g.inputsOf(name))
}

// sameDefinition reports whether both configs have a check, and define it alike.
func sameDefinition(a, b *config.Config, check string) bool {
	inA, okA := a.Checks[check]
	inB, okB := b.Checks[check]
	return okA && okB && inA.Definition().Identity() == inB.Definition().Identity()
}

// inputsOf returns a function that reports whether a path is or was an input of a
// check. If the inputs cannot be listed, every path counts.
func (g *gate) inputsOf(name string) func(baseline.Difference) bool {
	manifest, err := g.recorder.Present.Manifest(inputs.Of(g.project.Config, g.project.Config.Checks[name].Definition()))
	return func(d baseline.Difference) bool {
		return err != nil || d.Among(manifest)
	}
}

// globs are patterns of a config.
type globs struct{ root pathglob.State }

// compile takes patterns that the config has validated.
func compile(patterns ...string) globs {
	root, err := pathglob.Compile(patterns)
	if err != nil {
		panic("gate: a validated pattern does not compile: " + err.Error())
	}
	return globs{root}
}

// match reports whether the patterns match the path, or anything in a submodule there.
func (g globs) match(d baseline.Difference) bool {
	return pathglob.Matches(g.root, d.Path) || d.Submodule && !g.root.Descend(d.Path).None()
}
