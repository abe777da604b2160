package testresult

import (
	"maps"
	"slices"
	"strings"
)

// attempts follows a runner that prints every attempt of a test that it retries.
// It holds the tests whose last attempt so far failed.
type attempts map[entry]bool

// note names a test that passed or was skipped, and holds back one that failed.
// It returns the outcome, which is Flaky for a pass after a failure.
func (a *attempts) note(r *Result, outcome Outcome, prefix, name string) Outcome {
	test := entry{prefix: prefix, name: name}
	if outcome == Failed {
		if *a == nil {
			*a = attempts{}
		}
		if len(*a) < maxTracked {
			(*a)[test] = true
		} else if !(*a)[test] {
			r.name(Failed, prefix, name)
		}
		return Failed
	}
	if (*a)[test] && outcome.Passes() {
		delete(*a, test)
		outcome, r.Retried = Flaky, true
	}
	r.name(outcome, prefix, name)
	return outcome
}

// nameFailures names the tests whose last attempt failed.
func (a attempts) nameFailures(r *Result) {
	byName := func(x, y entry) int { return strings.Compare(x.fullName(), y.fullName()) }
	for _, test := range slices.SortedFunc(maps.Keys(a), byName) {
		r.name(Failed, test.prefix, test.name)
	}
}
