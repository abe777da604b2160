package observe

import (
	"math"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/store"
)

// Start says which runs some work may have started from.
type Start struct {
	// Commit holds the code that they ran on, and Dirty any of it that is still
	// uncommitted.
	Commit string
	Dirty  []gitstate.DirtyFile
	// Merged reports whether a run's export came with that commit. The run's
	// own commit may then have been squashed away.
	Merged func(*record.Record) bool
	// Accepts reports whether a run may be compared with at all.
	Accepts func(*record.Record) bool
}

// StartRun returns the newest run of a check, in whichever task, that ran tests
// on work which the start's commit contains. Scope is the check's. It returns
// nil where none is known.
func (p *Present) StartRun(check string, scope gitstate.Scope, start Start) *record.Record {
	runs := list.Filter(p.Project.Store.RecentTestRuns(check, false), func(r *record.Record) bool {
		return r.Run.Tests.Ran() > 0 && len(r.Run.Tests.Problems) == 0 && !r.Run.Interrupted && !r.Run.TimedOut
	})
	if len(runs) == 0 || start.Commit == "" {
		return nil
	}
	inputs, err := p.Manifest(scope)
	if err != nil {
		return nil
	}
	commit := baseline.OpenCommit(p.ctx, p.Project.Tree.Root, start.Commit)
	defer commit.Close()
	inHistory := newestInHistory(runs, commit, start, inputs)
	at := slices.IndexFunc(runs, func(r *record.Record) bool { return start.Merged(r) && start.Accepts(r) })
	if at < 0 {
		return inHistory
	}
	// A merged run counts from its merge on, however long before that it was made.
	merged := runs[at]
	if inHistory == nil || commit.AddedSince(inHistory.Commit, store.TreeDir+"/"+filepath.Base(merged.Bundles[0])) {
		return merged
	}
	return inHistory
}

// newestInHistory returns the run that was made nearest to the commit in its
// history, with no dirty input that the work has left behind since. The runs
// are newest first.
func newestInHistory(runs []*record.Record, commit *baseline.Commit, start Start, inputs *gitstate.Manifest) *record.Record {
	leftBehind := func(file gitstate.DirtyFile) bool {
		return inputs.Covers(file.Path) && !slices.Contains(start.Dirty, file) && !commit.Has(file)
	}
	var nearest *record.Record
	least := math.MaxInt
	for _, r := range runs {
		distance, isAncestor := commit.Distance(r.Commit)
		if isAncestor && distance < least && r.DirtyCount == len(r.Dirty) && !slices.ContainsFunc(r.Dirty, leftBehind) && start.Accepts(r) {
			nearest, least = r, distance
		}
	}
	return nearest
}

// FailingAtBase returns those of a run's failed tests that also failed in a run
// of the same command on the base's content. Scope is the check's.
func (p *Present) FailingAtBase(failed *record.Record, scope gitstate.Scope) []string {
	run := failed.Run
	sameCommand := func(r *record.Record) bool {
		return r.Commit != "" && r.Run.Identity().Command == run.Identity().Command && r.Run.Inputs.After == r.Run.Inputs.Before
	}
	runs := list.Filter(p.Project.Store.RecentTestRuns(run.Check, true), sameCommand)
	inputs, err := p.Manifest(scope)
	if err != nil || len(runs) == 0 {
		return nil
	}
	base, err := p.base()
	if err != nil {
		return nil
	}
	commit := baseline.OpenCommit(p.ctx, p.Project.Tree.Root, base.Commit)
	defer commit.Close()
	for _, r := range runs {
		if base.OnBranch && r.Run.Inputs.Before == run.Inputs.Before {
			continue // with no change, there is no other base to speak of
		}
		if r.DirtyCount == len(r.Dirty) && commit.Equals(r.Commit, r.Dirty, inputs.Covers) {
			there := p.failedTests(r)
			return list.Filter(p.failedTests(failed), func(name string) bool {
				_, found := slices.BinarySearch(there, name)
				return found
			})
		}
	}
	return nil
}

// base returns the base that the options name, else the default one.
func (p *Present) base() (baseline.DefaultBase, error) {
	if p.Options.Base != "" {
		return baseline.DefaultBase{Commit: p.Options.Base}, nil
	}
	return p.defaultBase.Get(p.Project.Tree.Root, func(root string) (baseline.DefaultBase, error) { return baseline.Default(p.ctx, root) })
}

// failedTests returns the sorted names of a run's failed tests, as far as known.
func (p *Present) failedTests(r *record.Record) []string {
	tests := r.Run.Tests
	names := slices.Clone(tests.Failing)
	if len(names) < tests.Failed {
		outcomes, _ := p.TestOutcomes(tests.Outcomes) // without them, the first few must do
		for test := range outcomes.All() {
			if test.Outcome == testresult.Failed {
				names = append(names, test.Name)
			}
		}
	}
	return list.SortedSet(names)
}
