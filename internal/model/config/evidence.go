package config

// Evidence is how much a claim must rest on to answer a required requirement.
// A greater value asks for more.
type Evidence int

// The values of "gate.evidence".
const (
	EvidenceCheck Evidence = iota
	EvidenceTest
	EvidenceFailsBefore
)

// String returns the value as the config spells it, without quotes.
func (e Evidence) String() string {
	return [...]string{EvidenceCheck: "check", EvidenceTest: "test", EvidenceFailsBefore: "fails-before"}[e]
}

func readEvidence(gate table) Evidence {
	for level := range EvidenceFailsBefore + 1 {
		if gate.fields["evidence"] == level.String() {
			return level
		}
	}
	if gate.fields["evidence"] != nil {
		gate.fail("evidence", `must be "check", "test" or "fails-before"`, `for example: evidence = "test"`)
	}
	return EvidenceCheck
}
