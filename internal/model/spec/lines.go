package spec

import "sort"

// lineEnds holds the offset of each line end in a source.
type lineEnds []int

func lineEndsOf(source string) lineEnds {
	var ends lineEnds
	for i := range len(source) {
		if source[i] == '\n' {
			ends = append(ends, i)
		}
	}
	return ends
}

// lineAt returns the number, from 1, of the line that holds an offset.
func (e lineEnds) lineAt(offset int) int { return sort.SearchInts(e, offset) + 1 }
