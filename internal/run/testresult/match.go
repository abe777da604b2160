package testresult

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"
)

const (
	// groupMark stands between a group and its test, whatever the runner prints.
	groupMark = " > "
	// otherGroupMark is how Jest and Playwright print it.
	otherGroupMark = " › "
)

// cutSeparator parts a prefix into its suite and the separator after that.
func cutSeparator(prefix string) (suite, separator string) {
	for _, separator := range [...]string{".", "::", groupMark, "/"} {
		if suite, ok := strings.CutSuffix(prefix, separator); ok {
			return suite, separator
		}
	}
	return prefix, ""
}

// HasWildcard reports whether a pattern for [Outcomes.Match] has a "*".
func HasWildcard(pattern string) bool { return strings.Contains(pattern, "*") }

// Match returns the tests that a pattern names, with their subtests and
// parameters. A pattern is a full name, or its end after ".", "/", "::" or " > ".
// In it, "*" stands for any text. A suite's name alone matches nothing, so that
// "test_add" is not answered by the other tests in test_add.py.
func (o *Outcomes) Match(pattern string) []Test {
	p := parsePattern(pattern)
	var tests []Test
	for _, line := range o.candidates(p) {
		test := o.test(line)
		if p.matches(test.Name, len(o.at(line.prefix))) {
			tests = append(tests, test)
		}
	}
	return tests
}

// Find returns the test with exactly this full name.
func (o *Outcomes) Find(name string) (Test, bool) {
	// The list is sorted by prefix and name, and a prefix may end at any separator.
	for end := 0; end < len(name) && o != nil; end++ {
		if end > 0 && strings.IndexByte("./: ", name[end-1]) < 0 {
			continue
		}
		at, found := slices.BinarySearchFunc(o.lines, []byte(name), func(line testLine, name []byte) int {
			return cmp.Or(bytes.Compare(o.at(line.prefix), name[:end]), bytes.Compare(o.at(line.name), name[end:]))
		})
		if found {
			return o.test(o.lines[at]), true
		}
	}
	return Test{}, false
}

// Matches applies the rule of [Outcomes.Match] to one test. Without a Suite, a
// part of the name that is the suite's may match too.
func (t Test) Matches(pattern string) bool {
	return parsePattern(pattern).matches(t.Name, min(len(t.Suite), len(t.Name)))
}

// pattern holds the texts between the wildcards.
type pattern []string

func parsePattern(text string) pattern {
	return strings.Split(strings.ReplaceAll(oneLine(text), otherGroupMark, groupMark), "*")
}

// matches tries a full name, whose suite takes the first suiteSize bytes.
func (p pattern) matches(name string, suiteSize int) bool {
	first, last := p[0], p[len(p)-1]
	for start := range occurrences(name, first, 0) {
		if _, separator := cutSeparator(name[:start]); start > 0 && separator == "" {
			continue
		}
		end := start + len(first)
		if len(p) == 1 {
			if first != "" && endsTest(name, suiteSize, end) {
				return true
			}
			continue
		}
		// After a wildcard, the earliest start leaves the most to match.
		for _, middle := range p[1 : len(p)-1] {
			at := strings.Index(name[end:], middle)
			if at < 0 {
				return false
			}
			end += at + len(middle)
		}
		for at := range occurrences(name, last, end) {
			if endsTest(name, suiteSize, at+len(last)) {
				return true
			}
		}
		return false
	}
	return false
}

// occurrences yields each place of part in text, from an offset on.
func occurrences(text, part string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from <= len(text) {
			at := strings.Index(text[from:], part)
			if at < 0 || !yield(from+at) {
				return
			}
			from += at + 1
		}
	}
}

// endsTest reports whether name[:end] is the name of a test, so that the rest
// can only be a subtest or parameters.
func endsTest(name string, suiteSize, end int) bool {
	rest := name[end:]
	switch {
	case end <= suiteSize:
		return false
	case rest == "" || strings.HasPrefix(rest, groupMark):
		return true
	case strings.Contains(name[:end], groupMark) || strings.Contains(name[suiteSize:end], " "):
		return false // in a sentence, a bracket or a slash is just text
	}
	return strings.IndexByte("/[(#", rest[0]) >= 0 ||
		strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, " [") || strings.HasPrefix(rest, " with data set ")
}
