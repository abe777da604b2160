package clip

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func clipped(log []byte, chunk int) []byte {
	b := New()
	for part := range slices.Chunk(log, chunk) {
		_, _ = b.Write(part)
	}
	return b.Bytes()
}

func TestLogThatFitsIsKeptWhole(t *testing.T) {
	for _, size := range []int{0, 1, Head, Head + 1, Head + Tail} {
		log := bytes.Repeat([]byte("0123456"), size)[:size]
		if !bytes.Equal(clipped(log, 1000), log) {
			t.Errorf("a log of %d bytes was changed", size)
		}
	}
}

func TestLongLogKeepsItsEndsAndCountsTheRest(t *testing.T) {
	var lines []byte
	for n := 0; len(lines) < 3*(Head+Tail); n++ {
		lines = fmt.Appendln(lines, "line", n)
	}
	for name, log := range map[string][]byte{"lines": lines, "one line": []byte("a" + strings.Repeat("世", Head+Tail) + "b")} {
		for _, chunk := range []int{777, Tail + 1, len(log)} {
			got := clipped(log, chunk)
			head, rest, _ := bytes.Cut(got, []byte("[claimpin: "))
			notice, tail, _ := bytes.Cut(rest, []byte("\n"))
			if name == "one line" {
				head = head[:len(head)-1]
			} else if !bytes.HasPrefix(tail, []byte("line ")) {
				t.Errorf("the tail starts inside a line: %.20q", tail)
			}
			want := fmt.Sprintf("%d of %d bytes left out here]", len(log)-len(head)-len(tail), len(log))
			if !bytes.HasPrefix(log, head) || !bytes.HasSuffix(log, tail) || string(notice) != want || !utf8.Valid(got) ||
				len(head) < Head-lineSearch || len(tail) < Tail-lineSearch {
				t.Errorf("%s in writes of %d: head %d, tail %d, notice %.60q", name, chunk, len(head), len(tail), notice)
			}
		}
	}
}
