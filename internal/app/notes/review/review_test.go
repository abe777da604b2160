package review

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/redact"
)

func TestGroupsJoinThroughASharedNote(t *testing.T) {
	pair := func(a, b string, duplicate bool) notes.Pair {
		return notes.Pair{A: &notes.Note{Name: a}, B: &notes.Note{Name: b}, Duplicate: duplicate}
	}
	got := groups([]notes.Pair{pair("a", "b", true), pair("c", "d", true), pair("x", "y", true), pair("b", "d", true), pair("a", "d", true), pair("a", "x", false)})
	if diff := cmp.Diff([][]string{{"a", "b", "c", "d"}, {"x", "y"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPassagesAreFewShortAndRedacted(t *testing.T) {
	const secret = "correct-horse-battery-staple"
	d := &doubt{Judged: notes.Judged{Note: &notes.Note{Summary: "The retry limit is low"}}}
	f := newFinder([]*doubt{d}, redact.New([]string{"API_TOKEN=" + secret}))
	for n := range 40 {
		f.offer(passage{line: n}, "retry limit"+strings.Repeat("-é", 185+n)+secret+" and more")
		f.offer(passage{line: n}, "The limit of the terminal's colours")
		for _, p := range d.passages {
			if len(p.text) > passageBytes || !utf8.ValidString(p.text) || strings.Contains(p.text, "corr") || !strings.HasPrefix(p.text, "retry") {
				t.Fatalf("passage %q", p.text)
			}
		}
	}
	if len(d.passages) != maxPassages || !slices.ContainsFunc(d.passages, func(p passage) bool { return p.line == 39 }) {
		t.Errorf("want the latest %d: %+v", maxPassages, d.passages)
	}
}

func TestTextCannotLeaveItsBlock(t *testing.T) {
	var p page
	p.block("text", "a\n```\n# Heading\x1b[2J")
	if want := "\n````text\na\n```\n# Heading\\x1b[2J\n````\n"; p.String() != want {
		t.Errorf("got %q", p.String())
	}
}
