package cross

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// Bounds on a Result's lists. Findings about tests that failed are all kept.
const (
	maxListed   = 200
	maxNewTests = 5000
	maxMessages = 10
	// maxInSentence is how many names a sentence holds.
	maxInSentence = 3
)

// Result is what a crosscheck found. Its JSON is part of the stored format.
type Result struct {
	Outcome report.CrosscheckOutcome `json:"outcome"`
	// Why explains each outcome but "noticed". Advice may say what to do about it.
	Why    string `json:"why,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Noticed holds the tests that pass now and failed on the old code.
	Noticed []Failure `json:"noticed,omitempty"`
	// NotBuilt holds the tests that pass now and did not build or start on the
	// old code: by suite, the rest of each name.
	NotBuilt map[string][]string `json:"not_built,omitempty"`
	// NotExamined names tests that are swapped along with the code.
	NotExamined []string `json:"not_examined,omitempty"`

	// Findings are sorted gravest first. Unlisted counts those left out, by kind.
	Findings []report.Finding           `json:"findings,omitempty"`
	Unlisted map[report.FindingKind]int `json:"unlisted,omitempty"`
	// WhyUnbuilt is what kept old tests from running on the new code.
	WhyUnbuilt string `json:"why_unbuilt,omitempty"`
	// Unjudged names the old tests that fail, where the outcome is "unreached".
	Unjudged []string `json:"unjudged,omitempty"`
}

// Failure is a test that failed, with the first line of its message.
type Failure struct {
	Test    string `json:"test"`
	Suite   string `json:"suite,omitempty"`
	Message string `json:"message,omitempty"`
}

var gravestFirst = []report.FindingKind{report.Loosened, report.Silenced, report.Rewritten, report.Unbuilt, report.Removed}

// compareFindings puts the gravest first, and among those the tests that are gone.
func compareFindings(a, b report.Finding) int {
	switch {
	case a.Kind != b.Kind:
		return slices.Index(gravestFirst, a.Kind) - slices.Index(gravestFirst, b.Kind)
	case a.Gone == b.Gone:
		return strings.Compare(a.Test, b.Test)
	case a.Gone:
		return -1
	default:
		return 1
	}
}

func (r *Result) setFindings(findings []report.Finding) {
	slices.SortFunc(findings, compareFindings)
	listed := map[report.FindingKind]int{}
	for _, f := range findings {
		listed[f.Kind]++
		if listed[f.Kind] <= maxListed || f.Kind != report.Unbuilt && f.Kind != report.Removed {
			r.Findings = append(r.Findings, f)
			continue
		}
		if r.Unlisted == nil {
			r.Unlisted = map[report.FindingKind]int{}
		}
		r.Unlisted[f.Kind]++
	}
}

// Accept gives the author's reason for the findings whose test a pattern names,
// and returns how many there are. The pattern is one for --test, or a full name.
func (r *Result) Accept(pattern, why string) int {
	r.Findings = slices.Clone(r.Findings)
	count := 0
	for i, f := range r.Findings {
		if f.Test == pattern || (testresult.Test{Name: f.Test}).Matches(pattern) {
			r.Findings[i].Accepted = why
			count++
		}
	}
	return count
}

// KeepAccepted takes over the reasons of an earlier result about the same old
// tests, for each finding that is still the same.
func (r *Result) KeepAccepted(earlier Result) {
	reasons := map[report.Finding]string{}
	for _, f := range earlier.Findings {
		reasons[report.Finding{Test: f.Test, Kind: f.Kind}] = f.Accepted
	}
	r.Findings = slices.Clone(r.Findings)
	for i, f := range r.Findings {
		r.Findings[i].Accepted = cmp.Or(reasons[report.Finding{Test: f.Test, Kind: f.Kind}], f.Accepted)
	}
}

// Some names the first few of a list, and counts the rest.
func Some(names []string) string { return someOf(names, len(names)) }

func someOf(names []string, total int) string { return plain.SomeOf(names, maxInSentence, total) }
