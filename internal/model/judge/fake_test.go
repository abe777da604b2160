package judge_test

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/tree/split"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

const (
	ownKey = signing.KeyID("own")
	// present is the content that the tree has unless a case says otherwise.
	present = gitstate.Digest("present")
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// world is a task's records and a judge.Present, both made up.
type world struct {
	config  config.Config
	records []*record.Record
	damage  []record.Damage
	// heads are the parents of the next record.
	heads []record.ID

	content      judge.Content
	requirements map[spec.Ref]string
	files        map[string]gitstate.Digest
	lostBlobs    bool
	otherValue   bool
	lenders      []*ledger.Task
	outcomes     map[gitstate.Digest]*testresult.Outcomes
	made         int
}

func newWorld() *world {
	return &world{
		content:      judge.Content{Root: present},
		requirements: map[spec.Ref]string{"SPEC.md#a": "at most twice"},
		files:        map[string]gitstate.Digest{"out": "built"},
	}
}

func (w *world) add(r record.Record) *record.Record {
	w.made++
	r.ID, r.Task, r.Parents, r.Stored = record.IDOf(fmt.Append(nil, w.made)), "main", w.heads, true
	r.Signers = []signing.KeyID{ownKey}
	w.records, w.heads = append(w.records, &r), []record.ID{r.ID}
	return &r
}

// run adds a passing run of "unit" on the present content, as changed by edits.
func (w *world) run(edits ...func(*evidence.Run)) *record.Record {
	run := &evidence.Run{
		Check: "unit", Definition: evidence.Definition{Command: []string{"test"}, Dir: "."},
		Inputs: evidence.Inputs{Before: present, After: present, Files: 1}, FinishedAt: now.Add(-time.Hour),
	}
	for _, edit := range edits {
		edit(run)
	}
	return w.add(record.Record{Run: run})
}

func fails(r *evidence.Run) { r.ExitStatus = 1 }

func earlier(r *evidence.Run) { r.Inputs.Before, r.Inputs.After = "earlier", "earlier" }

// claim adds the claim "c" on "unit" and SPEC.md#a, as changed by edits.
func (w *world) claim(edits ...func(*record.Claim)) {
	claim := &record.Claim{
		ID: "c", Text: "It works", Requirements: []pin.Requirement{{Ref: "SPEC.md#a", Text: "at most twice"}},
		Checks: []record.CheckPin{{Name: "unit", Command: evidence.Definition{Command: []string{"test"}, Dir: "."}.Identity().Command}},
	}
	for _, edit := range edits {
		edit(claim)
	}
	w.add(record.Record{Claim: claim})
}

// concurrently makes each step follow the same records.
func (w *world) concurrently(steps ...func()) {
	var heads []record.ID
	start := w.heads
	for _, step := range steps {
		w.heads = start
		step()
		heads = append(heads, w.heads...)
	}
	w.heads = heads
}

// lend moves the records that steps make into another task.
func (w *world) lend(name string, steps func()) {
	records, heads := w.records, w.heads
	w.records, w.heads = nil, nil
	steps()
	for _, r := range w.records {
		r.Task = name
	}
	w.lenders = append(w.lenders, ledger.New(name, w.records, nil))
	w.records, w.heads = records, heads
}

func (w *world) configure(check config.Check) {
	check.Argv, check.Dir = []string{"test"}, "."
	w.config.Checks = map[string]config.Check{"unit": check}
}

func (w *world) judge() *report.Report {
	j := judge.Judge{Config: &w.config, Present: w, Now: now, Key: ownKey}
	return j.Task(ledger.New("main", w.records, w.damage))
}

func (w *world) Requirement(ref spec.Ref) (spec.Requirement, error) {
	if text, ok := w.requirements[ref]; ok {
		return spec.Requirement{Ref: ref, Text: text}, nil
	}
	return spec.Requirement{}, spec.ErrNotFound
}

func (w *world) Requirements(ref spec.Ref) ([]spec.Requirement, error) {
	one, err := w.Requirement(ref)
	return []spec.Requirement{one}, err
}

func (w *world) Moved(pin.Requirement, bool) (spec.Requirement, bool) {
	return spec.Requirement{}, false
}

func (w *world) Digest(path string) (gitstate.Digest, error) {
	if digest, ok := w.files[path]; ok {
		return digest, nil
	}
	return "", fs.ErrNotExist
}

func (w *world) Artifact(string) (pin.Artifact, error) { return pin.Artifact{}, pin.ErrOffline }

func (w *world) Content(gitstate.Scope) judge.Content { return w.content }

// Changes names nothing, as when a manifest is lost: no verdict may rest on it.
func (w *world) Changes(gitstate.Scope, gitstate.Digest) []gitstate.Change { return nil }

func (w *world) Covers(gitstate.Scope, string) bool { return true }

func (w *world) Beyond(_, _ gitstate.Scope) []string { return nil }

func (w *world) ChangedSince(_ *record.Record, paths []string) (changed, unknown []string) {
	return paths, nil
}

func (w *world) RecentPasses(string) []*record.Record { return nil }

func (w *world) Program(_ evidence.Definition, ran string) (string, bool) { return ran, true }

func (w *world) Variable(v evidence.Variable) (bool, bool) { return !w.otherValue, v.Key == "" }

func (w *world) Tool(_, _ string, ranHere bool) (evidence.Tool, error) {
	if !ranHere {
		return evidence.Tool{}, judge.ErrUntrustedProbe
	}
	return evidence.Tool{Digest: "1.0"}, nil
}

func (w *world) Executable(path string) (gitstate.Digest, error) { return w.Digest(path) }

func (w *world) HasBlob(gitstate.Digest) bool { return !w.lostBlobs }

func (w *world) HasListedSigner(*record.Record) bool { return false }

func (w *world) MatchTest(blob gitstate.Digest, name string, _ func() []string) (judge.TestMatch, error) {
	if w.outcomes[blob] == nil {
		return judge.TestMatch{}, fs.ErrNotExist
	}
	return judge.MatchTests(w.outcomes[blob], []string{name})[name], nil
}

func (w *world) FailingAtBase(*record.Record, gitstate.Scope) []string { return nil }

func (w *world) Parts(evidence.Definition, gitstate.Scope) (*split.Graph, error) {
	return nil, errors.ErrUnsupported
}

func (w *world) TasksWithRun(string, gitstate.Digest) []*ledger.Task { return w.lenders }

func (w *world) BorrowedContents(string, string) []gitstate.Digest { return nil }
