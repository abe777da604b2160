package judge_test

import (
	"math/rand/v2"
	"testing"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// randomChange makes a task in any state, with the claim "c". The same seed
// gives the same task, to which more adds evidence.
func randomChange(seed uint64, more func(*world, *record.Claim)) *report.Report {
	random := rand.New(rand.NewPCG(seed, 0))
	sometimes := func() bool { return random.IntN(4) == 0 }
	w := newWorld()
	w.configure(config.Check{Required: config.Always})
	for range random.IntN(3) {
		run := w.run([]func(*evidence.Run){fails, earlier, func(*evidence.Run) {}, func(*evidence.Run) {}}[random.IntN(4)])
		if sometimes() {
			foreign(run)
		}
	}
	if sometimes() {
		w.requirements["SPEC.md#a"] = "never"
	}
	onFile, onCheck := sometimes(), !sometimes()
	w.claim(func(c *record.Claim) {
		if onFile {
			c.Files = []pin.File{{Path: "out", Digest: "built"}}
		}
		if onFile && !onCheck {
			c.Checks = nil
		}
		more(w, c)
	})
	return w.gate(nil, spec.Requirement{Ref: "SPEC.md#a"})
}

// moreEvidence adds something that has not failed.
var moreEvidence = map[string]func(*world, *record.Claim){
	"a side check that passed":     func(w *world, c *record.Claim) { w.run(narrow); citeNarrow(c, "") },
	"a side check that is stale":   func(w *world, c *record.Claim) { w.run(narrow, earlier); citeNarrow(c, "") },
	"a side check that never ran":  func(_ *world, c *record.Claim) { citeNarrow(c, "") },
	"a side check that was edited": func(w *world, c *record.Claim) { w.run(narrow); citeNarrow(c, "another command") },
	"a stranger's side check":      func(w *world, c *record.Claim) { foreign(w.run(narrow)); citeNarrow(c, "") },
	"an intact file":               func(_ *world, c *record.Claim) { c.Files = []pin.File{{Path: "out", Digest: "built"}} },
	"a weak second claim": func(w *world, _ *record.Claim) {
		w.claim(func(other *record.Claim) { other.ID, other.Checks = "other", []record.CheckPin{{Name: "narrow"}} })
	},
}

func narrow(r *evidence.Run) { r.Check = "narrow" }

func citeNarrow(c *record.Claim, command gitstate.Digest) {
	c.Checks = append(c.Checks, record.CheckPin{Name: "narrow", Command: command})
}

func TestMoreEvidenceNeverMakesAClaimWorseAtTheGate(t *testing.T) {
	for seed := range uint64(200) {
		before := randomChange(seed, func(*world, *record.Claim) {})
		for name, more := range moreEvidence {
			after := randomChange(seed, more)
			for _, id := range []string{"c", "SPEC.md#a"} {
				if was, is := item(t, before, id).Verdict, item(t, after, id).Verdict; is.Compare(was) < 0 {
					t.Fatalf("seed %d: with %s, %s went from %s to %s", seed, name, id, was, is)
				}
			}
			if before.OK && !after.OK {
				t.Fatalf("seed %d: with %s, the gate blocks", seed, name)
			}
		}
	}
}

func TestEveryBlockingItemOfAChangeHasAFix(t *testing.T) {
	for seed := range uint64(200) {
		for name, more := range moreEvidence {
			for _, judged := range randomChange(seed, more).Items {
				if judged.Blocks() && len(judged.Fix) == 0 {
					t.Fatalf("seed %d: with %s, %s has no fix: %+v", seed, name, judged.ID, judged.Reasons)
				}
			}
		}
	}
}
