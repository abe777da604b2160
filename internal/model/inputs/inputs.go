// Package inputs says which files a check's result depends on. Running,
// verifying, the gate's "affected" and crosscheck all ask here, so they agree.
package inputs

import (
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Of returns the inputs of a check, configured or not:
//
//   - what its inputs match, less the excludes, with what links among them lead to
//   - its extra inputs
//   - the files that its command names
//   - the inputs and artifacts of the checks that it needs
//
// Its own report and artifacts never count.
func Of(c *config.Config, d evidence.Definition) gitstate.Scope {
	return NewProject(c).Of(d)
}

// Project gives the inputs of many checks for less than calling [Of] for each.
type Project struct {
	config *config.Config
	// artifacts and reports are those of all configured checks, sorted.
	artifacts, reports []string
}

// NewProject reads what a config says of all checks.
func NewProject(c *config.Config) *Project {
	p := &Project{config: c}
	for _, check := range c.Checks {
		p.artifacts = append(p.artifacts, check.Artifacts...)
		if check.Report != "" {
			p.reports = append(p.reports, check.Report)
		}
	}
	p.artifacts, p.reports = list.SortedSet(p.artifacts), list.SortedSet(p.reports)
	return p
}

// Of is [Of] in this project.
func (p *Project) Of(d evidence.Definition) gitstate.Scope {
	scope := p.withoutNeeds(d)
	for _, name := range Needs(p.config, d) {
		scope.Also = append(scope.Also, p.withoutNeeds(p.config.Checks[name].Definition()))
	}
	scope.Extra = list.SortedSet(slices.Concat(scope.Extra, Built(p.config, d)))
	return scope
}

func (p *Project) withoutNeeds(d evidence.Definition) gitstate.Scope {
	named := namedPaths(d)
	// A report differs from run to run, so it counts only for a check that spells it out.
	spelled := slices.Concat(d.Inputs, d.ExtraInputs, named)
	var hidden, read []string
	for _, report := range p.reports {
		if matchesAny(report, spelled) {
			read = append(read, report)
		} else {
			hidden = append(hidden, report)
		}
	}
	scope := d.Scope(gitstate.Scope{Exclude: p.config.Exclude, Outputs: hidden})
	scope.Generated, scope.Named, scope.FollowLinks = p.artifacts, named, true
	if len(read) > 0 {
		scope.Generated = list.SortedSet(slices.Concat(p.artifacts, read))
	}
	return scope
}

// matchesAny reports whether the pattern is one of the paths, or matches one.
func matchesAny(pattern string, paths []string) bool {
	state, _ := pathglob.Compile([]string{pattern}) // selecting the scope reports a bad one
	return slices.ContainsFunc(paths, func(path string) bool { return path == pattern || pathglob.Matches(state, path) })
}

// Needs returns the checks that a check needs, directly or through others, in
// an order in which each comes after all that it needs.
func Needs(c *config.Config, d evidence.Definition) []string {
	if len(d.Needs) == 0 {
		return nil
	}
	return list.Filter(InOrder(c, d.Needs), func(name string) bool {
		_, configured := c.Checks[name]
		return configured
	})
}

// InOrder returns the named checks and all that they need, each after its
// needs. Otherwise it keeps the order of the names.
func InOrder(c *config.Config, names []string) []string {
	var order []string
	seen := map[string]bool{}
	var visit func(names []string)
	visit = func(names []string) {
		for _, name := range names {
			if !seen[name] {
				seen[name] = true
				visit(c.Checks[name].Needs)
				order = append(order, name)
			}
		}
	}
	visit(names)
	return order
}

// Built returns the artifacts of the checks that a check needs.
func Built(c *config.Config, d evidence.Definition) []string {
	var artifacts []string
	for _, name := range Needs(c, d) {
		artifacts = append(artifacts, c.Checks[name].Artifacts...)
	}
	return list.SortedSet(artifacts)
}
