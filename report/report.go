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

// Report says which items pass now and, for the others, why not.
type Report struct {
	Version    int         `json:"version"`               // of this JSON format
	Task       string      `json:"task"`                  // the task that was judged
	OK         bool        `json:"ok"`                    // there are items, and none blocks
	Warnings   []Warning   `json:"warnings"`              // those that belong to no one item
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`  // nil until the task is saved
	Items      []Item      `json:"items"`                 // worst first
	Guesses    []Entry     `json:"guesses"`               // claims that their author marked as unproven
	Todos      []Entry     `json:"todos"`                 // what remains to be done
	Superseded []Entry     `json:"superseded"`            // claims that a later one replaced
	Unchecked  []Entry     `json:"unchecked,omitempty"`   // notes that pin nothing
	OtherTasks []string    `json:"other_tasks,omitempty"` // tasks with records, where this one has none
	// Gate is set where the default branch has a policy. It has no say in OK.
	Gate *Forecast `json:"gate,omitempty"`
}

// Forecast is what the merge gate would block on, beyond a report's own items.
type Forecast struct {
	Base   string `json:"base"`   // the commit at which the work left the default branch
	Branch string `json:"branch"` // that branch as gate --base takes it; HEAD on the branch itself
	Items  []Item `json:"items"`  // worst first; empty if the gate would ask for nothing more
}

// Item is one judged thing.
type Item struct {
	Type         Type      `json:"type"`                   // a claim, a check, a requirement, and so on
	ID           string    `json:"id"`                     // its name or REF, as commands take it
	Text         string    `json:"text,omitempty"`         // a claim's sentence, a requirement's title, an effect's command
	Verdict      Verdict   `json:"verdict"`                // that of the worst reason
	Reasons      []Reason  `json:"reasons"`                // worst first; empty if the item passes
	Warnings     []Warning `json:"warnings"`               // these change no verdict
	Fix          Command   `json:"fix,omitempty"`          // the first command to try
	Blocking     *bool     `json:"blocking,omitempty"`     // set, to false, only if the item cannot fail the report
	Checks       []string  `json:"checks,omitempty"`       // the checks that a claim rests on
	Tests        []string  `json:"tests,omitempty"`        // the tests in them that it rests on, as they were named
	FailsBefore  bool      `json:"fails_before,omitempty"` // it asks for a test that fails without the change
	Requirements []string  `json:"requirements,omitempty"` // the REFs that a claim answers
	Run          *Run      `json:"run,omitempty"`          // the run that decided a check
	// Parts are the packages of a split check, sorted by name.
	Parts []Part `json:"parts,omitempty"`
	// Claims are the IDs of the claims that answer a requirement.
	Claims []string `json:"claims,omitempty"`
	// Wording is set at the gate on a requirement that the change adds or edits.
	Wording     *Wording `json:"wording,omitempty"`
	Destination string   `json:"destination,omitempty"` // where an effect writes
	Note        *Note    `json:"note,omitempty"`        // set if the item is a note
	// Crosscheck is set on an item of that type that has a result.
	Crosscheck *Crosscheck `json:"crosscheck,omitempty"`
}

// Part is one package of a split check.
type Part struct {
	Name    string  `json:"name"`    // as the check's tool spells it, such as "./api"
	Verdict Verdict `json:"verdict"` // of this package alone
}

// Note says what sort of lesson a note is and where it came from.
type Note struct {
	Kind   string    `json:"kind,omitempty"`   // observation, interpretation, guess or correction
	State  string    `json:"state"`            // finer than the verdict, such as expired or contested
	Author string    `json:"author,omitempty"` // who wrote it
	At     time.Time `json:"at,omitzero"`      // when it was written
	File   string    `json:"file"`             // where it is kept
	// RewrittenBy is who last changed its words with claimpin, if anyone did.
	RewrittenBy string `json:"rewritten_by,omitempty"`
}

// Reason is one cause of a verdict.
type Reason struct {
	Verdict Verdict `json:"verdict"`           // what this cause alone would make of the item
	Kind    Kind    `json:"kind"`              // what sort of thing the subject is
	Subject string  `json:"subject,omitempty"` // the path, REF, variable or check that it is about
	Detail  string  `json:"detail"`            // continues the words "KIND SUBJECT", as in "was edited"
	Line    int     `json:"line,omitempty"`    // where in the subject's file to look, if known
	// Wording is set where a requirement was edited, added or removed.
	Wording *Wording `json:"wording,omitempty"`
	Check   string   `json:"check,omitempty"`   // the check from which a claim took this reason
	Offline bool     `json:"offline,omitempty"` // the verdict is unknown only because no forge was asked
	// Review says that a reviewer clears this reason, with gate --reviewed. An
	// agent's session need not wait for that.
	Review bool    `json:"review,omitempty"`
	Advice string  `json:"advice,omitempty"` // what a person must do before Fix can succeed
	Fix    Command `json:"fix,omitempty"`    // the command that clears this cause
}

// Warning is worth knowing and changes no verdict.
type Warning struct {
	Kind   WarningKind `json:"kind"`   // for programs
	Detail string      `json:"detail"` // for people
	// Wording is set where the warning is about an edit of a spec.
	Wording *Wording `json:"wording,omitempty"`
}

// Run is the execution on which a check's verdict rests.
type Run struct {
	ID         string    `json:"id"`               // of the run's record
	Command    []string  `json:"command"`          // the program and its arguments, or one shell script
	ExitStatus int       `json:"exit_status"`      // 128+N after signal N, and 124 after a time-out
	Trust      Trust     `json:"trust"`            // who signed the record
	FinishedAt time.Time `json:"finished_at"`      // by the clock of the machine that ran it
	Commit     string    `json:"commit,omitempty"` // HEAD at that time
	Tests      *Tests    `json:"tests,omitempty"`  // nil where the count is unknown
}

// Tests counts test cases.
type Tests struct {
	Passed  int `json:"passed"`  // ran and passed
	Failed  int `json:"failed"`  // ran and failed
	Skipped int `json:"skipped"` // did not run
}

// Checkpoint is the task's newest checkpoint, with the drift since.
type Checkpoint struct {
	ID          string    `json:"id"`                     // of the checkpoint's record
	SavedAt     time.Time `json:"saved_at"`               // by the clock of the machine that saved it
	Commit      string    `json:"commit"`                 // HEAD at that time
	Branch      string    `json:"branch,omitempty"`       // empty if HEAD was detached
	Dirty       []string  `json:"dirty"`                  // the files that were uncommitted
	Summary     string    `json:"summary,omitempty"`      // what was done
	Next        string    `json:"next,omitempty"`         // what to do next
	SummaryFrom *Moment   `json:"summary_from,omitempty"` // set if Summary was carried over from an earlier checkpoint
	NextFrom    *Moment   `json:"next_from,omitempty"`    // the same for Next
	Drift       Drift     `json:"drift"`                  // what has changed since
}

// Moment is when, and at which commit, something was written.
type Moment struct {
	At     time.Time `json:"at"`               // the time
	Commit string    `json:"commit,omitempty"` // HEAD at that time
}

// Drift is how the work tree has moved since a checkpoint.
type Drift struct {
	Head   string   `json:"head,omitempty"` // the present commit
	Ahead  int      `json:"ahead"`          // commits in HEAD and not in the checkpoint's; 0 if git cannot tell
	Behind int      `json:"behind"`         // commits in the checkpoint's and not in HEAD; 0 if git cannot tell
	Files  []string `json:"files"`          // the paths edited, added or deleted since
}

// Entry is listed and never judged: a guess, a todo, a superseded claim or
// an unchecked note.
type Entry struct {
	ID   string `json:"id"`             // its name, as commands take it
	Text string `json:"text"`           // its sentence
	By   string `json:"by,omitempty"`   // the ID of the claim that superseded this one
	Note *Note  `json:"note,omitempty"` // set if the entry is a note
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

// NeedsWork reports whether the item blocks for a reason that its author can clear.
func (i *Item) NeedsWork() bool { return i.Blocks() && !i.AwaitsReview() }

// ForecastItems returns the items of the report's forecast, if it has one.
func (r *Report) ForecastItems() []Item {
	if r.Gate == nil {
		return nil
	}
	return r.Gate.Items
}

// WithForecast returns the report's items, and then those of its forecast.
func (r *Report) WithForecast() []Item { return slices.Concat(r.Items, r.ForecastItems()) }

// Listed returns the item with empty lists in place of nil ones, which JSON
// would write as null.
func (i Item) Listed() Item {
	i.Reasons, i.Warnings = list(i.Reasons), list(i.Warnings)
	return i
}

// String says the reason in one line.
func (r Reason) String() string {
	switch {
	case r.Subject == "":
		return r.Detail
	case r.Kind == KindTests:
		return "test " + r.Subject + " " + r.Detail
	case strings.HasPrefix(r.Detail, `"`):
		return string(r.Kind) + " " + r.Subject + ": " + r.Detail
	default:
		return string(r.Kind) + " " + r.Subject + " " + r.Detail
	}
}

// String says the warning in one line.
func (w Warning) String() string { return string(w.Kind) + ": " + w.Detail }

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
