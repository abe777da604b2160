package testresult

import (
	"slices"
	"strings"
)

// counts maps the words of a summary to their numbers.
type counts map[string]int

// has reports whether one of the words was counted, even if as zero.
func (c counts) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		_, ok := c[word]
		return ok
	})
}

// parseCounts reads a list such as "1 failed, 2 passed (1 step)".
func parseCounts(text, separator string) (counts, bool) {
	var found counts
	for part := range strings.SplitSeq(text, separator) {
		n, word, ok := cutNumber(strings.TrimSpace(part))
		if !ok || !strings.HasPrefix(word, " ") {
			return nil, false
		}
		if found == nil {
			found = counts{}
		}
		word, _, _ = strings.Cut(word[1:], " (")
		found[word] += n
	}
	return found, true
}

// parseLabelledCounts reads a list such as "Failed: 1, Passed: 2".
func parseLabelledCounts(text string) (counts, bool) {
	found := counts{}
	for part := range strings.SplitSeq(text, ", ") {
		label, value, _ := strings.Cut(part, ":")
		n, rest, ok := cutNumber(strings.TrimSpace(value))
		if !ok || rest != "" {
			return nil, false
		}
		found[label] = n
	}
	return found, true
}
