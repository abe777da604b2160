package gitstate

import (
	"context"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// resolver turns a Scope into rules.
type resolver struct {
	snapshot *Snapshot
	// tree is the snapshot's, and the ignored files that the scope chooses.
	tree *filetree.Dir
	// namePatterns collects Scope.Named, of the scopes in Scope.Also too.
	namePatterns []string
	// named lists the files that count only through Scope.Named.
	named []string
	// mayCover describes paths that bear on the inputs without being among them.
	mayCover indirect
}

// indirect holds what [Manifest.Covers] needs beyond the rules.
type indirect struct {
	// named are the patterns of Scope.Named, which a deleted file may have matched.
	named []string
	// behindLinks are patterns for the links on the way to a literal input, and for
	// the path at which that input really lies.
	behindLinks []string
}

func (r *resolver) resolve(scope Scope) (rules, error) {
	resolved := rules{include: scope.Include, literal: literals(scope.Include), exclude: scope.Exclude, outputs: scope.Outputs, forced: scope.Extra}
	if _, err := resolved.compile(); err != nil { // before any pattern is taken for a path
		return rules{}, err
	}
	if err := r.addIgnored(scope, resolved.literal); err != nil {
		return rules{}, err
	}
	if len(scope.Include) == 0 && len(scope.Generated) > 0 {
		generated, err := r.snapshot.untrackedAmong(scope.Generated)
		if err != nil {
			return rules{}, err
		}
		resolved.generated, resolved.tracked = generated.patterns, generated.except
	}
	for _, other := range scope.Also {
		also, err := r.resolve(other)
		if err != nil {
			return rules{}, err
		}
		resolved.also = append(resolved.also, also)
	}
	r.namePatterns = append(r.namePatterns, scope.Named...)
	if !scope.FollowLinks {
		return resolved, nil
	}
	return r.snapshot.withLinkTargets(resolved)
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
func (r *resolver) addNamed(resolved *rules) error {
	patterns := r.namePatterns
	if len(patterns) == 0 {
		return nil
	}
	r.mayCover.named = append(r.mayCover.named, patterns...)
	names, err := pathglob.Compile(patterns)
	if err != nil {
		return err
	}
	paths := slices.Collect(r.snapshot.tree.Matching(names, filetree.FilesOnly))
	for _, path := range slices.Concat(paths, literals(patterns)) {
		if r.snapshot.tree.ThroughLink(path) {
			way := r.snapshot.worktree.follow(path)
			paths, r.mayCover.named = append(paths, way...), append(r.mayCover.named, escapeAll(way)...)
		}
	}
	chosen, err := resolved.compile()
	if err != nil {
		return err
	}
	resolved.forced = slices.Clip(resolved.forced)
	for _, path := range paths {
		child, ok := r.snapshot.tree.Lookup(path)
		if ok && child.Dir == nil && !chosen.chooses(path) && !pathglob.Matches(chosen.outputs, path) {
			r.named, resolved.forced = append(r.named, path), append(resolved.forced, pathglob.Escape(path))
		}
	}
	return nil
}

func escapeAll(paths []string) []string {
	patterns := make([]string, len(paths))
	for i, path := range paths {
		patterns[i] = pathglob.Escape(path)
	}
	return patterns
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
				result.patterns, result.except = append(result.patterns, pattern), append(result.except, escapeAll(kept)...)
			}
		}
		return result, nil
	})
}
