package wording

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/list"
)

// Relation is how two sentences stand to each other.
type Relation int

const (
	// Unrelated sentences are on different subjects.
	Unrelated Relation = iota
	// MayDisagree sentences share a subject and differ in a number, a negation
	// or a word. Only a reader can tell whether they conflict.
	MayDisagree
	// Duplicate sentences say the same, give or take a few added words.
	Duplicate
)

// Sentence is a short text prepared for comparison.
type Sentence struct {
	sequence []string // terms, in order
	words    []string // distinct terms without digits, sorted
	numbers  []string // distinct terms with digits, sorted
	markers  []string // words of order, in order
	negated  bool
}

// vague holds the stems that paraphrases swap freely.
var vague = sync.OnceValue(func() []string {
	return Terms(`use uses used using live keep kept store define set locate find found configure need require
		file value currently now remember note make sure`)
})

// NewSentence prepares text.
func NewSentence(text string) Sentence {
	var s Sentence
	eachWord(text, func(word string) {
		switch roles()[word] {
		case negation:
			s.negated = true
		case ordering:
			s.markers = append(s.markers, word)
		case content:
			if term := stem(word); !slices.Contains(vague(), term) {
				s.sequence = append(s.sequence, term)
			}
		}
	})
	for _, term := range list.SortedSet(s.sequence) {
		if hasDigit(term) {
			s.numbers = append(s.numbers, term)
		} else {
			s.words = append(s.words, term)
		}
	}
	return s
}

// Compare relates two sentences; the order of the two does not matter. It errs
// towards MayDisagree: to refuse a different fact as a duplicate would lose it.
func Compare(a, b Sentence) Relation {
	shared := 0
	for _, word := range a.words {
		if _, ok := slices.BinarySearch(b.words, word); ok {
			shared++
		}
	}
	fewer, more := min(len(a.words), len(b.words)), max(len(a.words), len(b.words))
	if shared == 0 {
		return Unrelated
	}
	opposed := a.negated != b.negated || !slices.Equal(a.numbers, b.numbers) || a.reorders(b)
	switch {
	case !opposed && shared == fewer && 4*shared >= 3*more:
		return Duplicate
	case opposed && shared == more,
		opposed && shared >= 2 && 2*shared >= more && 3*shared >= 2*fewer,
		shared >= 2 && shared < fewer && 3*shared >= 2*more:
		return MayDisagree
	default:
		return Unrelated
	}
}

// reorders tells "tabs, not spaces" from "spaces, not tabs", and "before" from "after".
func (s Sentence) reorders(other Sentence) bool {
	if len(s.markers) > 0 && len(other.markers) > 0 && !slices.Equal(s.markers, other.markers) {
		return true
	}
	ordered := s.negated && other.negated || len(s.markers) > 0 && len(other.markers) > 0 || len(s.numbers) > 1
	return ordered && !slices.Equal(s.common(other), other.common(s))
}

// common returns the terms of s that other has too, in the order of s.
func (s Sentence) common(other Sentence) []string {
	var terms []string
	for _, term := range s.sequence {
		if slices.Contains(other.sequence, term) && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Pair is two related sentences, by index, with A < B.
type Pair struct {
	A, B     int
	Relation Relation
}

// neighbours bounds how many earlier sentences are tried for each word, which
// keeps Pairs linear where thousands of sentences follow one pattern.
const neighbours = 16

// Pairs finds related sentences. Each sentence is paired with at most three
// earlier ones, duplicates first.
func Pairs(sentences []Sentence) []Pair {
	var pairs []Pair
	earlier := map[string][]int{}
	tried := make([]int, len(sentences))
	for b, sentence := range sentences {
		var found []Pair
		whole := strings.Join(slices.Concat(sentence.words, sentence.numbers), " ") + " "
		for _, key := range slices.Concat([]string{whole}, sentence.numbers, sentence.words) {
			holders := earlier[key]
			for _, a := range holders[max(0, len(holders)-neighbours):] {
				if tried[a] == b+1 {
					continue
				}
				tried[a] = b + 1
				if relation := Compare(sentences[a], sentence); relation != Unrelated {
					found = append(found, Pair{a, b, relation})
				}
			}
			earlier[key] = append(holders, b)
			tried[b] = b + 1
		}
		slices.SortStableFunc(found, func(x, y Pair) int { return cmp.Compare(y.Relation, x.Relation) })
		pairs = append(pairs, list.First(found, 3)...)
	}
	return pairs
}
