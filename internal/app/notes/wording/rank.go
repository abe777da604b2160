package wording

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
)

// Document is something to be ranked.
type Document struct{ Name, Title, Body string }

// Index says which documents have each term. Its fields are exported so that
// it can be cached.
type Index struct {
	// Terms is sorted.
	Terms []string
	// Postings has an entry for each term: a run of varints, three for each
	// document that has the term. They are the fields of a posting.
	Postings [][]byte
	// Lengths counts the words of each document.
	Lengths []int
}

// place is a part of a document. A higher one says more about its subject.
type place uint64

const (
	inBody place = iota
	inTitle
	inName
)

// posting is one term in one document.
type posting struct {
	document uint64
	// count is how often the term occurs; above the body, each time counts as three.
	count uint64
	// place is the highest that has the term.
	place place
}

// NewIndex indexes the documents.
func NewIndex(documents []Document) *Index {
	index := &Index{Lengths: make([]int, len(documents))}
	postings := map[string][]byte{}
	found := map[string]posting{}
	for d, document := range documents {
		clear(found)
		add := func(text string, at place, weight uint64) {
			eachWord(text, func(word string) {
				term := stem(word)
				found[term] = posting{count: found[term].count + weight, place: at}
				index.Lengths[d]++
			})
		}
		add(document.Body, inBody, 1)
		add(document.Title, inTitle, 3)
		add(document.Name, inName, 3)
		for term, p := range found {
			entry := binary.AppendUvarint(postings[term], uint64(d))
			entry = binary.AppendUvarint(entry, p.count)
			postings[term] = binary.AppendUvarint(entry, uint64(p.place))
		}
	}
	index.Terms = slices.Sorted(maps.Keys(postings))
	for _, term := range index.Terms {
		index.Postings = append(index.Postings, postings[term])
	}
	return index
}

// postings decodes the entry of the term at a position of Terms.
func (x *Index) postings(at int) (decoded []posting) {
	data := x.Postings[at]
	next := func() uint64 {
		value, size := binary.Uvarint(data)
		data = data[size:]
		return value
	}
	for len(data) > 0 {
		decoded = append(decoded, posting{next(), next(), place(next())})
	}
	return decoded
}

// Search scores every document against a query with BM25; zero is no match. A
// term of four or more letters also matches, at a lower weight, the words that
// begin with it.
func (x *Index) Search(query string) []float64 {
	const k, b, prefixWeight = 1.2, 0.5, 0.25
	terms := Terms(query)
	if len(terms) == 0 { // nothing but function words, so those are meant
		eachWord(query, func(word string) { terms = append(terms, stem(word)) })
	}
	scores, total := make([]float64, len(x.Lengths)), 0
	for _, length := range x.Lengths {
		total += length
	}
	n := float64(len(x.Lengths))
	for _, term := range list.SortedSet(terms) {
		counts := map[uint64]float64{}
		first, _ := slices.BinarySearch(x.Terms, term)
		for at := first; at < len(x.Terms) && strings.HasPrefix(x.Terms[at], term); at++ {
			weight := 1.0
			if x.Terms[at] != term {
				if len(term) < 4 || hasDigit(term) {
					break
				}
				weight = prefixWeight
			}
			for _, p := range x.postings(at) {
				counts[p.document] += weight * float64(p.count)
			}
		}
		holders := float64(len(counts))
		rarity := math.Log(1 + (n-holders+0.5)/(holders+0.5))
		for d, count := range counts {
			scores[d] += rarity * count * (k + 1) / (count + k*(1-b+b*float64(x.Lengths[d])*n/float64(total)))
		}
	}
	return scores
}
