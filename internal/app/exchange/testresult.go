package exchange

import (
	"encoding/json"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
)

const testResultType = "https://in-toto.io/attestation/test-result/v0.1"

// result is one of the three that in-toto knows.
type result string

const (
	passed result = "PASSED"
	warned result = "WARNED"
	failed result = "FAILED"
)

type testResultStatement struct {
	Type          string           `json:"_type"`
	Subject       []record.Subject `json:"subject"`
	PredicateType string           `json:"predicateType"`
	Predicate     struct {
		Result        result          `json:"result"`
		Configuration []configuration `json:"configuration"`
		FailedTests   []string        `json:"failedTests,omitempty"`
	} `json:"predicate"`
}

// configuration points at the run's record, which has the whole definition.
type configuration struct {
	record.Subject
	Annotations struct {
		Command []string `json:"command"`
		Commit  string   `json:"commit,omitempty"`
		Dirty   bool     `json:"dirty"`
		// Parts are all that the result is about, if the check is split.
		Parts []string `json:"parts,omitempty"`
	} `json:"annotations"`
}

// testResult returns a run as in-toto's standard statement, for tools that
// know nothing of claimpin. The bytes follow from the record alone, so every
// machine finds the statement that belongs to a run.
func testResult(r *record.Record) ([]byte, error) {
	s := testResultStatement{Type: record.StatementType, Subject: r.Subjects(), PredicateType: testResultType}
	c := configuration{Subject: record.Subject{Name: r.Run.Check, Digest: map[string]gitstate.Digest{"sha256": gitstate.Digest(r.ID)}}}
	c.Annotations.Command, c.Annotations.Commit = r.Run.Definition.Command, r.Commit
	c.Annotations.Dirty = len(r.Dirty) > 0
	for _, part := range r.Run.Parts {
		c.Annotations.Parts = append(c.Annotations.Parts, part.Name)
	}
	s.Predicate.Result, s.Predicate.Configuration = resultOf(r.Run), []configuration{c}
	if r.Run.Tests != nil {
		s.Predicate.FailedTests = r.Run.Tests.Failing
	}
	return json.Marshal(s)
}

// resultOf says FAILED for all doubt, since the format has no word for it.
func resultOf(run *evidence.Run) result {
	tests := run.Tests
	switch {
	case !judge.Passed(run):
		return failed
	case len(run.Inputs.Touched) > 0, tests != nil && len(tests.Lost) > 0:
		return warned
	default:
		return passed
	}
}
