package judge_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

// outline is an item's verdict, the kinds of its reasons, and its warnings after a "+".
func outline(r *report.Report, id string) string {
	for _, item := range r.Items {
		if item.ID != id {
			continue
		}
		words := []string{string(item.Verdict)}
		for _, reason := range item.Reasons {
			words = append(words, string(reason.Kind))
		}
		for _, warning := range item.Warnings {
			words = append(words, "+"+string(warning.Kind))
		}
		return strings.Join(words, " ")
	}
	return "absent"
}

func tests(counts evidence.Tests) func(*evidence.Run) {
	return func(r *evidence.Run) { r.Tests = &counts }
}

func foreign(r *record.Record) { r.Signers, r.Stored = []signing.KeyID{"other"}, false }

func TestCheck(t *testing.T) {
	withLog := func(r *evidence.Run) { r.Log = "log" }
	withTool := func(r *evidence.Run) { r.Definition.Tools, r.Tools = []string{"v"}, []evidence.Tool{{Digest: "1.0"}} }
	withProgram := func(r *evidence.Run) { r.Executable = &evidence.Executable{Path: "out", Digest: "old"} }
	required := config.Check{Required: config.Always}
	for _, c := range []struct {
		name, want string
		build      func(*world)
	}{
		{"passed", "verified", func(w *world) { w.run() }},
		{"failed", "failed exit", func(w *world) { w.run(fails) }},
		{"required and never run", "never-run evidence", func(w *world) { w.configure(required) }},
		{"required only where affected", "absent", func(w *world) { w.configure(config.Check{Required: config.Affected}) }},
		{"other content", "changed input", func(w *world) { w.run(earlier) }},
		{"every reason, worst first", "failed exit input", func(w *world) { w.run(earlier, fails) }},
		{"older run on this content", "verified", func(w *world) { w.run(); w.run(earlier, fails) }},
		{"newer failure", "failed exit +flaky", func(w *world) { w.run(); w.run(fails) }},
		{"newer pass", "verified +flaky", func(w *world) { w.run(fails); w.run() }},
		{"concurrent runs", "failed exit +flaky", func(w *world) { w.concurrently(func() { w.run(fails) }, func() { w.run() }) }},
		{"a run that saw both", "verified +flaky", func(w *world) { w.concurrently(func() { w.run(fails) }, func() { w.run() }); w.run() }},
		{"edited during the run", "changed input", func(w *world) { w.run(func(r *evidence.Run) { r.Inputs.After = "other" }) }},
		{"unreadable input", "unknown input", func(w *world) {
			w.run()
			w.content.Unreadable = []gitstate.Unreadable{{Path: "a", Err: errors.New("denied")}}
		}},
		{"no scan", "unknown input", func(w *world) { w.run(); w.content.Root, w.content.Err = "", errors.New("no git") }},
		{"failure with exit 0", "failed tests", func(w *world) { w.run(tests(evidence.Tests{Failed: 1})) }},
		{"failure outside any test", "failed tests", func(w *world) { w.run(tests(evidence.Tests{Counted: true, Passed: 3, Problems: []string{"panic"}})) }},
		{"all skipped", "never-run tests", func(w *world) { w.run(tests(evidence.Tests{Counted: true, Skipped: 2})) }},
		{"no count", "verified", func(w *world) { w.run(tests(evidence.Tests{})) }},
		{"no count under min_tests", "unknown tests", func(w *world) { w.configure(config.Check{MinTests: 1}); w.run() }},
		{"under min_tests", "never-run tests", func(w *world) {
			w.configure(config.Check{MinTests: 3})
			w.run(tests(evidence.Tests{Counted: true, Passed: 2}))
		}},
		{"fewer tests", "verified +fewer-tests", func(w *world) { w.run(tests(evidence.Tests{Counted: true, Passed: 2, MostRan: 3})) }},
		{"report not written", "missing artifact", func(w *world) { w.run(func(r *evidence.Run) { r.Definition.Report = "r.xml" }) }},
		{"report cut off", "unknown tests", func(w *world) {
			w.run(func(r *evidence.Run) { r.Reports = []evidence.Report{{Path: "r", Error: "cut"}} })
		}},
		{"artifact differs", "changed artifact", func(w *world) {
			w.run(func(r *evidence.Run) { r.Artifacts = []evidence.Artifact{{Path: "out", Digest: "x"}} })
		}},
		{"artifact never made", "missing artifact", func(w *world) { w.run(func(r *evidence.Run) { r.Artifacts = []evidence.Artifact{{Path: "out"}} }) }},
		{"too old", "changed age", func(w *world) { w.configure(config.Check{MaxAge: time.Minute}); w.run() }},
		{"other definition", "changed definition", func(w *world) { w.configure(config.Check{Env: []string{"A"}}); w.run() }},
		{"log gone", "missing log", func(w *world) { w.run(withLog); w.lostBlobs = true }},
		{"log withheld", "verified +log-withheld", func(w *world) { foreign(w.run(withLog)); w.lostBlobs = true }},
		{"variable differs", "changed environment", func(w *world) {
			w.run(func(r *evidence.Run) { r.Env = []evidence.Variable{{Name: "A"}} })
			w.otherValue = true
		}},
		{"secret of another key", "unknown environment", func(w *world) {
			w.run(func(r *evidence.Run) { r.Env = []evidence.Variable{{Name: "A", Key: "other"}} })
		}},
		{"own probe", "verified", func(w *world) { w.run(withTool) }},
		{"stranger's probe", "unknown environment", func(w *world) { foreign(w.run(withTool)) }},
		{"stranger's probe under the identity of an own run", "unknown environment +flaky", func(w *world) {
			own := w.run(withTool, fails)
			foreign(w.run(withTool, func(r *evidence.Run) { r.Definition.Tools, r.Redacted = []string{"evil"}, new(own.Run.Identity()) }))
		}},
		{"program differs", "changed environment", func(w *world) { w.run(withProgram) }},
		{"program of another machine", "verified", func(w *world) { foreign(w.run(withProgram)) }},
		{"borrowed", "verified +borrowed", func(w *world) { w.run(earlier); w.lend("a", func() { w.run() }) }},
		{"own failure before a borrowed pass", "failed exit", func(w *world) { w.run(fails); w.lend("a", func() { w.run() }) }},
		{"worse of two lenders", "failed exit +borrowed +flaky", func(w *world) {
			w.configure(required)
			w.lend("a", func() { w.run() })
			w.lend("b", func() { w.run(fails) })
		}},
		{"interrupted run is not borrowed", "never-run evidence", func(w *world) {
			w.configure(required)
			w.lend("a", func() { w.run(fails, func(r *evidence.Run) { r.Interrupted = true }) })
		}},
		{"lender lost a record", "never-run evidence", func(w *world) {
			w.configure(required)
			w.lend("a", func() { w.heads = []record.ID{"lost"}; w.run() })
		}},
		{"lost record may be a failure", "missing record", func(w *world) {
			w.run()
			w.run(fails)
			w.add(record.Record{Checkpoint: &record.Checkpoint{}})
			w.records = slices.Delete(w.records, 1, 2)
		}},
		{"run after a lost record", "verified", func(w *world) { w.heads = []record.ID{"lost"}; w.run() }},
		{"dropped", "absent", func(w *world) { w.run(fails); w.add(record.Record{Drop: &record.Drop{ID: "unit"}}) }},
		{"dropping a failure revives no pass", "never-run evidence", func(w *world) {
			w.configure(required)
			w.lend("a", func() { w.run() })
			w.run()
			w.run(fails)
			w.add(record.Record{Drop: &record.Drop{ID: "unit"}})
		}},
		{"closed", "absent", func(w *world) { w.run(fails); w.add(record.Record{Close: &record.Close{}}) }},
		{"concurrent with a close", "failed exit", func(w *world) {
			w.concurrently(func() { w.run(fails) }, func() { w.add(record.Record{Close: &record.Close{}}) })
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld()
			c.build(w)
			if got := outline(w.judge(), "unit"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestClaim(t *testing.T) {
	onlyFile := func(c *record.Claim) { c.Checks, c.Files = nil, []pin.File{{Path: "out", Digest: "built"}} }
	reworded := func(c *record.Claim) { c.Requirements[0].Text = "at most once" }
	for _, c := range []struct {
		name, claim, requirement string
		build                    func(*world)
	}{
		{"holds", "verified", "verified", func(w *world) { w.run(); w.claim() }},
		{"repeats its check's reasons", "failed exit", "never-run requirement", func(w *world) { w.run(fails); w.claim() }},
		{"check never ran", "never-run evidence", "never-run requirement", func(w *world) { w.claim() }},
		{"no evidence", "never-run evidence", "never-run requirement", func(w *world) { w.claim(func(c *record.Claim) { c.Checks = nil }) }},
		{"a file answers no requirement", "unchanged", "never-run requirement", func(w *world) { w.claim(onlyFile) }},
		{"file gone", "missing file", "never-run requirement", func(w *world) { w.claim(onlyFile); w.files = nil }},
		{"requirement changed", "changed requirement", "never-run requirement", func(w *world) { w.claim(reworded); w.run() }},
		{"requirement gone", "missing requirement", "missing requirement", func(w *world) { w.run(); w.claim(); w.requirements = nil }},
		{"command changed", "changed definition", "never-run requirement", func(w *world) {
			w.claim()
			w.run(func(r *evidence.Run) { r.Definition.Command = []string{"true"} })
		}},
		{"check abandoned", "changed definition", "never-run requirement", func(w *world) {
			w.run()
			w.claim(func(c *record.Claim) { c.Abandoned = []record.CheckPin{{Name: "race"}} })
		}},
		{"forge not reached", "unknown evidence", "never-run requirement", func(w *world) {
			w.run()
			w.claim(func(c *record.Claim) { c.Evidence = []pin.Evidence{{Ref: "gitlab-job:1/2"}} })
		}},
		{"concurrent statements both count", "changed requirement", "never-run requirement", func(w *world) {
			w.run()
			w.concurrently(func() { w.claim(reworded) }, func() { w.claim() })
		}},
		{"a concurrent guess hides nothing", "changed requirement", "never-run requirement", func(w *world) {
			w.run()
			w.concurrently(func() { w.claim(reworded) }, func() { w.claim(func(c *record.Claim) { c.Guess = true }) })
		}},
		{"a guess is no item", "absent", "never-run requirement", func(w *world) { w.run(); w.claim(func(c *record.Claim) { c.Guess = true }) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld()
			w.add(record.Record{Require: &record.Require{Ref: "SPEC.md#a"}})
			c.build(w)
			r := w.judge()
			if got := outline(r, "c"); got != c.claim {
				t.Errorf("claim: got %q, want %q", got, c.claim)
			}
			if got := outline(r, "SPEC.md#a"); got != c.requirement {
				t.Errorf("requirement: got %q, want %q", got, c.requirement)
			}
		})
	}
}

func TestEffect(t *testing.T) {
	for _, c := range []struct {
		want       string
		concurrent bool
		outcomes   []record.EffectOutcome
	}{
		{"unknown effect", false, []record.EffectOutcome{record.Started}},
		{"verified", false, []record.EffectOutcome{record.Started, record.Done}},
		{"never-run effect", false, []record.EffectOutcome{record.Unclear, record.NotDone}},
		{"unknown effect", false, []record.EffectOutcome{"from a later release"}},
		{"unknown effect", true, []record.EffectOutcome{record.Done, record.Started}},
		{"unknown effect", true, []record.EffectOutcome{record.Done, record.NotDone}},
	} {
		w := newWorld()
		for _, outcome := range c.outcomes {
			if c.concurrent {
				w.heads = nil
			}
			w.add(record.Record{Effect: &record.Effect{Name: "publish", Outcome: outcome}})
		}
		if got := outline(w.judge(), "publish"); got != c.want {
			t.Errorf("%v (concurrent: %t): got %q, want %q", c.outcomes, c.concurrent, got, c.want)
		}
	}
}

func TestNothingToJudgeIsNoPass(t *testing.T) {
	w := newWorld()
	w.add(record.Record{Todo: &record.Todo{ID: "later"}})
	if r := w.judge(); r.OK || r.ExitCode() != 3 || len(r.Todos) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestReportDependsOnNeitherClocksNorReadingOrder(t *testing.T) {
	for seed := range uint64(300) {
		random, w := rand.New(rand.NewPCG(seed, 0)), newWorld()
		steps := []func(){
			func() { w.run() }, func() { w.run(fails) }, func() { w.run(earlier) }, func() { w.claim() },
			func() { w.claim(func(c *record.Claim) { c.Text, c.Requirements[0].Text = "Other words", "old" }) },
			func() { w.claim(func(c *record.Claim) { c.ID, c.Supersedes = "d", "c" }) },
			func() { w.add(record.Record{Drop: &record.Drop{ID: "c", Type: report.TypeClaim}}) },
			func() { w.add(record.Record{Effect: &record.Effect{Name: "e", Outcome: record.Done}}) },
			func() { w.add(record.Record{Effect: &record.Effect{Name: "e", Outcome: record.Started}}) },
		}
		for range 1 + random.IntN(12) {
			// Each writer has seen some of the earlier records.
			w.heads = nil
			for _, r := range w.records {
				if random.IntN(3) == 0 {
					w.heads = append(w.heads, r.ID)
				}
			}
			steps[random.IntN(len(steps))]()
		}
		want := w.judge()
		random.Shuffle(len(w.records), func(i, j int) { w.records[i], w.records[j] = w.records[j], w.records[i] })
		for _, r := range w.records {
			r.At = now.Add(time.Duration(random.Int64N(2000)-1000) * time.Hour)
		}
		if diff := cmp.Diff(want, w.judge()); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}
