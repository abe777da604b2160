package judge_test

import (
	"slices"
	"testing"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

var gateRun = report.Claimpin("gate", "--run")

// gate judges the world as the merge gate does, asking for the configured checks.
func (w *world) gate(fresh *record.Record, requirements ...spec.Requirement) *report.Report {
	j := judge.Judge{Config: &w.config, Present: w, Now: now, Key: ownKey, Policy: judge.Policy{
		ListedSignersOnly: true, ConfiguredChecksOnly: true, AllRuns: true, SkipArtifacts: true, Rerun: gateRun,
		AtBase: func(r *record.Record) bool { return r.Branch == "base" }, Fresh: map[record.ID]bool{},
	}}
	if fresh != nil {
		j.Policy.Fresh[fresh.ID] = true
	}
	var checks []string
	for name := range w.config.Checks {
		checks = append(checks, name)
	}
	r := j.Change([]*ledger.Task{ledger.New("main", w.records, w.damage)}, checks, requirements)
	r.Finish()
	return r
}

func item(t *testing.T, r *report.Report, id string) report.Item {
	t.Helper()
	at := slices.IndexFunc(r.Items, func(item report.Item) bool { return item.ID == id })
	if at < 0 {
		t.Fatalf("no item %s in %+v", id, r.Items)
	}
	return r.Items[at]
}

func TestTheGateIsStricterThanVerify(t *testing.T) {
	for name, c := range map[string]struct {
		steps        func(*world)
		verify, gate report.Verdict
	}{
		"a foreign signer": {func(w *world) { foreign(w.run()) }, report.Verified, report.Untrusted},
		"a failure in another task": {func(w *world) {
			w.run()
			w.lend("other", func() { w.run(fails) })
		}, report.Verified, report.Failed},
		"a dropped failure": {func(w *world) {
			w.run(fails)
			w.add(record.Record{Drop: &record.Drop{ID: "unit"}})
		}, report.NeverRun, report.Failed},
		"an artifact that this checkout lacks": {func(w *world) {
			w.run(func(r *evidence.Run) { r.Artifacts = []evidence.Artifact{{Path: "absent", Digest: "built"}} })
		}, report.Missing, report.Verified},
	} {
		w := newWorld()
		w.configure(config.Check{Required: config.Always})
		c.steps(w)
		if verify, gate := item(t, w.judge(), "unit").Verdict, item(t, w.gate(nil), "unit").Verdict; verify != c.verify || gate != c.gate {
			t.Errorf("%s: verify says %s and the gate %s; want %s and %s", name, verify, gate, c.verify, c.gate)
		}
	}
}

func TestAFreshRunOutranksAllOthers(t *testing.T) {
	w := newWorld()
	w.configure(config.Check{})
	w.lend("other", func() { w.run(fails) })
	fresh := w.run()
	foreign(fresh)
	if r := w.gate(fresh); !r.OK {
		t.Errorf("got %+v", r.Items)
	}
}

func TestEveryFixAtTheGateIsItsOwnRun(t *testing.T) {
	w := newWorld()
	w.configure(config.Check{})
	w.run(earlier)
	w.claim()
	r := w.gate(nil, spec.Requirement{Ref: "SPEC.md#a"})
	for _, id := range []string{"unit", "c", "SPEC.md#a"} {
		if got := item(t, r, id); !slices.Equal(got.Fix, gateRun) || !slices.Equal(got.Reasons[0].Fix, gateRun) {
			t.Errorf("%s has the fix %s", id, got.Fix)
		}
	}
}

func TestACheckOutsideThePolicyBlocksOnlyByFailing(t *testing.T) {
	w := newWorld()
	w.run()
	w.claim()
	if r := w.gate(nil); !r.OK || item(t, r, "c").Verdict != report.Untrusted {
		t.Errorf("after a pass: %+v", r.Items)
	}
	if w.gate(nil, spec.Requirement{Ref: "SPEC.md#a"}).OK {
		t.Error("its claim answers a requirement")
	}
	w.run(fails)
	if w.gate(nil).OK {
		t.Error("a failure passes")
	}
}

func TestAClaimOfTheBaseIsNotJudged(t *testing.T) {
	w := newWorld()
	w.claim()
	w.records[0].Branch = "base"
	if items := w.gate(nil).Items; len(items) != 0 {
		t.Errorf("got %+v", items)
	}
}
