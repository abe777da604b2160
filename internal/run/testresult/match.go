package testresult

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"sort"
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
	for e := range o.candidates(p) {
		if p.matches(e.fullName(), len(e.prefix)) {
			tests = append(tests, e.test())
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
		at, found := sort.Find(len(o.lines), func(i int) int {
			e := o.entry(i)
			return cmp.Or(strings.Compare(name[:end], e.prefix), strings.Compare(name[end:], e.name))
		})
		if found {
			return o.entry(at).test(), true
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

// candidates yields, in order, at least the tests that match.
func (o *Outcomes) candidates(p pattern) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		if o == nil {
			return
		}
		lines, indexed := o.linesFor(p)
		count := len(o.lines)
		if indexed {
			count = len(lines)
		}
		for i := range count {
			if indexed {
				i = int(lines[i])
			}
			if !yield(o.entry(i)) {
				return
			}
		}
	}
}

// linesFor looks a pattern up by a word that each match has after its suite.
// It reports false if the pattern has no such word.
func (o *Outcomes) linesFor(p pattern) (lines []int32, ok bool) {
	if len(p) > 1 {
		return nil, false
	}
	// A suite ends with a separator, so what follows the last one is not in it.
	end := p[0][strings.LastIndexAny(p[0], "./:>")+1:]
	var last uint32
	for hash := range wordHashes(end) {
		last, ok = hash, true
	}
	if !ok {
		return nil, false
	}
	return o.index().lines(last), true
}

// wordIndex finds the tests that have a word in their name. It is a hash table
// with chains, in two slices: a map of slices takes ten times as long to build.
type wordIndex struct {
	heads []int32 // into links, where 0 is none
	links []wordLink
}

type wordLink struct{ line, next int32 }

func (o *Outcomes) indexWords() *wordIndex {
	x := &wordIndex{heads: make([]int32, 1<<bits.Len(uint(len(o.lines)))), links: make([]wordLink, 1, 2*len(o.lines)+1)}
	for i := range o.lines {
		for hash := range wordHashes(o.entry(i).name) {
			head := x.head(hash)
			x.links = append(x.links, wordLink{line: int32(i), next: *head})
			*head = int32(len(x.links) - 1)
		}
	}
	return x
}

func (x *wordIndex) head(hash uint32) *int32 { return &x.heads[int(hash>>1)&(len(x.heads)-1)] }

func (x *wordIndex) lines(hash uint32) []int32 {
	var lines []int32
	for at := *x.head(hash); at != 0; at = x.links[at].next {
		lines = append(lines, x.links[at].line)
	}
	slices.Reverse(lines)
	return slices.Compact(lines)
}

// wordHashes yields the FNV-1a hash of each run of letters, digits and "_".
func wordHashes(text string) iter.Seq[uint32] {
	const basis, prime = 2166136261, 16777619
	return func(yield func(uint32) bool) {
		hash, inWord := uint32(basis), false
		for i := range len(text) {
			if isWordByte(text[i]) {
				hash, inWord = (hash^uint32(text[i]))*prime, true
			} else if inWord {
				if !yield(hash) {
					return
				}
				hash, inWord = basis, false
			}
		}
		if inWord {
			yield(hash)
		}
	}
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}
