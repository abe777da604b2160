package main

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/claimpin/claimpin/internal/state/bundle"
)

// The first release reads these predicate types. It reports any other under the
// same prefix as unknown, and with it the whole export that holds one.
func TestTheFirstReleaseRefusesWhatItWouldMisjudge(t *testing.T) {
	ours := regexp.MustCompile(`^https://github.com/claimpin/claimpin/record/([^/]+)/`)
	read := regexp.MustCompile(`/(run|claim|todo|require|drop|effect|checkpoint|close)/v1$`)
	data, err := os.ReadFile("testdata/format2/export.intoto.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	export, err := bundle.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	var accepted, refused []string
	for _, envelope := range export.Envelopes {
		var statement struct {
			PredicateType string
			Predicate     struct{ ID, Check string }
		}
		if err := json.Unmarshal(envelope.Payload, &statement); err != nil {
			t.Fatal(err)
		}
		kind := ours.FindStringSubmatch(statement.PredicateType)
		if kind == nil {
			continue
		}
		name := kind[1] + " " + statement.Predicate.ID + statement.Predicate.Check
		if read.MatchString(statement.PredicateType) {
			accepted = append(accepted, name)
		} else {
			refused = append(refused, name)
		}
	}
	slices.Sort(accepted)
	slices.Sort(refused)
	if want := []string{"claim suite", "run build", "run unit"}; !slices.Equal(accepted, want) {
		t.Errorf("it reads %q, want %q", accepted, want)
	}
	want := []string{"claim delay", "claim jitter", "claim limit", "claim renamed", "claim renamed", "crosscheck unit", "run parts", "run smoke"}
	if !slices.Equal(refused, want) {
		t.Errorf("it refuses %q, want %q", refused, want)
	}
}
