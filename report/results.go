package report

import (
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/keyid"
)

// Outcome is the result of one run of a check, or of one step of an effect.
type Outcome struct {
	// Item judges this run alone.
	Item Item `json:"item"`
	// Status is the command's exit status, or 1 where that is 0 and the run
	// does not verify.
	Status int `json:"status"`
}

// Status returns the first status that is not 0, if there is one.
func Status(outcomes []Outcome) int {
	for _, o := range outcomes {
		if o.Status != 0 {
			return o.Status
		}
	}
	return 0
}

// Ran is the result of running checks.
type Ran struct {
	// Outcomes are in the order of the runs.
	Outcomes []Outcome `json:"outcomes"`
	// Claim is the claim that rests on the runs, as it stands after them.
	Claim *Item `json:"claim,omitempty"`
}

// Confirmed is the result of confirming claims.
type Confirmed struct {
	// Outcomes are those of the claims' checks, which were run again.
	Outcomes []Outcome `json:"outcomes"`
	// Items are those that were pinned anew, as they stand now.
	Items []Item `json:"items"`
	// Refused names those with a check or a test that did not pass. Their pins stay.
	Refused []string `json:"refused"`
}

// Status is the exit code: that of the checks, or 1 where they passed and a
// claim was refused all the same.
func (c Confirmed) Status() int {
	if status := Status(c.Outcomes); status != 0 || len(c.Refused) == 0 {
		return status
	}
	return 1
}

// Dropped says what an item was when it was dropped.
type Dropped struct {
	ID string `json:"id"`
	// Verdict is empty for a todo, a guess or a note.
	Verdict Verdict `json:"verdict,omitempty"`
	// Stays marks a check that is still judged, since it is required or cited.
	Stays bool `json:"stays,omitempty"`
}

// TaskSummary describes a task without judging it.
type TaskSummary struct {
	Name string `json:"name"`
	// Current marks the task that the worktree is on.
	Current bool `json:"current"`
	// Closed says that the task has no record since it was closed.
	Closed bool `json:"closed"`
	// Records, Claims and Checks count what no close has retired.
	Records int `json:"records"`
	Claims  int `json:"claims"`
	Checks  int `json:"checks"`
	// UpdatedAt is zero for a task without records.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// Next is the next action in the newest checkpoint.
	Next string `json:"next,omitempty"`
}

// Shown is one item with its past.
type Shown struct {
	ID string `json:"id"`
	// Item is nil for what is not judged: a guess, a todo, a single record, or
	// something superseded or dropped.
	Item *Item `json:"item,omitempty"`
	// History is the item's runs, steps or corrections, oldest first.
	History []Event `json:"history"`
}

// Event is one record as history shows it: what, who, when and at which commit.
type Event struct {
	// Record is the record's ID.
	Record string `json:"record"`
	// Type is the kind of record, or "guess" or "confirm" for a claim that is one.
	Type string `json:"type"`
	// ID is that of the item which the record is about.
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	// Details lists what the record pins.
	Details []string  `json:"details"`
	At      time.Time `json:"at"`
	Commit  string    `json:"commit,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	// Key is the signing.KeyID of the machine that wrote the record.
	Key   keyid.KeyID `json:"key"`
	Trust Trust       `json:"trust"`
	// Agent names the coding agent that was at work, if any.
	Agent string `json:"agent,omitempty"`
	// Dirty lists the uncommitted files of a run or a checkpoint.
	Dirty []gitstate.DirtyFile `json:"dirty,omitempty"`
}

// Sent says what an export or a push came to.
type Sent struct {
	Task string `json:"task"`
	// To is the file that was written, or the remote.
	To string `json:"to"`
	// Ref is set by a push.
	Ref string `json:"ref,omitempty"`
	// Records counts those that were new there, or had a new signature.
	Records int `json:"records"`
	// Borrowed counts those of them that are runs of other tasks.
	Borrowed int `json:"borrowed"`
	Logs     int `json:"logs"`
	// Bytes is zero where nothing was new, and so nothing was written.
	Bytes    int      `json:"bytes"`
	Warnings []string `json:"warnings"`
}

// Received says what an import or a pull brought.
type Received struct {
	// Tasks lists, by name, those of which something came that was not in the store.
	Tasks    []Arrival `json:"tasks"`
	Warnings []string  `json:"warnings"`
}

// Arrival is what came for one task.
type Arrival struct {
	Task string `json:"task"`
	// Records counts those that were not known here. It is zero where only
	// logs, signatures or further copies came.
	Records int `json:"records"`
}
