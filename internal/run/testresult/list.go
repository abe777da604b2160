package testresult

import (
	"iter"
	"slices"
	"strings"
)

// Bounds on the tests whose outcomes a run keeps. Counts go on past them.
const (
	MaxTests = 600_000
	// maxListSize keeps the stored form within the size of a blob.
	maxListSize = 56 << 20
	// A full list still takes this many failed tests, within reservedSize.
	reservedTests = 10_000
	reservedSize  = 4 << 20
	chunkSize     = 256 << 10
)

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
	unbuiltLetter  = '?'
)

// entry is one test. Its full name is prefix and name.
type entry struct {
	// prefix is the test's suite, such as its package or file, and the separator
	// after that. It is empty where the runner names no suite.
	prefix, name string
	outcome      Outcome
	failure      string
}

func (e entry) fullName() string { return e.prefix + e.name }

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
	return entry{prefix: prefix, name: name, outcome: Outcome(strings.IndexByte(outcomeLetters, line[0])), failure: failure}
}

// testList holds entries in the order of their arrival, as lines of text. That
// takes a fraction of the memory of a slice of structs, and lists share their
// finished chunks.
type testList struct {
	chunks []string
	open   []byte // the chunk that is being written
	prefix string // of the last entry

	entries, failures, size int
	// cut is set once an entry was left out for want of room.
	cut bool
}

func (l *testList) hasRoom(entries, size int, failed bool) bool {
	if failed {
		entries, size = entries-reservedTests, size-reservedSize
	}
	return l.entries+entries <= MaxTests && l.size+size <= maxListSize
}

func (l *testList) add(e entry) {
	if e.name == "" {
		return
	}
	if !l.hasRoom(1, 0, e.outcome == Failed) {
		l.cut = true
		return
	}
	before := len(l.open)
	if e.prefix != l.prefix || l.entries == 0 {
		l.prefix = strings.Clone(e.prefix)
		l.open = append(append(append(l.open, prefixLetter), e.prefix...), '\n')
	}
	l.open = e.appendLine(l.open)
	l.entries++
	l.size += len(l.open) - before
	if e.outcome == Failed {
		l.failures++
	}
	if len(l.open) >= chunkSize {
		l.closeChunk()
	}
}

func (l *testList) closeChunk() {
	if len(l.open) > 0 {
		l.chunks, l.open = append(slices.Clip(l.chunks), string(l.open)), nil
	}
}

func (l *testList) addAll(other testList) {
	l.cut = l.cut || other.cut
	switch {
	case len(other.chunks) > 0 && l.hasRoom(other.entries, other.size, false):
		l.closeChunk()
		other.closeChunk()
		l.chunks, l.prefix = slices.Concat(l.chunks, other.chunks), other.prefix
		l.entries, l.failures, l.size = l.entries+other.entries, l.failures+other.failures, l.size+other.size
	case other.failures == 0 && !l.hasRoom(1, 0, false):
		l.cut = l.cut || other.entries > 0
	default:
		for e := range other.all() {
			l.add(e)
		}
	}
}

func (l *testList) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		prefix := ""
		for _, chunk := range append(slices.Clip(l.chunks), string(l.open)) {
			for line := range strings.Lines(chunk) {
				line = line[:len(line)-1]
				if line[0] == prefixLetter {
					prefix = line[1:]
				} else if !yield(parseEntry(prefix, line)) {
					return
				}
			}
		}
	}
}

// edited returns a copy of the list, with the entries as edit leaves them and
// without those for which it returns false.
func (l *testList) edited(edit func(*entry) bool) testList {
	out := testList{cut: l.cut}
	var e entry
	for e = range l.all() {
		if edit(&e) {
			out.add(e)
		}
	}
	return out
}

// under returns a copy in which the entries without a prefix have this one. It
// is for runners that name the suite after its tests.
func (l *testList) under(prefix string) testList {
	prefix = printablePrefix(prefix)
	return l.edited(func(e *entry) bool {
		if e.prefix == "" {
			e.prefix = prefix
		}
		return true
	})
}
