package checkrun

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// Split says which parts of a split check a run covers.
type Split struct {
	Tool split.Tool
	// Parts are sorted by name.
	Parts []split.Part
	// Arguments select them on the tool's command line.
	Arguments []string
	// Packages are in the order in which the command names them. There are none
	// where the parts could not be told apart.
	Packages []testresult.Package
	// SharedDigest identifies the inputs that belong to no package.
	SharedDigest string
}

// SplitOf selects the wanted parts, and those that the tool runs along with them.
func SplitOf(graph *split.Graph, wanted []split.Part) Split {
	s := Split{Tool: graph.Tool, SharedDigest: graph.SharedDigest}
	s.Arguments, s.Parts = graph.Arguments(wanted)
	if graph.Unsplit != nil {
		return s
	}
	for _, part := range s.Parts {
		s.Packages = append(s.Packages, testresult.Package{Suite: cmp.Or(part.ImportPath, part.Name), Dir: part.Dir})
	}
	return s
}

// PackageResult is what a run says of one of its packages.
type PackageResult struct {
	testresult.Counts
	// PassedAlone is set where the run failed, but only in other packages.
	PassedAlone bool
}

// packageReader finds out which package each test of a run belongs to.
type packageReader struct {
	spec Spec
	// At most one of these is set. They divide the output, or hold the reports of
	// each package by its Suite.
	console  *testresult.PackageConsole
	reported map[string]testresult.Result
}

func newPackageReader(spec Spec) *packageReader {
	r := &packageReader{spec: spec}
	packages := spec.Split.Packages
	switch {
	case len(packages) < 2 || spec.Split.Tool == split.Go: // the names say which package
	case spec.Report != "":
		r.reported = map[string]testresult.Result{}
	case spec.Split.Tool == split.Cargo:
		r.console = testresult.NewCargoConsole(spec.Command, packages, func(path string) bool {
			_, err := fs.Stat(os.DirFS(spec.Root), path)
			return err == nil
		})
	default:
		r.console = testresult.NewNodeConsole(spec.Command, spec.Dir, packages)
	}
	return r
}

// output is where the command's output must be copied to.
func (r *packageReader) output() io.Writer {
	if r.console == nil {
		return io.Discard
	}
	return r.console
}

// divide returns a run's tests with their packages' names, and each package's
// share. That is nil, and the tests are as they were, unless the shares add up
// to the whole.
func (r *packageReader) divide(whole testresult.Result, run *Result) (testresult.Result, map[string]PackageResult) {
	packages := r.spec.Split.Packages
	switch {
	case len(packages) == 0:
		return whole, nil
	case r.spec.Split.Tool == split.Go:
		return whole, r.divideGo(whole, run)
	case len(packages) == 1:
		return whole.InPackage(packages[0].Suite), map[string]PackageResult{packages[0].Suite: {Counts: whole.Counts()}}
	}
	shares, certain := r.reported, true
	if r.console != nil {
		shares, certain = r.console.Results()
	}
	var sum testresult.Result
	results := map[string]PackageResult{}
	for _, suite := range slices.Sorted(maps.Keys(shares)) {
		share := shares[suite]
		sum.Add(share.InPackage(suite))
		results[suite] = PackageResult{Counts: share.Counts()}
	}
	if !certain || sum.Counts() != whole.Counts() || sum.Counted != whole.Counted {
		return whole, nil
	}
	return whole.WithNamesOf(sum), results
}

// divideGo goes by the import paths that the tests' names start with.
func (r *packageReader) divideGo(whole testresult.Result, run *Result) map[string]PackageResult {
	var importPaths []string
	for _, pkg := range r.spec.Split.Packages {
		importPaths = append(importPaths, pkg.Suite)
	}
	var passed map[string]bool
	reportsWhole := !slices.ContainsFunc(run.Reports, func(report Report) bool { return report.Error != "" })
	if run.Exit.Status == 1 && !run.Exit.Interrupted && reportsWhole {
		passed = whole.GoPackagesThatPassed(r.spec.Command, importPaths)
	}
	bySuite, allNamed := whole.CountBySuite()
	results := map[string]PackageResult{}
	for _, importPath := range importPaths {
		results[importPath] = PackageResult{Counts: bySuite[importPath], PassedAlone: passed[importPath]}
		delete(bySuite, importPath)
	}
	if len(bySuite) > 0 || !allNamed {
		return nil
	}
	return results
}

// addReport gives a report's tests to the innermost package that it lies in.
func (r *packageReader) addReport(path string, tests testresult.Result) {
	if r.reported == nil {
		return
	}
	var holder testresult.Package
	for _, pkg := range r.spec.Split.Packages {
		if strings.HasPrefix(path, pkg.Dir+"/") && len(pkg.Dir) > len(holder.Dir) {
			holder = pkg
		}
	}
	if holder.Suite != "" {
		share := r.reported[holder.Suite]
		share.Add(tests)
		r.reported[holder.Suite] = share
	}
}
