package gate

import (
	"maps"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// requiredChecks returns the checks that the policy asks of this change.
func (g *gate) requiredChecks() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.project.Config.Checks)), func(name string) bool {
		required := g.project.Config.Checks[name].Required
		return required == config.NotRequired || required == config.Affected && !g.affects(name)
	})
}

// affects reports whether the change touches a check's inputs or, by a policy
// that was accepted, its definition.
func (g *gate) affects(name string) bool {
	old, existed := g.policies.base.Checks[name]
	if !existed || judge.Configured(old).Identity() != judge.Configured(g.project.Config.Checks[name]).Identity() {
		return true
	}
	isInput := g.inputsOf(name)
	return slices.ContainsFunc(g.differences, func(d baseline.Difference) bool { return !d.Behind && isInput(d) })
}

// inputsOf returns the test for a path that may be an input of a check. Unlike a
// scan it knows deleted files. In doubt it says yes.
func (g *gate) inputsOf(name string) func(baseline.Difference) bool {
	scope := judge.Configured(g.project.Config.Checks[name]).Scope(judge.ProjectScope(g.project.Config))
	include, exclude := compile(scope.Include...), compile(scope.Exclude...)
	never := compile(slices.Concat(scope.Outputs, []string{store.TreeDir, config.FileName})...)
	literal := compile(slices.DeleteFunc(slices.Clone(scope.Include), func(pattern string) bool {
		_, ok := pathglob.Literal(pattern)
		return !ok
	})...)
	return func(d baseline.Difference) bool {
		return (len(scope.Include) == 0 || include.match(d)) && !never.cover(d) && (!exclude.cover(d) || literal.match(d))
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
	dir, name := g.descend(d.Path)
	return dir.File(name) || d.Submodule && !dir.Enter(name).None()
}

// cover reports whether the patterns match the path as a whole.
func (g globs) cover(d baseline.Difference) bool {
	dir, name := g.descend(d.Path)
	return dir.File(name)
}

func (g globs) descend(path string) (dir pathglob.State, name string) {
	dir = g.root
	for {
		name, rest, deeper := strings.Cut(path, "/")
		if !deeper {
			return dir, name
		}
		dir, path = dir.Enter(name), rest
	}
}
