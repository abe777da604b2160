package report

// Crosscheck is what the new tests made of the old code, and the old tests of
// the new code.
type Crosscheck struct {
	// Base is the commit that holds the old code and the old tests.
	Base    string            `json:"base"`
	Outcome CrosscheckOutcome `json:"outcome"`
	// NoticedBy names the tests that pass now and failed on the old code.
	NoticedBy []string `json:"noticed_by"`
	// Findings are sorted gravest first.
	Findings []Finding `json:"findings"`
}

// Finding is what a change did to one old test.
type Finding struct {
	Test string      `json:"test"`
	Kind FindingKind `json:"finding"`
	// Failure is the first line of the old form's failure on the new code.
	Failure string `json:"failure,omitempty"`
	// Gone says that the test is now absent or skipped.
	Gone bool `json:"gone,omitempty"`
	// Accepted is the reason that the author gave with --accept.
	Accepted string `json:"accepted,omitempty"`
}
