package gitstate

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// resolver turns a Scope into rules.
type resolver struct {
	snapshot *Snapshot
	// tree is the snapshot's, and the ignored files that the scope chooses.
	tree *filetree.Dir
	// origin collects for the scopes in Scope.Also too.
	origin selection.Origin
}

func (r *resolver) resolve(scope Scope) (selection.Rules, error) {
	rules := selection.Rules{
		Include: slices.Clone(scope.Include), Literal: literals(scope.Include), Exclude: scope.Exclude, Outputs: scope.Outputs, Forced: scope.Extra,
	}
	if _, err := rules.Compile(); err != nil { // before any pattern is taken for a path
		return rules, err
	}
	if err := r.addIgnored(scope, rules.Literal); err != nil {
		return rules, err
	}
	if len(scope.Include) == 0 && len(scope.Generated) > 0 {
		generated, err := r.snapshot.untrackedAmong(scope.Generated)
		if err != nil {
			return rules, err
		}
		rules.Generated, rules.Tracked = generated.patterns, generated.except
	}
	var err error
	rules.Also, err = list.Convert(scope.Also, r.resolve)
	if err != nil {
		return rules, err
	}
	r.origin.NamePatterns = append(r.origin.NamePatterns, scope.Named...)
	if !scope.FollowLinks {
		return rules, nil
	}
	rules.Forced = slices.Concat(rules.Forced, r.addIgnoredTargets(slices.Concat(scope.Extra, rules.Literal)))
	return r.withLinkTargets(rules)
}

// literals returns the patterns without wildcards, a directory before what is in it.
func literals(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		if path, ok := pathglob.Literal(pattern); ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// addNamed forces the named files of all scopes, with the links on the way to them.
func (r *resolver) addNamed(rules *selection.Rules) error {
	if len(r.origin.NamePatterns) == 0 {
		return nil
	}
	paths, err := r.snapshot.pathsNamed(r.origin.NamePatterns)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if r.snapshot.tree.ThroughLink(path) {
			way := r.snapshot.follow(path)
			paths = append(paths, way...)
			r.origin.NamePatterns = append(r.origin.NamePatterns, pathglob.EscapeAll(way)...)
		}
	}
	chosen, err := rules.Compile()
	if err != nil {
		return err
	}
	for _, path := range list.SortedSet(paths) {
		child, ok := r.snapshot.tree.Lookup(path)
		if ok && child.Dir == nil && !chosen.Chooses(path) && !chosen.IsOutput(path) {
			r.origin.Named = append(r.origin.Named, path)
		}
	}
	rules.Forced = slices.Concat(rules.Forced, pathglob.EscapeAll(r.origin.Named))
	return nil
}

// pathsNamed returns what patterns of Scope.Named mean on a file system that
// ignores letter case. Every system goes by that, so that all pin the same files.
func (s *Snapshot) pathsNamed(patterns []string) ([]string, error) {
	var paths, globs []string
	for _, pattern := range patterns {
		if path, isLiteral := pathglob.Literal(pattern); isLiteral && fs.ValidPath(path) {
			paths = append(paths, s.tree.Spell(path))
		} else {
			globs = append(globs, pattern)
		}
	}
	matcher, err := pathglob.CompileAnyCase(globs)
	return slices.AppendSeq(paths, s.tree.Matching(matcher, filetree.FilesOnly)), err
}

// untracked is the files that some patterns match, except for those that git tracks.
type untracked struct{ patterns, except []string }

// untrackedAmong asks git only if a pattern matches a file that is in the scan,
// so not about the usual artifact, which is ignored.
func (s *Snapshot) untrackedAmong(patterns []string) (untracked, error) {
	return s.untracked.get(strings.Join(patterns, "\x00"), func() (untracked, error) {
		matches := make([][]string, len(patterns))
		for i, pattern := range patterns {
			state, err := pathglob.Compile([]string{pattern})
			if err != nil {
				return untracked{}, err
			}
			matches[i] = slices.Collect(s.tree.Matching(state, filetree.FilesAndDirectories))
		}
		tracked, err := filetree.Tracked(context.Background(), s.options, s.tree, slices.Concat(matches...))
		if err != nil {
			return untracked{}, err
		}
		var result untracked
		for i, pattern := range patterns {
			kept := slices.DeleteFunc(slices.Clone(matches[i]), func(path string) bool { return !tracked[path] })
			if len(kept) == 0 || len(kept) < len(matches[i]) {
				result.patterns, result.except = append(result.patterns, pattern), append(result.except, pathglob.EscapeAll(kept)...)
			}
		}
		return result, nil
	})
}
