// Package testresult finds out what a test run did, from its report file or
// from its console output. Both are read as streams, in bounded memory.
//
// A report format is one file and one entry in [formats]; a runner is one file
// and one entry in [NewConsole].
package testresult

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bounds on what a Result keeps. Counts go on past them, so a list that is
// shorter than its count is incomplete.
const (
	MaxNames    = 10_000 // in each of Failing, Passing and Skipping
	maxProblems = 20
	maxNameSize = 300
)

// Result is what a report or a runner's output says about a run.
type Result struct {
	// Format names the report format or the runner; several are joined by ", ".
	Format                  string
	Passed, Failed, Skipped int
	// Counted is false where the numbers are only lower bounds, as with plain
	// `go test`, which prints "ok" without counts. Failures count either way.
	Counted bool
	// Problems are failures outside any case, such as a build error.
	Problems []string
	// Failing, Passing and Skipping hold the names that the runner gave.
	Failing, Passing, Skipping []string
}

// Fails reports whether a case failed or something went wrong outside one.
func (r *Result) Fails() bool { return r.Failed > 0 || len(r.Problems) > 0 }

// RanNothing reports whether it is known that no test ran. A skipped test did
// not run.
func (r *Result) RanNothing() bool { return r.Counted && r.Passed+r.Failed == 0 }

// Add merges other into r. The zero Result is the empty sum.
func (r *Result) Add(other Result) {
	if other.empty() {
		return
	}
	r.Counted = other.Counted && (r.Counted || r.empty())
	for format := range strings.SplitSeq(other.Format, ", ") {
		if r.Format == "" {
			r.Format = format
		} else if format != "" && !slices.Contains(strings.Split(r.Format, ", "), format) {
			r.Format += ", " + format
		}
	}
	r.Passed += other.Passed
	r.Failed += other.Failed
	r.Skipped += other.Skipped
	for _, problem := range other.Problems {
		r.problem("%s", problem)
	}
	r.Failing = appendBounded(r.Failing, other.Failing)
	r.Passing = appendBounded(r.Passing, other.Passing)
	r.Skipping = appendBounded(r.Skipping, other.Skipping)
}

func (r *Result) empty() bool {
	return r.Format == "" && !r.Counted && r.Passed+r.Skipped == 0 && !r.Fails()
}

// outcome is how one case ended. A later constant outranks an earlier one.
type outcome int

const (
	passed outcome = iota
	skipped
	failed
)

// count records one case.
func (r *Result) count(o outcome, name string) {
	r.tally(o, 1)
	r.name(o, name)
}

// tally records n cases without their names.
func (r *Result) tally(o outcome, n int) {
	switch o {
	case passed:
		r.Passed += n
	case skipped:
		r.Skipped += n
	case failed:
		r.Failed += n
	}
}

// name records the name of a case that is counted elsewhere.
func (r *Result) name(o outcome, name string) {
	list := [...]*[]string{passed: &r.Passing, skipped: &r.Skipping, failed: &r.Failing}[o]
	if len(*list) == MaxNames {
		return
	}
	if name = printable(name); name != "" {
		*list = append(*list, name)
	}
}

func (r *Result) problem(format string, args ...any) {
	text := printable(fmt.Sprintf(format, args...))
	if len(r.Problems) < maxProblems && !slices.Contains(r.Problems, text) {
		r.Problems = append(r.Problems, text)
	}
}

func appendBounded(list, more []string) []string {
	return append(list, more[:max(0, min(len(more), MaxNames-len(list)))]...)
}

// withoutLastWord ends a text that was cut short. Half a secret would get past
// redaction, so the word that was cut goes too.
func withoutLastWord(text string) string {
	return text[:strings.LastIndexAny(text, " \"'([{<,")+1] + "…"
}

// printable returns text as one short line of UTF-8 without escape sequences.
// Bytes that are not UTF-8 are read as Latin-1.
func printable(text string) string {
	if strings.IndexByte(text, escape) >= 0 {
		plain, _ := stripEscapes([]byte(text))
		text = string(plain)
	}
	var out strings.Builder
	out.Grow(min(len(text), maxNameSize))
	for text = strings.TrimSpace(text); text != ""; {
		if out.Len() >= maxNameSize {
			return withoutLastWord(out.String())
		}
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = rune(text[0])
		}
		if unicode.IsControl(r) {
			r = ' '
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return strings.TrimSpace(out.String())
}
