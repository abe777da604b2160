package testresult

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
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
	text     []byte
	complete bool
	leftOut  Outcome
	problems []string
	lines    []testLine
	// index is built on the first lookup.
	index func() *nameIndex
}

// testLine is the place of a test in the stored form. The letter of its outcome
// stands before its name, and its failure after that.
type testLine struct{ prefix, name span }

type span struct{ start, end int32 }

func spanOf(start, end int) span { return span{int32(start), int32(end)} }

func (o *Outcomes) at(s span) []byte { return o.text[s.start:s.end] }

// ParseOutcomes reads the stored form, which docs/format.md describes. The
// result keeps data, which must not change.
func ParseOutcomes(data []byte) (*Outcomes, error) {
	o := &Outcomes{text: data, complete: bytes.HasPrefix(data, []byte(completeHeader))}
	if !o.complete && !bytes.HasPrefix(data, []byte(partialHeader)) || len(data) > math.MaxInt32 {
		return nil, errors.New("not a list of tests that this release can read")
	}
	if data[len(data)-1] != '\n' || slices.ContainsFunc(data, isStrayControl) {
		return nil, errors.New("the list of tests is damaged")
	}
	o.lines = make([]testLine, 0, bytes.Count(data, []byte("\n")))
	var prefix span
	for start := bytes.IndexByte(data, '\n') + 1; start < len(data); {
		end := start + bytes.IndexByte(data[start:], '\n')
		switch letter := data[start]; {
		case outcomeOf(letter) != 0:
			name, _, _ := bytes.Cut(data[start+1:end], []byte("\t"))
			o.lines = append(o.lines, testLine{prefix, spanOf(start+1, start+1+len(name))})
		case letter == prefixLetter:
			prefix = spanOf(start+1, end)
		case letter == problemLetter:
			o.problems = append(o.problems, string(data[start+1:end]))
		case letter == leftOutLetter && outcomeOf(data[start+1]) != 0:
			o.leftOut = outcomeOf(data[start+1])
		default:
			return nil, fmt.Errorf("the list of tests has a line that starts with %q", letter)
		}
		start = end + 1
	}
	o.index = sync.OnceValue(o.indexNames)
	return o, nil
}

func isStrayControl(c byte) bool { return c < ' ' && c != '\n' && c != '\t' }

// Bytes returns the stored form, which the caller must not change. Equal
// outcomes give equal bytes.
func (o *Outcomes) Bytes() []byte {
	if o == nil {
		return nil
	}
	return o.text
}

// Complete reports whether the runner named every test that it counted. If not,
// a test that is absent may have run: plain `go test` names only failures.
func (o *Outcomes) Complete() bool { return o != nil && o.complete }

// LeftOut returns the worst outcome among the tests for whose names the run had
// no room, or zero if it had room for all.
func (o *Outcomes) LeftOut() Outcome {
	if o == nil {
		return 0
	}
	return o.leftOut
}

// Problems returns the failures outside any test.
func (o *Outcomes) Problems() []string {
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
			if !yield(o.test(o.lines[i])) {
				return
			}
		}
	}
}

func (o *Outcomes) test(line testLine) Test {
	name := string(o.at(line.prefix)) + string(o.at(line.name))
	suite, _ := cutSeparator(name[:len(o.at(line.prefix))])
	return Test{Name: name, Suite: suite, Outcome: o.outcome(line), Failure: o.failure(line)}
}

func (o *Outcomes) outcome(line testLine) Outcome { return outcomeOf(o.text[line.name.start-1]) }

func (o *Outcomes) failure(line testLine) string {
	rest, ok := bytes.CutPrefix(o.text[line.name.end:], []byte("\t"))
	if !ok {
		return ""
	}
	return string(rest[:bytes.IndexByte(rest, '\n')])
}

// compare orders two tests by prefix, and then by name.
func (o *Outcomes) compare(a, b testLine) int {
	if a.prefix != b.prefix {
		if order := bytes.Compare(o.at(a.prefix), o.at(b.prefix)); order != 0 {
			return order
		}
	}
	return bytes.Compare(o.at(a.name), o.at(b.name))
}
