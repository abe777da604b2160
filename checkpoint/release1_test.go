package checkpoint_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/signing"
)

// This uses the result types as a program written against the first release
// could. They have since moved to package report, where .ci/apidiff cannot follow.
func TestResultsOfTheFirstReleaseKeepTheirFieldsAndMethods(t *testing.T) {
	reason := checkpoint.Reason{Verdict: checkpoint.Changed, Kind: "input", Subject: "a", Detail: "was edited", Line: 1, Check: "unit", Advice: "look", Fix: []string{"claimpin", "run", "unit"}}
	item := checkpoint.Item{
		Type: "claim", ID: "c", Text: "Done", Verdict: checkpoint.Verified, Reasons: []checkpoint.Reason{reason},
		Warnings: []checkpoint.Warning{{Kind: "flaky", Detail: "d"}}, Fix: nil, Blocking: new(true),
		Checks: []string{"unit"}, Requirements: []string{"S#a"}, Run: nil, Destination: "there", Note: nil,
	}
	item.Settle(checkpoint.Verified)
	entries := []checkpoint.Entry{{ID: "e", Text: "t", By: "b", Note: nil}}
	saved := checkpoint.Checkpoint{ID: "i", SavedAt: time.Now(), Commit: "c", Branch: "b", Dirty: []string{"a"}, Summary: "s", Next: "n", SummaryFrom: nil, NextFrom: nil}
	saved.Drift.Head, saved.Drift.Ahead, saved.Drift.Behind, saved.Drift.Files = "h", 1, 1, []string{"a"}
	r := checkpoint.Report{
		Version: 1, Task: "t", OK: true, Warnings: item.Warnings, Checkpoint: &saved, Items: []checkpoint.Item{item.Listed()},
		Guesses: entries, Todos: entries, Superseded: entries, Unchecked: entries, OtherTasks: []string{"o"},
	}
	r.Finish()
	if r.ExitCode() != 1 || !item.Blocks() || item.Verdict.Passes() || item.Verdict.Compare(checkpoint.Verified) >= 0 {
		t.Errorf("a changed claim passes: %+v", r)
	}
	if got := []string{reason.String(), item.Advice(), item.Fix.String()}; !slices.Equal(got, []string{"input a was edited", "look", "claimpin run unit"}) {
		t.Errorf("got %q", got)
	}

	outcomes := []checkpoint.Outcome{{Item: item, Status: 3}}
	event := checkpoint.Event{
		Record: "r", Type: "run", ID: "i", Text: "t", Details: []string{"d"}, At: time.Now(), Commit: "c", Branch: "b",
		Key: signing.KeyID("k"), Trust: "local", Agent: "a", Dirty: []gitstate.DirtyFile{{Path: "a"}},
	}
	data, err := json.Marshal(struct {
		A checkpoint.Ran
		B checkpoint.Confirmed
		C checkpoint.Dropped
		D checkpoint.Shown
		E checkpoint.Summary
	}{
		checkpoint.Ran{Outcomes: outcomes, Claim: &item},
		checkpoint.Confirmed{Outcomes: outcomes, Items: r.Items, Refused: []string{"c"}},
		checkpoint.Dropped{ID: "c", Verdict: checkpoint.Failed, Stays: true},
		checkpoint.Shown{ID: "c", Item: &item, History: []checkpoint.Event{event}},
		checkpoint.Summary{Name: "n", Current: true, Closed: true, Records: 1, Claims: 1, Checks: 1, UpdatedAt: time.Now(), Next: "n"},
	})
	for _, name := range []string{"outcomes", "claim", "refused", "stays", "history", "updated_at"} {
		if err != nil || !strings.Contains(string(data), `"`+name+`":`) {
			t.Errorf("the JSON lacks %q: %v", name, err)
		}
	}
	if status := checkpoint.Status(outcomes); status != 3 {
		t.Errorf("the status is %d", status)
	}
}
