package testresult

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
)

// The first line of the stored form.
const (
	completeHeader = "tests 1 complete\n"
	partialHeader  = "tests 1 partial\n"
)

// Test is one test of a run.
type Test struct {
	// Name is unique in its run and the same on another machine, as in
	// "example.com/shop/cart.TestAdd/empty" or "tests/test_cart.py::test_add[0]".
	Name string
	// Suite is the start of Name that says where the test is: a Go import path,
	// a file or a class. It is empty where the runner does not say.
	Suite   string
	Outcome Outcome
	// Failure is the first line of a failed test's message, if the runner gave one.
	Failure string
}

// Outcomes says what became of each test of one run. It is safe for concurrent
// use. A nil *Outcomes names no test and is not complete.
type Outcomes struct {
	text     string
	complete bool
	problems []Problem
	prefixes []string
	lines    []testLine
	// index is built on the first lookup.
	index func() *wordIndex
}

// testLine is the place of a test in the text, and the number of its prefix.
type testLine struct{ start, end, prefix int32 }

// Outcomes returns every test that the runner named, once. Clean is applied to
// each name and message, and is the place to take secrets out; it may be nil.
func (r *Result) Outcomes(clean func(string) string) *Outcomes {
	if clean == nil {
		clean = func(text string) string { return text }
	}
	var text strings.Builder
	text.Grow(r.tests.size + len(completeHeader))
	if r.namesEveryTest() {
		text.WriteString(completeHeader)
	} else {
		text.WriteString(partialHeader)
	}
	for _, p := range r.Problems {
		if p.Unbuilt {
			fmt.Fprintf(&text, "%c%s\t%s\n", unbuiltLetter, clean(p.Place), clean(p.Text))
		} else {
			fmt.Fprintf(&text, "%c%s\n", problemLetter, clean(p.Text))
		}
	}
	prefix, line := "", []byte(nil)
	for e := range r.tests.merged(clean) {
		if e.prefix != prefix {
			prefix = e.prefix
			fmt.Fprintf(&text, "%c%s\n", prefixLetter, prefix)
		}
		line = e.appendLine(line[:0])
		text.Write(line)
	}
	outcomes, err := parseOutcomes(text.String())
	if err != nil {
		return nil // clean returned a control character; that names no test
	}
	return outcomes
}

func (r *Result) namesEveryTest() bool {
	var named [Failed + 1]int
	for e := range r.tests.all() {
		named[e.outcome]++
	}
	// Python's runners count a file that does not import as a failed test.
	return r.Counted && !r.tests.cut && named[Passed]+named[Flaky]+r.idle >= r.Passed &&
		named[Skipped] >= r.Skipped && named[Failed]+len(r.Problems) >= r.Failed
}

// merged yields the entries in order, and of equal names the worst.
func (l *testList) merged(clean func(string) string) iter.Seq[entry] {
	type brief struct {
		name            string
		prefix, failure int32
		outcome         Outcome
	}
	tests := make([]brief, 0, l.entries)
	var prefixes []string
	failures, rawPrefix := []string{""}, ""
	for e := range l.all() {
		if len(prefixes) == 0 || e.prefix != rawPrefix {
			prefixes, rawPrefix = append(prefixes, clean(e.prefix)), e.prefix
		}
		test := brief{name: clean(e.name), prefix: int32(len(prefixes) - 1), outcome: e.outcome}
		if e.failure != "" {
			failures, test.failure = append(failures, clean(e.failure)), int32(len(failures))
		}
		tests = append(tests, test)
	}
	compare := func(a, b brief) int {
		return cmp.Or(strings.Compare(prefixes[a.prefix], prefixes[b.prefix]), strings.Compare(a.name, b.name))
	}
	slices.SortFunc(tests, func(a, b brief) int { return cmp.Or(compare(a, b), cmp.Compare(a.failure, b.failure)) })
	return func(yield func(entry) bool) {
		for i := 0; i < len(tests); {
			first := tests[i]
			e := entry{prefix: prefixes[first.prefix], name: first.name}
			for ; i < len(tests) && compare(first, tests[i]) == 0; i++ {
				e.outcome, e.failure = max(e.outcome, tests[i].outcome), cmp.Or(e.failure, failures[tests[i].failure])
			}
			if e.outcome != Failed {
				e.failure = ""
			}
			if e.outcome != 0 && e.name != "" && !yield(e) {
				return
			}
		}
	}
}

// ParseOutcomes reads the stored form, which docs/format.md describes.
func ParseOutcomes(data []byte) (*Outcomes, error) { return parseOutcomes(string(data)) }

func parseOutcomes(text string) (*Outcomes, error) {
	o := &Outcomes{text: text, complete: strings.HasPrefix(text, completeHeader), prefixes: []string{""}}
	if !o.complete && !strings.HasPrefix(text, partialHeader) || len(text) > math.MaxInt32 {
		return nil, errors.New("not a list of tests that this release can read")
	}
	if !strings.HasSuffix(text, "\n") || hasControl(text) {
		return nil, errors.New("the list of tests is damaged")
	}
	o.lines = make([]testLine, 0, strings.Count(text, "\n"))
	for start := strings.IndexByte(text, '\n') + 1; start < len(text); {
		end := start + strings.IndexByte(text[start:], '\n')
		switch letter := text[start]; {
		case letter == prefixLetter:
			o.prefixes = append(o.prefixes, text[start+1:end])
		case letter == problemLetter:
			o.problems = append(o.problems, Problem{Text: text[start+1 : end]})
		case letter == unbuiltLetter:
			place, problem, _ := strings.Cut(text[start+1:end], "\t")
			o.problems = append(o.problems, Problem{Text: problem, Unbuilt: true, Place: place})
		case strings.IndexByte(outcomeLetters, letter) > 0:
			o.lines = append(o.lines, testLine{int32(start), int32(end), int32(len(o.prefixes) - 1)})
		default:
			return nil, fmt.Errorf("the list of tests has a line that starts with %q", letter)
		}
		start = end + 1
	}
	o.index = sync.OnceValue(o.indexWords)
	return o, nil
}

func hasControl(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\n' && c != '\t' {
			return true
		}
	}
	return false
}

// Bytes returns the stored form. Equal outcomes give equal bytes.
func (o *Outcomes) Bytes() []byte {
	if o == nil {
		return nil
	}
	return []byte(o.text)
}

// Complete reports whether the runner named every test that it counted. If not,
// a test that is absent may have run: plain `go test` names only failures.
func (o *Outcomes) Complete() bool { return o != nil && o.complete }

// Problems returns the failures outside any test.
func (o *Outcomes) Problems() []Problem {
	if o == nil {
		return nil
	}
	return o.problems
}

// Len returns the number of tests that have a name.
func (o *Outcomes) Len() int {
	if o == nil {
		return 0
	}
	return len(o.lines)
}

// All yields the tests, sorted by suite and name.
func (o *Outcomes) All() iter.Seq[Test] {
	return func(yield func(Test) bool) {
		for i := range o.Len() {
			if !yield(o.entry(i).test()) {
				return
			}
		}
	}
}

func (o *Outcomes) entry(i int) entry {
	line := o.lines[i]
	return parseEntry(o.prefixes[line.prefix], o.text[line.start:line.end])
}

func (e entry) test() Test {
	suite, _ := cutSeparator(e.prefix)
	return Test{Name: e.fullName(), Suite: suite, Outcome: e.outcome, Failure: e.failure}
}
