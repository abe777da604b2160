package observe

import (
	"io/fs"
	"maps"
	"runtime/debug"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/state/store"
)

// cacheMatchesFrom is how many tests a run must name before reading its list
// takes longer than reading a cache.
const cacheMatchesFrom = 2000

// TestOutcomes reads the list of tests that a run stored under that digest.
func (p *Present) TestOutcomes(blob gitstate.Digest) (*testresult.Outcomes, error) {
	return p.outcomes.Get(blob, func(blob gitstate.Digest) (*testresult.Outcomes, error) {
		data, err := p.Project.Store.Blob(blob)
		if err != nil {
			return nil, err
		}
		return testresult.ParseOutcomes(data)
	})
}

// knownMatches holds the names that were looked up in one list of tests.
type knownMatches struct {
	// Release looked them up. Another may match names by other rules.
	Release string
	ByName  map[string]judge.TestMatch
}

// MatchTest looks a name up in a run's list of tests. Where it has to read the
// list, it looks up the likely names too, and caches all the answers.
func (p *Present) MatchTest(blob gitstate.Digest, name string, likely func() []string) (judge.TestMatch, error) {
	cache := "tests-" + string(blob)
	known, err := p.matches.Get(blob, func(gitstate.Digest) (knownMatches, error) {
		if !p.HasBlob(blob) {
			return knownMatches{}, fs.ErrNotExist
		}
		if cached := store.ReadCache[knownMatches](p.Project.Store, cache); cached.ByName != nil && cached.Release == release() {
			return cached, nil
		}
		return knownMatches{Release: release(), ByName: map[string]judge.TestMatch{}}, nil
	})
	if match, ok := known.ByName[name]; ok || err != nil {
		return match, err
	}
	outcomes, err := p.TestOutcomes(blob)
	if err != nil {
		return judge.TestMatch{}, err
	}
	names := list.Filter(list.Distinct(append(likely(), name)), func(name string) bool {
		_, ok := known.ByName[name]
		return !ok
	})
	maps.Copy(known.ByName, judge.MatchTests(outcomes, names))
	if outcomes.Len() >= cacheMatchesFrom {
		store.WriteCache(p.Project.Store, cache, known)
	}
	return known.ByName[name], nil
}

func release() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}
