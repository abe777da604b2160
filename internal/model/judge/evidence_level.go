package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// evidenceOf says how strong a verified claim's evidence is.
func evidenceOf(claim *report.Item) config.Evidence {
	switch {
	case claim.FailsBefore:
		return config.EvidenceFailsBefore
	case slices.ContainsFunc(claim.Tests, func(name string) bool { return !testresult.HasWildcard(name) }):
		return config.EvidenceTest
	default:
		return config.EvidenceCheck
	}
}

// weakEvidence completes a requirement's reason for a verified claim that has
// less evidence than the policy asks for. It reports false for any other.
func (j *Judge) weakEvidence(claim *report.Item, reason report.Reason) (report.Reason, bool) {
	if evidenceOf(claim) >= j.Policy.Evidence {
		return reason, false
	}
	restate := []string{"claim", claim.Text, "--id", claim.ID}
	for _, check := range claim.Checks {
		restate = append(restate, "--check", check)
	}
	if j.Policy.Evidence == config.EvidenceFailsBefore {
		reason.Detail, reason.Advice = "is not shown to fail without the change", ""
		restate = append(restate, "--fails-before")
	} else {
		reason.Detail, reason.Advice = "names no test, or only by a wildcard", "choose the test that shows it (`claimpin show "+claim.Checks[0]+" --tests`)"
		for _, test := range append(slices.Clone(claim.Tests), "NAME") {
			restate = append(restate, "--test", test)
		}
	}
	reason.Detail = "has the claim " + claim.ID + ", which " + reason.Detail + `; [gate] evidence is "` + j.Policy.Evidence.String() + `"`
	reason.Fix = j.fix(restate...)
	return reason, true
}
