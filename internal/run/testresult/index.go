package testresult

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// segmentEnds has the last byte of each separator. They cut a name into segments.
const segmentEnds = "./:>"

// nameIndex finds the tests that have a segment in their name. It is a hash table
// with chains, in two slices: a map of slices takes ten times as long to build.
type nameIndex struct {
	seed  maphash.Seed
	heads []int32 // into links, where 0 is none
	links []indexLink
}

type indexLink struct{ line, next int32 }

func (o *Outcomes) indexNames() *nameIndex {
	x := &nameIndex{seed: maphash.MakeSeed(), heads: make([]int32, 1<<bits.Len(uint(len(o.lines)))), links: make([]indexLink, 1, 2*len(o.lines)+1)}
	endsSegment := func(r rune) bool { return strings.ContainsRune(segmentEnds, r) }
	for i, line := range o.lines {
		for segment := range bytes.FieldsFuncSeq(o.at(line.name), endsSegment) {
			head := x.head(segment)
			x.links = append(x.links, indexLink{line: int32(i), next: *head})
			*head = int32(len(x.links) - 1)
		}
	}
	return x
}

// head returns the start of a segment's chain. Parameters play no part, since a
// pattern may leave them out.
func (x *nameIndex) head(segment []byte) *int32 {
	if at := bytes.IndexAny(segment, "[(#"); at >= 0 {
		segment = segment[:at]
	}
	segment, _, _ = bytes.Cut(segment, []byte(" with data set"))
	return &x.heads[maphash.Bytes(x.seed, bytes.TrimSpace(segment))%uint64(len(x.heads))]
}

// candidates returns, in order, at least the tests that match.
func (o *Outcomes) candidates(p pattern) []testLine {
	if o == nil {
		return nil
	}
	// A suite ends with a separator, so the pattern's last segment is not in it.
	segment := p[0][strings.LastIndexAny(p[0], segmentEnds)+1:]
	if len(p) > 1 || segment == "" {
		return o.lines
	}
	x := o.index()
	var lines []testLine
	for at := *x.head([]byte(segment)); at != 0; at = x.links[at].next {
		lines = append(lines, o.lines[x.links[at].line])
	}
	slices.Reverse(lines)
	return slices.Compact(lines)
}
