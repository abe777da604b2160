package cross

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/run/testresult"
)

// Version says which form of one side's files a tree has.
type Version int

// The versions of a side.
const (
	Old Version = iota
	New
	// Broken is the new code, with its changed source files made unparsable.
	Broken
)

// Tree is one mix of old and new files. The zero Tree is the base.
type Tree struct{ Code, Tests Version }

// Run is what a check said in one tree.
type Run struct {
	// Tests holds each test that the runner named, by its full name.
	Tests map[string]testresult.Test
	// Complete is false where the runner counted tests that it did not name.
	Complete bool
	// Empty is set where the runner worked, and found no test.
	Empty bool
	// Format names the runner.
	Format string
	// Problem is the first failure outside any test, such as a build error.
	Problem string
	// Aborted is set, with Problem, where the run cannot tell which tests fail: it
	// timed out, was killed or replayed, or left its failures unnamed.
	Aborted bool
}

func (r Run) passed(name string) bool { return r.Tests[name].Outcome.Passes() }
func (r Run) failed(name string) bool { return r.Tests[name].Outcome == testresult.Failed }
func (r Run) ran(name string) bool    { return r.passed(name) || r.failed(name) }

func (r Run) has(name string) bool {
	_, ok := r.Tests[name]
	return ok
}

// names returns the names that keep accepts, sorted.
func (r Run) names(keep func(name string) bool) []string {
	var names []string
	for name := range r.Tests {
		if keep(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Failure says in a few words why the run did not pass, or is empty.
func (r Run) Failure() string {
	failing := r.names(r.failed)
	if len(failing) == 0 {
		return r.Problem
	}
	return strings.TrimSuffix(failing[0]+" fails: "+r.Tests[failing[0]].Failure, ": ")
}

// Lacks returns the tests that ran in another run of the same files, and not in
// this one. A subtest or parameter does not count while others of its test ran,
// since its name may hold a path or a time.
func (r Run) Lacks(other Run) []string {
	ran := map[string]bool{}
	for name, test := range r.Tests {
		ran[function(test)] = ran[function(test)] || r.ran(name)
	}
	return other.names(func(name string) bool {
		return other.ran(name) && !r.ran(name) && (r.has(name) || !ran[function(other.Tests[name])])
	})
}

// InSuitesOf returns the part of a run that lies in the suites of another.
func (r Run) InSuitesOf(other Run) Run {
	suites := map[string]bool{}
	for _, test := range other.Tests {
		suites[test.Suite] = test.Suite != ""
	}
	part := Run{Tests: maps.Clone(r.Tests), Complete: r.Complete, Format: r.Format, Problem: r.Problem}
	maps.DeleteFunc(part.Tests, func(_ string, test testresult.Test) bool { return !suites[test.Suite] })
	return part
}

// recurring merges two runs of one tree, and keeps only the failures of both.
func recurring(first, second Run) Run {
	merged := second
	merged.Tests = map[string]testresult.Test{}
	maps.Copy(merged.Tests, first.Tests)
	for name, test := range second.Tests {
		if !second.failed(name) || !first.has(name) {
			merged.Tests[name] = test
		}
	}
	for name := range merged.Tests {
		if merged.failed(name) && first.has(name) != second.has(name) {
			delete(merged.Tests, name)
			merged.Problem = cmp.Or(merged.Problem, name+" failed in one run and did not start in the other")
		}
	}
	return merged
}
