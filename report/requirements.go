package report

import "slices"

// Requirements is the state of a whole project: each requirement, with the
// claims of any task that answer it, judged against the present.
type Requirements struct {
	// Version is that of the format.
	Version int `json:"version"`
	// OK is true if there is a requirement, every one passes, and no
	// record is damaged.
	OK bool `json:"ok"`
	// Requirements are ordered by file, and within a file as it has them.
	Requirements []Requirement `json:"requirements"`
	// Checks are those that the claims rest on, each with the run that counts.
	// Another task's check that is not in the config has the ID "TASK/NAME".
	Checks []Item `json:"checks"`
	// Damaged lists the records that could not be used. They may hide a claim
	// or a failed run.
	Damaged []Item `json:"damaged,omitempty"`
}

// Requirement is one part of a spec, with the claims that answer it.
type Requirement struct {
	// Ref names it, as in "SPEC.md#retries".
	Ref string `json:"ref"`
	// Title is its first line, shortened.
	Title string `json:"title,omitempty"`
	// Text is how it reads now, shortened if it is very long. It is empty for
	// a requirement that is gone.
	Text string `json:"text,omitempty"`
	// Line is where it starts in its file.
	Line int `json:"line,omitempty"`
	// Verdict is that of its best claim. It is NeverRun where there is no
	// claim, or only one without a check that is not merged yet.
	Verdict Verdict `json:"verdict"`
	// Reasons say why it is not verified.
	Reasons []Reason `json:"reasons"`
	// Fix is the first command to try.
	Fix Command `json:"fix,omitempty"`
	// Claims answer it, best first.
	Claims []Answer `json:"claims"`
}

// Answer is a claim, judged as the answer to one requirement.
type Answer struct {
	// ID names the claim within its task.
	ID string `json:"id"`
	// Task is the task in which the claim was made.
	Task string `json:"task"`
	// Text is the claim's sentence.
	Text string `json:"text"`
	// Tests are the test names that the claim cites, as it spells them.
	Tests []string `json:"tests"`
	// Checks names the checks that it rests on. Requirements.Checks has their runs.
	Checks []string `json:"checks"`
	// Verdict says whether it holds now.
	Verdict Verdict `json:"verdict"`
	// Reasons are the causes of the verdict, worst first. One of kind "tests"
	// has the cited name that did not pass as its subject.
	Reasons []Reason `json:"reasons"`
	// Warnings change no verdict.
	Warnings []Warning `json:"warnings"`
}

// Wording is a requirement's text before and after an edit. Of a very long
// text it holds only the lines around the differences.
type Wording struct {
	// Ref names the requirement, or the file for text outside every requirement.
	Ref string `json:"ref"`
	// Old is empty for text that was added.
	Old string `json:"old"`
	// New is empty for text that was removed.
	New string `json:"new"`
}

// Finish sets Version and OK, and leaves no list nil. Call it after the last
// change to the result.
func (r *Requirements) Finish() {
	r.Version = Version
	open := slices.ContainsFunc(r.Requirements, func(q Requirement) bool { return !q.Verdict.Passes() })
	r.OK = len(r.Requirements) > 0 && !open && len(r.Damaged) == 0
	r.Requirements, r.Checks = list(r.Requirements), list(r.Checks)
	for i := range r.Requirements {
		q := &r.Requirements[i]
		q.Reasons, q.Claims = list(q.Reasons), list(q.Claims)
		for k := range q.Claims {
			a := &q.Claims[k]
			a.Tests, a.Checks, a.Reasons, a.Warnings = list(a.Tests), list(a.Checks), list(a.Reasons), list(a.Warnings)
		}
	}
	for _, items := range [][]Item{r.Checks, r.Damaged} {
		for i := range items {
			items[i] = items[i].Listed()
		}
	}
}

// ExitCode is 0 for a pass, 3 for nothing to judge, and 1 otherwise.
func (r *Requirements) ExitCode() int {
	switch {
	case r.OK:
		return 0
	case len(r.Requirements)+len(r.Damaged) == 0:
		return 3
	default:
		return 1
	}
}
