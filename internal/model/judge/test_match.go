package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

const (
	// MaxTestsNamed is one more than a message shows, so that it can say "and more".
	MaxTestsNamed = 6
	// maxNearest bounds the names that are offered for one that matches nothing.
	maxNearest = 3
)

// TestMatch is what one run says of the tests that a name matches. It stays
// small however many tests the run has, so that it can be cached.
type TestMatch struct {
	// Passed counts the matches that passed, on a retry or not.
	Passed int
	// Failed, Skipped and Flaky name the first matches with that outcome.
	Failed, Skipped, Flaky []string
	// Failure is the message of the first that failed, if the runner gave one.
	Failure string
	// Nearest is set where nothing matches.
	Nearest []string
	// ByPackage divides the matches by testresult.PackageOf, for a split check.
	ByPackage map[string]TestMatch

	// Complete says that the run names every test. NamedNotPassed counts the
	// failed and skipped ones that it names, whether they match or not.
	Complete       bool
	NamedNotPassed int
	// LeftOut is the worst outcome among the tests for which the run had no room.
	LeftOut testresult.Outcome
}

// Found reports whether any test matches.
func (m TestMatch) Found() bool { return m.Passed+len(m.Failed)+len(m.Skipped) > 0 }

// MatchTests looks names up in the outcomes of a run.
func MatchTests(outcomes *testresult.Outcomes, names []string) map[string]TestMatch {
	run := TestMatch{Complete: outcomes.Complete(), LeftOut: outcomes.LeftOut()}
	for test := range outcomes.All() {
		if !test.Outcome.Passes() {
			run.NamedNotPassed++
		}
	}
	matches := make(map[string]TestMatch, len(names))
	for _, name := range names {
		match := run
		match.ByPackage = map[string]TestMatch{}
		for _, test := range outcomes.Match(name) {
			match.add(test)
			pkg := testresult.PackageOf(test.Suite)
			own := match.ByPackage[pkg]
			own.add(test)
			match.ByPackage[pkg] = own
		}
		if !match.Found() {
			match.Nearest = nearestTests(outcomes, name)
		}
		matches[name] = match
	}
	return matches
}

func (m *TestMatch) add(test testresult.Test) {
	note := func(names []string) []string { return list.First(append(names, test.Name), MaxTestsNamed) }
	switch test.Outcome {
	case testresult.Passed:
		m.Passed++
	case testresult.Flaky:
		m.Passed++
		m.Flaky = note(m.Flaky)
	case testresult.Skipped:
		m.Skipped = note(m.Skipped)
	default:
		if len(m.Failed) == 0 {
			m.Failure = test.Failure
		}
		m.Failed = note(m.Failed)
	}
}

func (m *TestMatch) merge(other TestMatch) {
	join := func(names, more []string) []string { return list.First(slices.Concat(names, more), MaxTestsNamed) }
	m.Passed, m.Failure = m.Passed+other.Passed, cmp.Or(m.Failure, other.Failure)
	m.Failed, m.Skipped, m.Flaky = join(m.Failed, other.Failed), join(m.Skipped, other.Skipped), join(m.Flaky, other.Flaky)
}

// nearestTests returns the full names of the tests that are most like a name.
func nearestTests(outcomes *testresult.Outcomes, name string) []string {
	type candidate struct {
		name     string
		distance int
	}
	const maxCompared = 80 // bytes; the distance takes quadratic time
	typed := strings.ToLower(strings.ReplaceAll(name, "*", ""))
	typed = typed[max(0, len(typed)-maxCompared):]
	var nearest []candidate
	for test := range outcomes.All() {
		end := strings.ToLower(comparedPart(test.Name, len(typed)))
		end = end[max(0, len(end)-maxCompared):]
		distance := levenshtein.ComputeDistance(typed, end)
		if len(nearest) == maxNearest && distance >= nearest[maxNearest-1].distance {
			continue
		}
		nearest = append(nearest, candidate{test.Name, distance})
		slices.SortStableFunc(nearest, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
		nearest = list.First(nearest, maxNearest)
	}
	var names []string
	for _, c := range nearest {
		names = append(names, c.name)
	}
	return names
}

// comparedPart returns the end of a test's name that someone who typed so many
// bytes would have meant: that after a separator, and closest in length.
func comparedPart(name string, size int) string {
	best := name
	gap := func(text string) int { return max(len(text)-size, size-len(text)) }
	for i := range len(name) {
		if end := name[i+1:]; strings.IndexByte("./:>", name[i]) >= 0 && end != "" && gap(end) < gap(best) {
			best = end
		}
	}
	return strings.TrimSpace(best)
}

// outcomesOf names the blob with the outcomes of a run's tests, if it has one.
func outcomesOf(run *evidence.Run) gitstate.Digest {
	if run.Tests == nil {
		return ""
	}
	return run.Tests.Outcomes
}
