// Package clip keeps a log of any length in bounded memory.
package clip

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"
)

// A log of up to Head+Tail bytes is kept whole. The tail is the larger part,
// since runners print their failures last.
const (
	Head = 512 << 10
	Tail = 1536 << 10
)

// lineSearch is how far a cut moves to fall between lines.
const lineSearch = 4 << 10

// Buffer keeps the start and the end of what is written to it. It is not safe
// for concurrent use.
type Buffer struct {
	head []byte
	// tail is a ring once it is full, and oldest is then where it starts.
	tail   []byte
	oldest int
	total  int64
}

// New returns an empty Buffer. It takes memory only as it fills.
func New() *Buffer { return &Buffer{} }

// Write never fails.
func (b *Buffer) Write(data []byte) (int, error) {
	written := len(data)
	b.total += int64(written)
	b.head, data = fill(b.head, data, Head)
	b.tail, data = fill(b.tail, data, Tail)
	for data = data[max(0, len(data)-Tail):]; len(data) > 0; {
		n := copy(b.tail[b.oldest:], data)
		b.oldest, data = (b.oldest+n)%Tail, data[n:]
	}
	return written, nil
}

func fill(part, data []byte, limit int) (filled, rest []byte) {
	n := min(len(data), limit-len(part))
	return append(part, data[:n]...), data[n:]
}

// Bytes returns the whole log if it fits, else its head and tail around a line
// that says how much was left out. No character is cut in two.
func (b *Buffer) Bytes() []byte {
	if b.total <= Head+Tail {
		return slices.Concat(b.head, b.tail)
	}
	head := trimEnd(b.head)
	tail := trimStart(slices.Concat(b.tail[b.oldest:], b.tail[:b.oldest]))
	notice := fmt.Sprintf("[claimpin: %d of %d bytes left out here]\n", b.total-int64(len(head)+len(tail)), b.total)
	if head[len(head)-1] != '\n' {
		notice = "\n" + notice
	}
	return slices.Concat(head, []byte(notice), tail)
}

func trimEnd(head []byte) []byte {
	from := len(head) - lineSearch
	if at := bytes.LastIndexByte(head[from:], '\n'); at >= 0 {
		return head[:from+at+1]
	}
	for at := len(head) - 1; at > len(head)-utf8.UTFMax; at-- {
		if !utf8.FullRune(head[at:]) {
			return head[:at]
		}
	}
	return head
}

func trimStart(tail []byte) []byte {
	if at := bytes.IndexByte(tail[:lineSearch], '\n'); at >= 0 {
		return tail[at+1:]
	}
	for n := 1; n < utf8.UTFMax && !utf8.RuneStart(tail[0]); n++ {
		tail = tail[1:]
	}
	return tail
}
