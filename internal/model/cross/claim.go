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
	if r.Outcome == report.OutcomeUnknown || len(r.Unjudged) > 0 {
		return "the crosscheck could not tell", true
	}
	for suite, names := range r.NotBuilt {
		for _, name := range names {
			if slices.ContainsFunc(patterns, testresult.Test{Name: suite + name, Suite: suite}.Matches) {
				return "does not build or start there", true
			}
		}
	}
	for _, name := range r.NotExamined {
		if slices.ContainsFunc(patterns, testresult.Test{Name: name}.Matches) {
			return "was not examined, since it cannot be parted from the code", false
		}
	}
	if r.Outcome == report.OutcomeUnreached {
		return r.Why, false
	}
	return "did not fail there", false
}
