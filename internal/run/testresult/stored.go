package testresult

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/base/heap"
)

// TakeOutcomes returns every test that the runner named, once, and leaves r
// without names, to free their memory. Clean is applied to each name and message,
// and is the place to take secrets out; it may be nil.
func (r *Result) TakeOutcomes(clean func(string) string) *Outcomes {
	if clean == nil {
		clean = func(text string) string { return text }
	}
	// The text may take a third of the memory that a run is allowed. So one buffer
	// serves to sort the tests, and then holds the stored form.
	text := slices.Grow(r.header(clean), r.tests.size+r.tests.size/100) // redaction may lengthen a name
	heap.Allocated(cap(text))
	unsorted := r.tests.laidOut(text[len(text):], clean)
	r.tests = testList{}
	sorted := unsorted.merged()
	prefix := ""
	for e := range sorted.all() {
		if e.prefix != prefix {
			text, prefix = appendPrefix(text, e.prefix), e.prefix
		}
		text = e.appendLine(text)
	}
	outcomes, err := ParseOutcomes(text)
	if err != nil {
		return nil // clean returned a control character; that names no test
	}
	return outcomes
}

// header returns the lines of the stored form that come before the tests.
func (r *Result) header(clean func(string) string) []byte {
	text := []byte(partialHeader)
	if r.namesEveryTest() {
		text = []byte(completeHeader)
	}
	if r.tests.leftOut != 0 {
		text = append(text, leftOutLetter, outcomeLetters[r.tests.leftOut], '\n')
	}
	for _, p := range r.Problems {
		text = fmt.Appendf(text, "%c%s\n", problemLetter, clean(p))
	}
	return text
}

func (r *Result) namesEveryTest() bool {
	if !r.Counted || r.tests.leftOut != 0 {
		return false
	}
	named := r.tests.countByOutcome()
	// Python's runners count a file that does not import as a failed test.
	return named[Passed]+named[Flaky]+r.idle >= r.Passed &&
		named[Skipped]+r.inSkippedFiles >= r.Skipped &&
		named[Failed]+len(r.Problems) >= r.Failed
}

// merged sorts what laidOut has returned, and keeps of equal names the worst.
func (o *Outcomes) merged() testList {
	slices.SortFunc(o.lines, func(a, b testLine) int {
		return cmp.Or(o.compare(a, b), cmp.Compare(a.name.start, b.name.start))
	})
	var merged testList
	for lines := o.lines; len(lines) > 0; {
		first := lines[0]
		e := entry{prefix: string(o.at(first.prefix)), name: string(o.at(first.name))}
		for ; len(lines) > 0 && o.compare(first, lines[0]) == 0; lines = lines[1:] {
			e.outcome, e.failure = max(e.outcome, o.outcome(lines[0])), cmp.Or(e.failure, o.failure(lines[0]))
		}
		if e.outcome != Failed {
			e.failure = ""
		}
		if e.outcome != 0 && e.name != "" {
			merged.push(e)
		}
	}
	return merged
}

// laidOut appends the cleaned entries to text in the order of their arrival.
func (l *testList) laidOut(text []byte, clean func(string) string) *Outcomes {
	lines := make([]testLine, 0, l.count+l.explanations)
	rawPrefix, prefix := "", span{}
	for e := range l.all() {
		if e.prefix != rawPrefix {
			start := len(text)
			text = append(text, clean(e.prefix)...)
			rawPrefix, prefix = e.prefix, spanOf(start, len(text))
		}
		e.name, e.failure = clean(e.name), clean(e.failure)
		lines = append(lines, testLine{prefix, spanOf(len(text)+1, len(text)+1+len(e.name))})
		text = e.appendLine(text)
	}
	return &Outcomes{text: text, lines: lines}
}
