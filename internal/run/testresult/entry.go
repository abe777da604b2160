package testresult

import "strings"

// Outcome is how one test ended. Of equal names, the later constant counts.
type Outcome uint8

// The outcomes. The zero value is none of them.
const (
	Passed Outcome = iota + 1
	// Flaky is a pass on a retry, after an attempt that failed.
	Flaky
	Skipped
	Failed
)

// Passes reports whether the test ran and passed in the end.
func (o Outcome) Passes() bool { return o == Passed || o == Flaky }

// String returns "passed", "flaky", "skipped" or "failed".
func (o Outcome) String() string {
	return [...]string{"unknown", "passed", "flaky", "skipped", "failed"}[o]
}

// The first byte of a line of the stored form says what the line holds.
const (
	// outcomeLetters has the letter of each Outcome at its value. A line with
	// the first only explains a failure, and is never stored.
	outcomeLetters = "-prsf"
	prefixLetter   = '='
	problemLetter  = '!'
	leftOutLetter  = '>'
)

// outcomeOf returns the outcome that a letter stands for, or zero.
func outcomeOf(letter byte) Outcome {
	return Outcome(max(0, strings.IndexByte(outcomeLetters, letter)))
}

// entry is one test. Its full name is prefix and name.
type entry struct {
	// prefix is the test's suite, such as its package or file, and the separator
	// after that. It is empty where the runner names no suite.
	prefix, name string
	outcome      Outcome
	failure      string
}

func (e entry) fullName() string { return e.prefix + e.name }

// appendPrefix writes the line that gives the entries after it their prefix.
func appendPrefix(text []byte, prefix string) []byte {
	return append(append(append(text, prefixLetter), prefix...), '\n')
}

// appendLine writes the entry without its prefix, which has a line of its own.
func (e entry) appendLine(text []byte) []byte {
	text = append(append(text, outcomeLetters[e.outcome]), e.name...)
	if e.failure != "" {
		text = append(append(text, '\t'), e.failure...)
	}
	return append(text, '\n')
}

// parseEntry reads a line that appendLine wrote, without its line end.
func parseEntry(prefix, line string) entry {
	name, failure, _ := strings.Cut(line[1:], "\t")
	return entry{prefix: prefix, name: name, outcome: outcomeOf(line[0]), failure: failure}
}
