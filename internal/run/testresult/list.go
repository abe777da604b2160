package testresult

import (
	"iter"
	"slices"
	"strings"
)

// Bounds on the tests whose outcomes a run keeps. Counts go on past them.
const (
	maxTests = 600_000
	// maxListSize bounds the stored form, and maxPackedSize a list in memory. A run
	// holds both at its end, and must stay under 150 MiB.
	maxListSize   = 48 << 20
	maxPackedSize = 20 << 20
	// A full list has this much more room for skipped tests, and as much again for failed ones.
	reservedTests = 10_000
	reservedSize  = 2 << 20
	// maxExplanations bounds the messages of failed tests.
	maxExplanations = 20_000
)

// testList holds entries in the order of their arrival, as lines of text in
// compressed chunks. Several readers may collect the names of one run, and each
// step of naming copies them, so a list must take a fraction of its text's size.
type testList struct {
	chunks []chunk
	open   []byte // the text of the next chunk
	prefix string // of the last entry

	count, explanations int
	size, packedSize    int
	// worst is the worst outcome in the list, and leftOut the worst of those for
	// which it had no room. Each is zero if there is none.
	worst, leftOut Outcome
}

// reserve is how many times the reserved room a test with that outcome may use.
func reserve(o Outcome) int {
	switch o {
	case Passed, Flaky:
		return 0
	case Skipped:
		return 1
	}
	return 2
}

func (l *testList) hasRoom(o Outcome) bool {
	extra := reserve(o)
	return l.count < maxTests+extra*reservedTests && l.size < maxListSize+extra*reservedSize && l.packedSize < maxPackedSize+extra*reservedSize
}

func (l *testList) add(e entry) {
	switch {
	case e.name == "", e.outcome == 0 && l.explanations >= maxExplanations:
	case l.hasRoom(e.outcome):
		l.push(e)
	default:
		l.leftOut = max(l.leftOut, e.outcome)
	}
}

// push adds an entry whether there is room or not.
func (l *testList) push(e entry) {
	before := len(l.open)
	if e.prefix != l.prefix || l.size == 0 {
		l.prefix = strings.Clone(e.prefix)
		l.open = appendPrefix(l.open, e.prefix)
	}
	l.open = e.appendLine(l.open)
	l.size += len(l.open) - before
	l.worst = max(l.worst, e.outcome)
	if e.outcome == 0 {
		l.explanations++
	} else {
		l.count++
	}
	if len(l.open) >= chunkSize {
		l.closeChunk()
	}
}

func (l *testList) closeChunk() {
	if len(l.open) == 0 {
		return
	}
	packed := pack(l.open)
	l.chunks, l.open = append(slices.Clip(l.chunks), packed), nil
	l.packedSize += len(packed)
}

func (l *testList) addAll(other testList) {
	l.leftOut = max(l.leftOut, other.leftOut)
	fits := l.count+other.count <= maxTests && l.size+other.size <= maxListSize && l.packedSize+other.packedSize <= maxPackedSize
	switch {
	case len(other.chunks) > 0 && (fits || l.size == 0):
		l.shareChunks(other)
	case !l.hasRoom(other.worst):
		l.leftOut = max(l.leftOut, other.worst)
	default:
		for e := range other.all() {
			l.add(e)
		}
	}
}

// shareChunks adds another list without copying it.
func (l *testList) shareChunks(other testList) {
	l.closeChunk()
	other.closeChunk()
	l.chunks, l.prefix, l.worst = slices.Concat(l.chunks, other.chunks), other.prefix, max(l.worst, other.worst)
	l.count += other.count
	l.explanations += other.explanations
	l.size += other.size
	l.packedSize += other.packedSize
}

func (l *testList) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		prefix := ""
		for i := range len(l.chunks) + 1 {
			text := l.open
			if i < len(l.chunks) {
				text = l.chunks[i].unpack()
			}
			for line := range strings.Lines(string(text)) {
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

func (l *testList) countByOutcome() (counts [Failed + 1]int) {
	for e := range l.all() {
		counts[e.outcome]++
	}
	return counts
}

// edited returns a copy of the list, with the entries as edit leaves them and
// without those for which it returns false.
func (l *testList) edited(edit func(*entry) bool) testList {
	out := testList{leftOut: l.leftOut}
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
