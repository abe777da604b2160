package record

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/evidence"
)

func TestOnlyWhatVersion1WouldMisjudgeIsVersion2(t *testing.T) {
	for _, r := range samples() {
		if payload := sealed(t, r).Payload; r.Version() == V1 && !bytes.Contains(payload, []byte("/"+r.Kind()+`/v1"`)) {
			t.Errorf("a plain %s is sealed as %s", r.Kind(), payload)
		}
	}
	const run, claim = 0, 1
	if samples()[run].Version() != V1 || samples()[claim].Version() != V1 {
		t.Error("a plain run or claim is not version 1")
	}
	for name, c := range map[string]struct {
		sample int
		edit   func(*Record)
	}{
		"tests":           {claim, func(r *Record) { r.Claim.Tests = []string{"a"} }},
		"abandoned tests": {claim, func(r *Record) { r.Claim.AbandonedTests = []string{"a"} }},
		"fails before":    {claim, func(r *Record) { r.Claim.FailsBefore = true }},
		"cache":           {run, func(r *Record) { r.Run.Definition.Cache = evidence.CacheAllow }},
		"needs":           {run, func(r *Record) { r.Run.Definition.Needs = []string{"build"} }},
		"extra inputs":    {run, func(r *Record) { r.Run.Definition.ExtraInputs = []string{".env"} }},
	} {
		r := samples()[c.sample]
		c.edit(r)
		envelope := sealed(t, r)
		if !bytes.Contains(envelope.Payload, []byte("/"+r.Kind()+`/v2"`)) {
			t.Errorf("%s: sealed as %s", name, envelope.Payload)
		}
		if opened, err := Open(envelope); err != nil || !cmp.Equal(opened, r) {
			t.Errorf("%s: opens as %+v, %v", name, opened, err)
		}
	}
}
