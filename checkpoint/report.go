package checkpoint

import "github.com/claimpin/claimpin/report"

// The results of a Task's methods. Package report documents their fields.
type (
	// Report says which items hold now. It passes if OK is set.
	Report = report.Report
	// Item is a judged claim, check, requirement, effect or record.
	Item = report.Item
	// Reason is one cause of an item's verdict, with the command that clears it.
	Reason = report.Reason
	// Warning is worth knowing and changes no verdict.
	Warning = report.Warning
	// Entry is listed and never judged: a guess, a todo or a superseded claim.
	Entry = report.Entry
	// Checkpoint is a saved moment of a task.
	Checkpoint = report.Checkpoint
	// Verdict is the outcome for an item. Its zero value does not pass.
	Verdict = report.Verdict
	// Outcome is the result of one run.
	Outcome = report.Outcome
	// Ran is the result of Run.
	Ran = report.Ran
	// Confirmed is the result of Confirm.
	Confirmed = report.Confirmed
	// Dropped says what an item was when it was dropped.
	Dropped = report.Dropped
	// Summary describes a task without judging it.
	Summary = report.TaskSummary
	// Shown is one item with its past.
	Shown = report.Shown
	// Event is one record as history shows it.
	Event = report.Event
)

// Status returns the first status that is not 0, if there is one.
func Status(outcomes []Outcome) int { return report.Status(outcomes) }

// The verdicts, worst first. Only Unchanged and Verified pass.
const (
	Untrusted = report.Untrusted
	Failed    = report.Failed
	Missing   = report.Missing
	Changed   = report.Changed
	NeverRun  = report.NeverRun
	Unknown   = report.Unknown
	Unchanged = report.Unchanged
	Verified  = report.Verified
)
