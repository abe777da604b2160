package gate

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/observe"
)

// compareParts compares the tests of a verified split check with those of the
// base's runs, part by part. It returns the sum of the tests, with what was lost.
func (g *gate) compareParts(check *judge.Check, start observe.Start) *evidence.Tests {
	present := g.recorder.Present
	now, lacking := map[string]judge.Share{}, map[string]bool{}
	for _, share := range check.Shares {
		for _, part := range share.Parts {
			now[part.Suite()], lacking[part.Name] = share, true
		}
	}
	// A package that the base has removed since its run is no loss of this change's.
	atBase := func(part evidence.Part) bool {
		_, exists := now[part.Suite()]
		return exists || slices.ContainsFunc(g.changed, func(d baseline.Difference) bool { return strings.HasPrefix(d.Path, part.Dir+"/") })
	}
	earlier := judge.NewestShares(present.StartRunsOfParts(check.Item.ID, check.Scope, start, lacking), atBase)
	tests := judge.CompareSums(check.Shares, earlier)
	for _, share := range earlier {
		then, _ := present.TestOutcomes(share.Run.Run.Tests.Outcomes) // without them, only counts are compared
		inShare := share.TestFilter()
		for test := range then.All() {
			holder, exists := now[testresult.PackageOf(test.Suite)]
			if test.Outcome != testresult.Skipped && inShare(test.Name) && (!exists || g.isLost(test.Name, holder.Run.Run.Tests)) {
				tests.Lost = list.First(append(tests.Lost, test.Name), judge.MaxTestsNamed)
			}
		}
	}
	return tests
}

// isLost reports whether a run of a test's part shows that the test did not run.
func (g *gate) isLost(name string, tests *evidence.Tests) bool {
	if tests == nil || !tests.ByPart {
		return false
	}
	outcomes, _ := g.recorder.Present.TestOutcomes(tests.Outcomes)
	test, found := outcomes.Find(name)
	return test.Outcome == testresult.Skipped || !found && outcomes.Complete()
}
