package selection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Rules choose files by their paths alone. They are a gitstate.Scope with all
// resolved that depends on the work tree: which files are tracked, which are
// named, and where links lead.
type Rules struct {
	// Include is empty for everything.
	Include []string
	// Exclude does not count, except for what Literal names.
	Exclude, Literal []string
	// Generated does not count, except for what Tracked names.
	Generated, Tracked []string
	// Forced counts, unless it is among the Outputs.
	Forced []string
	// Outputs never count.
	Outputs []string
	// Also are rules whose files count too.
	Also []Rules
}

// Key returns a text that only equal rules share.
func (r Rules) Key() string { return fmt.Sprintf("%q", r) }

// Compile returns the filter of the root.
func (r Rules) Compile() (f Filter, err error) {
	compile := func(patterns []string) (state pathglob.State) {
		if err == nil {
			state, err = pathglob.Compile(patterns)
		}
		return state
	}
	f = Filter{
		include: compile(r.Include), literal: compile(r.Literal), exclude: compile(r.Exclude), outputs: compile(r.Outputs),
		generated: compile(r.Generated), tracked: compile(r.Tracked), forced: compile(r.Forced),
	}
	f.include.All = f.include.All || len(r.Include) == 0
	if err != nil {
		return Filter{}, err
	}
	f.also, err = list.Convert(r.Also, Rules.Compile)
	return f, err
}

// Filter is what Rules choose in one directory. Its fields are theirs.
type Filter struct {
	include, literal, exclude, outputs, generated, tracked, forced pathglob.State

	also []Filter
}

// enter returns the filter of the subdirectory name.
func (f *Filter) enter(name string) Filter {
	below := Filter{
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
func (f *Filter) file(name string) bool {
	if f.outputs.File(name) {
		return false
	}
	included := f.include.File(name) && (!f.exclude.File(name) || f.literal.File(name)) && (!f.generated.File(name) || f.tracked.File(name))
	return included || f.forced.File(name) || slices.ContainsFunc(f.also, func(other Filter) bool { return other.file(name) })
}

// All reports whether everything in the directory is certain to count.
func (f *Filter) All() bool {
	included := f.include.All && f.exclude.None() && f.generated.None()
	return f.outputs.None() && (included || f.forced.All || slices.ContainsFunc(f.also, func(other Filter) bool { return other.All() }))
}

// none reports whether nothing in the directory can count.
func (f *Filter) none() bool {
	leftOut := f.include.None() || f.exclude.All && f.literal.None() || f.generated.All && f.tracked.None()
	return f.outputs.All || leftOut && f.forced.None() && len(f.also) == 0
}

// parentOf returns the filter of the directory that holds path, and the last name of path.
func (f *Filter) parentOf(path string) (Filter, string) {
	dir := *f
	for {
		name, rest, deeper := strings.Cut(path, "/")
		if !deeper {
			return dir, name
		}
		dir, path = dir.enter(name), rest
	}
}

// Chooses reports whether the file at a path below the directory counts.
func (f *Filter) Chooses(path string) bool {
	dir, name := f.parentOf(path)
	return dir.file(name)
}

// IsOutput reports whether the file at a path below the directory is an output.
func (f *Filter) IsOutput(path string) bool { return pathglob.Matches(f.outputs, path) }

// asIfTracked returns the filter for a tree in which git tracks every generated file.
func (f *Filter) asIfTracked() Filter {
	all := *f
	all.generated, all.also = pathglob.State{}, nil
	for i := range f.also {
		all.also = append(all.also, f.also[i].asIfTracked())
	}
	return all
}
