package gitstate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Scope chooses some of a snapshot's inputs with doublestar globs. A pattern
// that matches a directory matches all below it. The zero Scope chooses all.
type Scope struct {
	// Include lists what counts; if empty, everything does. A pattern without
	// wildcards counts even if it is ignored or excluded. Below a directory
	// named that way, ignore rules and other excludes still apply, unless the
	// directory is ignored itself or holds nothing but ignored files.
	Include []string
	// Exclude lists what does not count.
	Exclude []string
	// Outputs lists what a command writes. It never counts.
	Outputs []string
}

// Select returns the inputs that scope chooses. An ignored path that the scope
// names is read when it is first selected, so select before the tree may change.
func (s *Snapshot) Select(scope Scope) (*Manifest, error) {
	key := fmt.Sprintf("scope %q", scope)
	return s.manifests.get(key, func() (*Manifest, error) {
		start, literals, err := scope.compile()
		if err != nil {
			return nil, err
		}
		tree := s.tree
		for _, literal := range literals {
			if tree, err = s.withLiteral(tree, literal); err != nil {
				return nil, err
			}
		}
		cache := s.options.Cache.Part(key)
		m := newManifest(tree, start, &cache)
		m.include = slices.Clone(scope.Include)
		return m, nil
	})
}

// filter is what a Scope chooses in one directory.
type filter struct{ include, literal, exclude, outputs pathglob.State }

func everything() filter { return filter{include: pathglob.State{All: true}} }

func (scope Scope) compile() (f filter, literals []string, err error) {
	for _, pattern := range scope.Include {
		if literal, ok := pathglob.Literal(pattern); ok {
			literals = append(literals, literal)
		}
	}
	slices.Sort(literals) // a directory before what is in it
	compile := func(patterns []string) (state pathglob.State) {
		if err == nil {
			state, err = pathglob.Compile(patterns)
		}
		return state
	}
	f = filter{compile(scope.Include), compile(literals), compile(scope.Exclude), compile(scope.Outputs)}
	f.include.All = f.include.All || len(scope.Include) == 0
	return f, literals, err
}

func (f filter) enter(name string) filter {
	f = filter{f.include.Enter(name), f.literal.Enter(name), f.exclude.Enter(name), f.outputs.Enter(name)}
	if f.literal.All { // named literally, which lifts an exclusion of the whole directory
		f.literal.All, f.exclude.All = false, false
	}
	return f
}

func (f filter) file(name string) bool {
	return f.include.File(name) && !f.outputs.File(name) && (!f.exclude.File(name) || f.literal.File(name))
}

func (f filter) all() bool { return f.include.All && f.exclude.None() && f.outputs.None() }

func (f filter) none() bool {
	return f.include.None() || f.outputs.All || f.exclude.All && f.literal.None()
}

// chooses reports whether the file at a path below the directory counts.
func (f filter) chooses(path string) bool {
	if name, rest, deeper := strings.Cut(path, "/"); deeper {
		return f.enter(name).chooses(rest)
	}
	return f.file(path)
}
