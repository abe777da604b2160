package testresult

import (
	"slices"
	"strings"
)

// maxPassedPackages bounds Result.PassedPackages.
const maxPassedPackages = 5000

// Package is one of the packages that a split check's command tests.
type Package struct {
	// Suite is a Go import path, or the name of a workspace package or crate. The
	// full names of the package's tests start with it.
	Suite string
	// Dir is relative to the root of the work tree.
	Dir string
}

// Counts are the numbers of one package's tests.
type Counts struct{ Passed, Failed, Skipped int }

// Counts returns the result's own numbers.
func (r *Result) Counts() Counts { return Counts{r.Passed, r.Failed, r.Skipped} }

// InPackage returns the result with a package's name in front of each test's.
// Two packages often have tests of the same name.
func (r Result) InPackage(name string) Result {
	separator := groupMark
	if strings.HasPrefix(r.Format, cargoRunner) {
		separator = "::"
	}
	prefix := printablePrefix(name + separator)
	r.tests = r.tests.edited(func(e *entry) bool {
		e.prefix = prefix + e.prefix
		return true
	})
	return r
}

// WithNamesOf returns the result with the tests' names of another reading of the same run.
func (r Result) WithNamesOf(other Result) Result {
	r.tests = other.tests
	return r
}

// PackageOf returns the start of a test's suite that names its package. That is
// all of a Go import path, and else the name that InPackage put there.
func PackageOf(suite string) string {
	for _, separator := range [...]string{groupMark, "::"} {
		suite, _, _ = strings.Cut(suite, separator)
	}
	return suite
}

// CountBySuite counts the named tests of each suite. It reports false if the
// runner counted tests that it did not name.
func (r *Result) CountBySuite() (bySuite map[string]Counts, whole bool) {
	bySuite = map[string]Counts{}
	for e := range r.tests.all() {
		suite, _ := cutSeparator(e.prefix)
		counts := bySuite[suite]
		switch e.outcome {
		case Passed, Flaky:
			counts.Passed++
		case Failed:
			counts.Failed++
		case Skipped:
			counts.Skipped++
		default:
			continue
		}
		bySuite[suite] = counts
	}
	return bySuite, !r.Counted || r.namesEveryTest()
}

// GoPackagesThatPassed returns those of the import paths that passed in a run
// which failed. It returns none unless the command is `go test` alone, and every
// failure is that of one of the packages: in `go test && go vet`, a package that
// says "ok" has not been vetted.
func (r *Result) GoPackagesThatPassed(command, importPaths []string) map[string]bool {
	var line commandLine
	line.add(command)
	testCalls := len(line.calls("go", "test")) + len(line.calls("gotestsum"))
	hasOtherSteps := slices.ContainsFunc(line.steps, func(words []string) bool {
		return !slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"go", "gotestsum", "tee"}, programName(word))
		})
	})
	if testCalls != 1 || len(line.calls("go")) > 1 || hasOtherSteps || !r.Fails() {
		return nil
	}
	failed := map[string]bool{}
	bySuite, _ := r.CountBySuite()
	for suite, counts := range bySuite {
		if counts.Failed > 0 {
			failed[suite] = true
		}
	}
	for _, problem := range r.Problems {
		_, rest, _ := strings.Cut(problem, "package ")
		importPath, _, _ := strings.Cut(rest, " ")
		failed[importPath] = true
	}
	for importPath := range failed {
		if !slices.Contains(importPaths, importPath) {
			return nil
		}
	}
	passed := map[string]bool{}
	for _, importPath := range r.PassedPackages {
		passed[importPath] = !failed[importPath]
	}
	return passed
}
