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
	if j.Policy.Evidence == config.EvidenceFailsBefore {
		reason.Detail += "is not shown to fail without the change"
		reason.Fix = j.restateFix(claim, claim.Checks, nil, "--fails-before")
	} else {
		reason.Detail += "names no test, or only by a wildcard"
		reason.Advice = "choose the test that shows it (`claimpin show " + claim.Checks[0] + " --tests`)"
		reason.Fix = j.restateFix(claim, claim.Checks, claim.Tests, "--test", "NAME")
	}
	reason.Detail += `; [gate] evidence is "` + j.Policy.Evidence.String() + `"`
	return reason, true
}
