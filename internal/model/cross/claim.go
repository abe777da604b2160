package cross

import (
	"slices"

	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// NoticedBy reports whether a test that one of a claim's --test patterns names
// failed on the old code.
func (r *Result) NoticedBy(patterns []string) bool {
	return r.Outcome == report.OutcomeNoticed && slices.ContainsFunc(r.Noticed, func(f Failure) bool {
		return slices.ContainsFunc(patterns, testresult.Test{Name: f.Test, Suite: f.Suite}.Matches)
	})
}

// WhyNotNoticedBy says what those tests did instead, and whether that leaves
// the question to a reviewer.
func (r *Result) WhyNotNoticedBy(patterns []string) (why string, forReviewer bool) {
	isCited := func(test testresult.Test) bool { return slices.ContainsFunc(patterns, test.Matches) }
	switch {
	case r.Outcome == report.OutcomeUnknown || len(r.Unjudged) > 0:
		return "the crosscheck could not tell", true
	case r.didNotBuild(isCited):
		return "does not build or start there", true
	case slices.ContainsFunc(r.NotExamined, func(name string) bool { return isCited(testresult.Test{Name: name}) }):
		return "was not examined, since it cannot be parted from the code", false
	case r.Outcome == report.OutcomeUnreached || r.Why == sameAsBase:
		return r.Why, false
	default:
		return "did not fail there", false
	}
}

// didNotBuild reports whether a wanted test did not build or start on the old code.
func (r *Result) didNotBuild(wanted func(testresult.Test) bool) bool {
	for suite, names := range r.NotBuilt {
		for _, name := range names {
			if wanted(testresult.Test{Name: suite + name, Suite: suite}) {
				return true
			}
		}
	}
	return false
}
