package wording

import (
	"math"
	"slices"
	"sync"

	"github.com/claimpin/claimpin/internal/base/list"
)

// What a shared word is worth. A specific word in a title, which few documents
// have, is worth 1.
const commonWeight = 0.25

var placeWeight = [...]float64{inBody: 0.4, inTitle: 1, inName: 1.3}

// Relevance says how strongly each document bears on a text that nobody wrote
// as a query, such as a prompt. From 1 up, a document is worth offering. One
// that shares only common words with the text gets 0.
func (x *Index) Relevance(text string) []float64 {
	shared, specific := make([]float64, len(x.Lengths)), make([]bool, len(x.Lengths))
	subjects := 0
	for _, term := range list.SortedSet(Terms(text)) {
		weight, listed := commonTerms()[term]
		if isSpecific(term) {
			weight = 1
			subjects++
		} else if !listed {
			weight = commonWeight
		}
		at, found := slices.BinarySearch(x.Terms, term)
		if !found || weight == 0 {
			continue
		}
		postings := x.postings(at)
		for _, p := range postings {
			shared[p.document] += weight * placeWeight[p.place] * rarity(len(postings), len(x.Lengths))
			specific[p.document] = specific[p.document] || weight == 1
		}
	}
	for d := range shared {
		if !specific[d] {
			shared[d] = 0
		}
		shared[d] /= needed(subjects)
	}
	return shared
}

// rarity is 1 for a term that few documents have, and falls slowly from there.
func rarity(holders, documents int) float64 {
	few := max(2, float64(documents)/50)
	return 1 / (1 + 0.3*math.Log(max(1, float64(holders)/few)))
}

// needed is how much a document must share with a text of so many specific
// words. The longer the text, the more it shares with any document by chance.
func needed(subjects int) float64 {
	if subjects <= 1 {
		return 0.9
	}
	return 1.1 + 0.25*math.Log(max(1, float64(subjects)/4))
}

// isSpecific reports whether a term says what a text is about. Short numbers and
// the words of any request to a programmer do not.
func isSpecific(term string) bool {
	_, common := commonTerms()[term]
	return !common && len(term) > 1 && (len(term) > 2 || !isNumber(term))
}

// commonTerms gives the weight of each common word's stem.
var commonTerms = sync.OnceValue(func() map[string]float64 {
	weights := map[string]float64{}
	for _, term := range Terms(`
		add allow answer app apply ask bad begin better big break bring broken bug build call care carry case change check
		clean clear close code come continue correct create current data day default delete different done drop easy edit
		end error example exist explain fail failure fast feature file find fine finish first fix folder follow function
		get give go going good handle happen hard help high hold hour idea implement improve issue item keep know large last
		late latest leave let level like line list little live load long look low made main make mean message method minute
		miss month move name need new next note number old open order part pass people place point problem project put quick read
		ready real remove rename replace rest result return right run said say second see seem send set short show simple slow
		small sort start state step stop string stuff support sure switch system take tell test text thing think time today try turn
		type update use used user using value variable version wait want way week work write wrong wrote year
		button class config field limit module option page request response section service setting source
		one two three four five six seven eight nine ten twice`) {
		weights[term] = commonWeight
	}
	for _, term := range Terms(`
		about above again against all almost already although am another any anything around back because below between both
		but d down during each either else enough even ever every everything few he her him his if ll lot m many maybe might more
		most much nothing now off ok okay on once only other out own re really same she since some something soon still such
		sure thank though through too under until up us very well whatever whether while whose yes yet`) {
		weights[term] = 0
	}
	return weights
})
