package checkpoint

import "github.com/claimpin/claimpin/report"

// The parts of a report. They marshal to the JSON of `claimpin verify --json`,
// and docs/report.md describes each field.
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
)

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

// find returns the report's item with that ID, or nil.
func find(r *Report, id string) *Item {
	for i := range r.Items {
		if r.Items[i].ID == id {
			return &r.Items[i]
		}
	}
	return nil
}
