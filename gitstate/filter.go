package gitstate

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// rules are a Scope with all resolved that depends on the work tree: which
// files are tracked, which are named, and where links lead. They are patterns
// alone, so a path decides whether a file is chosen.
type rules struct {
	include []string // empty for everything
	literal []string // lifts an exclude
	exclude []string
	outputs []string
	// generated does not count, except for what is in tracked.
	generated, tracked []string
	// forced counts unless it is an output.
	forced []string
	also   []rules
}

func (r rules) key() string {
	key := joinLists(r.include, r.literal, r.exclude, r.outputs, r.generated, r.tracked, r.forced)
	for _, other := range r.also {
		key += "(" + other.key() + ")"
	}
	return key
}

func (r rules) compile() (f filter, err error) {
	compile := func(patterns []string) (state pathglob.State) {
		if err == nil {
			state, err = pathglob.Compile(patterns)
		}
		return state
	}
	f = filter{
		include: compile(r.include), literal: compile(r.literal), exclude: compile(r.exclude), outputs: compile(r.outputs),
		generated: compile(r.generated), tracked: compile(r.tracked), forced: compile(r.forced),
	}
	f.include.All = f.include.All || len(r.include) == 0
	if err != nil {
		return filter{}, err
	}
	for _, other := range r.also {
		compiled, err := other.compile()
		if err != nil {
			return filter{}, err
		}
		f.also = append(f.also, compiled)
	}
	return f, nil
}

// filter is what rules choose in one directory. Its fields are theirs.
type filter struct {
	include, literal, exclude, outputs, generated, tracked, forced pathglob.State

	also []filter
}

func everything() filter { return filter{include: pathglob.State{All: true}} }

// enter returns the filter of the subdirectory name.
func (f *filter) enter(name string) filter {
	below := filter{
		include: f.include.Enter(name), literal: f.literal.Enter(name), exclude: f.exclude.Enter(name), outputs: f.outputs.Enter(name),
		generated: f.generated.Enter(name), tracked: f.tracked.Enter(name), forced: f.forced.Enter(name),
	}
	if below.literal.All { // named literally, which lifts an exclusion of the whole directory
		below.literal.All, below.exclude.All = false, false
	}
	for i := range f.also {
		if other := f.also[i].enter(name); !other.none() {
			below.also = append(below.also, other)
		}
	}
	return below
}

// file reports whether the file name in the directory counts.
func (f *filter) file(name string) bool {
	if f.outputs.File(name) {
		return false
	}
	included := f.include.File(name) && (!f.exclude.File(name) || f.literal.File(name)) && (!f.generated.File(name) || f.tracked.File(name))
	return included || f.forced.File(name) || slices.ContainsFunc(f.also, func(other filter) bool { return other.file(name) })
}

// all reports whether everything in the directory is certain to count.
func (f *filter) all() bool {
	included := f.include.All && f.exclude.None() && f.generated.None()
	return f.outputs.None() && (included || f.forced.All || slices.ContainsFunc(f.also, func(other filter) bool { return other.all() }))
}

// none reports whether nothing in the directory can count.
func (f *filter) none() bool {
	leftOut := f.include.None() || f.exclude.All && f.literal.None() || f.generated.All && f.tracked.None()
	return f.outputs.All || leftOut && f.forced.None() && len(f.also) == 0
}

// parentOf returns the filter of the directory that holds path, and the last name of path.
func (f *filter) parentOf(path string) (filter, string) {
	dir := *f
	for {
		name, rest, deeper := strings.Cut(path, "/")
		if !deeper {
			return dir, name
		}
		dir, path = dir.enter(name), rest
	}
}

// chooses reports whether the file at a path below the directory counts.
func (f *filter) chooses(path string) bool {
	dir, name := f.parentOf(path)
	return dir.file(name)
}

// asIfTracked returns the filter for a tree in which git tracks every generated file.
func (f *filter) asIfTracked() filter {
	all := *f
	all.generated, all.also = pathglob.State{}, nil
	for i := range f.also {
		all.also = append(all.also, f.also[i].asIfTracked())
	}
	return all
}
