// Package report defines the one result that every judgement produces and
// every output renders. Its JSON names are a public contract.
package report

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Version is the value of a report's "version" field.
const Version = 1

// Report says which items hold now and, for the others, why not.
type Report struct {
	Version    int         `json:"version"`
	Task       string      `json:"task"`
	OK         bool        `json:"ok"`
	Warnings   []Warning   `json:"warnings"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Items      []Item      `json:"items"`
	Guesses    []Entry     `json:"guesses"`
	Todos      []Entry     `json:"todos"`
	Superseded []Entry     `json:"superseded"`
	// Unchecked lists the notes that have nothing to be checked against.
	Unchecked []Entry `json:"unchecked,omitempty"`
	// OtherTasks names the tasks that have records, where this one has none.
	OtherTasks []string `json:"other_tasks,omitempty"`
}

// Item is one judged thing.
type Item struct {
	Type     Type      `json:"type"`
	ID       string    `json:"id"`
	Text     string    `json:"text,omitempty"`
	Verdict  Verdict   `json:"verdict"`
	Reasons  []Reason  `json:"reasons"`
	Warnings []Warning `json:"warnings"`
	// Fix is the first command to try.
	Fix Command `json:"fix,omitempty"`
	// Blocking is set, to false, only on an item that cannot fail the report.
	Blocking *bool `json:"blocking,omitempty"`
	// Checks and Requirements are what a claim rests on and what it answers.
	Checks       []string `json:"checks,omitempty"`
	Requirements []string `json:"requirements,omitempty"`
	Run          *Run     `json:"run,omitempty"`
	// Claims are the IDs of the claims that answer a requirement.
	Claims []string `json:"claims,omitempty"`
	// Destination is where an effect writes.
	Destination string `json:"destination,omitempty"`
	Note        *Note  `json:"note,omitempty"`
	// Crosscheck is set on an item of that type that has a result.
	Crosscheck *Crosscheck `json:"crosscheck,omitempty"`
}

// Note says what sort of lesson a note is and where it came from.
type Note struct {
	Kind   string    `json:"kind,omitempty"`
	State  string    `json:"state"`
	Author string    `json:"author,omitempty"`
	At     time.Time `json:"at,omitzero"`
	File   string    `json:"file"`
}

// Reason is one cause of a verdict.
type Reason struct {
	Verdict Verdict `json:"verdict"`
	Kind    Kind    `json:"kind"`
	// Subject is the path, REF, variable or check that the reason is about.
	Subject string `json:"subject,omitempty"`
	// Detail continues the words "KIND SUBJECT", as in "was edited".
	Detail string `json:"detail"`
	// Line is where in the subject's file to look, if known.
	Line int `json:"line,omitempty"`
	// Wording is set where a requirement was edited, added or removed.
	Wording *Wording `json:"wording,omitempty"`
	// Check names the check from which a claim took this reason.
	Check string `json:"check,omitempty"`
	// Offline is set where the verdict is unknown only because no forge was asked.
	Offline bool `json:"offline,omitempty"`
	// Review says that a reviewer clears this reason, with gate --reviewed. An
	// agent's session need not wait for that.
	Review bool `json:"review,omitempty"`
	// Advice is what a person must do before Fix can succeed.
	Advice string  `json:"advice,omitempty"`
	Fix    Command `json:"fix,omitempty"`
}

// Warning is worth knowing and changes no verdict.
type Warning struct {
	Kind   WarningKind `json:"kind"`
	Detail string      `json:"detail"`
	// Wording is set where the warning is about an edit of a spec.
	Wording *Wording `json:"wording,omitempty"`
}

// Run is the execution on which a check's verdict rests.
type Run struct {
	ID         string    `json:"id"`
	Command    []string  `json:"command"`
	ExitStatus int       `json:"exit_status"`
	Trust      Trust     `json:"trust"`
	FinishedAt time.Time `json:"finished_at"`
	Commit     string    `json:"commit,omitempty"`
	// Tests is nil where the count is unknown.
	Tests *Tests `json:"tests,omitempty"`
}

// Tests counts test cases.
type Tests struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Checkpoint is the task's newest checkpoint, with the drift since.
type Checkpoint struct {
	ID      string    `json:"id"`
	SavedAt time.Time `json:"saved_at"`
	Commit  string    `json:"commit"`
	Branch  string    `json:"branch,omitempty"`
	Dirty   []string  `json:"dirty"`
	Summary string    `json:"summary,omitempty"`
	Next    string    `json:"next,omitempty"`
	// SummaryFrom and NextFrom are set where the text was carried forward
	// from an earlier checkpoint.
	SummaryFrom *Moment `json:"summary_from,omitempty"`
	NextFrom    *Moment `json:"next_from,omitempty"`
	Drift       Drift   `json:"drift"`
}

// Moment is when, and at which commit, something was written.
type Moment struct {
	At     time.Time `json:"at"`
	Commit string    `json:"commit,omitempty"`
}

// Drift is how the work tree has moved since a checkpoint.
type Drift struct {
	Head string `json:"head,omitempty"`
	// Ahead and Behind count commits from the checkpoint's to HEAD. Both are
	// zero where git cannot relate the two.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
	// Files are the paths edited, added or deleted since.
	Files []string `json:"files"`
}

// Entry is listed and never judged: a guess, a todo, a superseded claim or
// an unchecked note.
type Entry struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// By is the ID of the claim that superseded this one.
	By   string `json:"by,omitempty"`
	Note *Note  `json:"note,omitempty"`
}

// Blocks reports whether the item keeps the report from passing.
func (i *Item) Blocks() bool {
	return !i.Verdict.Passes() && (i.Blocking == nil || *i.Blocking)
}

// AwaitsReview reports whether the item blocks only for reasons that a reviewer clears.
func (i *Item) AwaitsReview() bool {
	needsWork := func(r Reason) bool { return !r.Review }
	return i.Blocks() && len(i.Reasons) > 0 && !slices.ContainsFunc(i.Reasons, needsWork)
}

// Listed returns the item with no list nil, as JSON wants it.
func (i Item) Listed() Item {
	i.Reasons, i.Warnings = list(i.Reasons), list(i.Warnings)
	return i
}

// String says the reason in one line.
func (r Reason) String() string {
	switch {
	case r.Subject == "":
		return r.Detail
	case strings.HasPrefix(r.Detail, `"`):
		return string(r.Kind) + " " + r.Subject + ": " + r.Detail
	default:
		return string(r.Kind) + " " + r.Subject + " " + r.Detail
	}
}

// Advice returns what a person must do before the item's Fix can succeed.
func (i *Item) Advice() string {
	for _, r := range i.Reasons {
		if r.Advice != "" && (r.Fix == nil || slices.Equal(r.Fix, i.Fix)) {
			return r.Advice
		}
	}
	return ""
}

// Settle orders the reasons worst first and takes the verdict and the fix from
// them. An item without reasons gets the verdict clean.
func (i *Item) Settle(clean Verdict) {
	slices.SortStableFunc(i.Reasons, func(a, b Reason) int { return a.Verdict.Compare(b.Verdict) })
	i.Verdict, i.Fix = clean, nil
	if len(i.Reasons) > 0 {
		i.Verdict = i.Reasons[0].Verdict
	}
	if at := slices.IndexFunc(i.Reasons, func(r Reason) bool { return len(r.Fix) > 0 }); at >= 0 {
		i.Fix = i.Reasons[at].Fix
	}
}

// Finish orders the items worst first, sets Version and OK, and leaves no list
// nil. Call it after the last change to a report.
func (r *Report) Finish() {
	slices.SortStableFunc(r.Items, func(a, b Item) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), a.Type.compare(b.Type))
	})
	r.Version, r.OK = Version, len(r.Items) > 0
	for n := range r.Items {
		r.Items[n] = r.Items[n].Listed()
		r.OK = r.OK && !r.Items[n].Blocks()
	}
	r.Items, r.Warnings = list(r.Items), list(r.Warnings)
	r.Guesses, r.Todos, r.Superseded = list(r.Guesses), list(r.Todos), list(r.Superseded)
	if c := r.Checkpoint; c != nil {
		c.Dirty, c.Drift.Files = list(c.Dirty), list(c.Drift.Files)
	}
}

// ExitCode is 0 for a pass, 3 for nothing to judge, and 1 otherwise.
func (r *Report) ExitCode() int {
	switch {
	case r.OK:
		return 0
	case len(r.Items) == 0:
		return 3
	default:
		return 1
	}
}

func list[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}
