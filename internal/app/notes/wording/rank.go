package wording

import (
	"math"
	"slices"
	"strings"
)

// Document is something to be ranked. A word in the title weighs three times
// as much as one in the body.
type Document struct{ Title, Body string }

// Match is how well one document answers a query.
type Match struct {
	// Score is zero where nothing matched.
	Score float64
	// InTitle counts the distinct terms of the query that the title has.
	InTitle int
	// Terms counts the distinct terms of the query that the document has.
	Terms int
}

// maxQueryTerms bounds the work for a query that is a whole pasted page.
const maxQueryTerms = 256

// Rank scores every document against query with BM25. A query term of four or
// more letters also matches, at a lower weight, the words that begin with it.
func Rank(query string, documents []Document) []Match {
	terms := queryTerms(query)
	matches := make([]Match, len(documents))
	if len(terms) == 0 {
		return matches
	}
	type tally struct {
		term    int
		weight  float64
		inTitle bool
	}
	tallies, lengths := make([][]tally, len(documents)), make([]float64, len(documents))
	holders, total := make([]float64, len(terms)), 0.0
	for d, document := range documents {
		count := func(text string, weight float64, inTitle bool) {
			eachWord(text, func(word string) {
				lengths[d]++
				term, closeness := lookUp(terms, stem(word))
				if closeness == 0 {
					return
				}
				at := slices.IndexFunc(tallies[d], func(t tally) bool { return t.term == term })
				if at < 0 {
					at, tallies[d] = len(tallies[d]), append(tallies[d], tally{term: term})
					holders[term]++
				}
				tallies[d][at].weight += weight * closeness
				tallies[d][at].inTitle = tallies[d][at].inTitle || inTitle && closeness == 1
			})
		}
		count(document.Title, 3, true)
		count(document.Body, 1, false)
		total += lengths[d]
	}
	const k, b = 1.2, 0.5
	n := float64(len(documents))
	for d := range documents {
		for _, t := range tallies[d] {
			rarity := math.Log(1 + (n-holders[t.term]+0.5)/(holders[t.term]+0.5))
			matches[d].Score += rarity * t.weight * (k + 1) / (t.weight + k*(1-b+b*lengths[d]*n/total))
			matches[d].Terms++
			if t.inTitle {
				matches[d].InTitle++
			}
		}
	}
	return matches
}

// queryTerms returns the distinct terms, sorted. A query of nothing but
// function words is taken at its word.
func queryTerms(query string) []string {
	all := Terms(query)
	if len(all) == 0 {
		eachWord(query, func(word string) { all = append(all, stem(word)) })
	}
	var terms []string
	for _, term := range all {
		if at, found := slices.BinarySearch(terms, term); !found && len(terms) < maxQueryTerms {
			terms = slices.Insert(terms, at, term)
		}
	}
	return terms
}

func lookUp(terms []string, word string) (term int, closeness float64) {
	at, found := slices.BinarySearch(terms, word)
	switch {
	case found:
		return at, 1
	case at > 0 && len(terms[at-1]) >= 4 && strings.HasPrefix(word, terms[at-1]) && !hasDigit(terms[at-1]):
		return at - 1, 0.25
	default:
		return 0, 0
	}
}
