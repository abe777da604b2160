package notes

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/model/pin"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// A pin that came back altered would raise an alarm that nothing clears.
func TestPinnedTextSurvivesTheFile(t *testing.T) {
	pieces := []string{"a", " ", "\t", "\n", "\r", "---", "...", "#", ": ", "null", "\"", "'", "\\", "é", "\u2028", "\u0085", "\uFEFF", "\x00", "😀", "- "}
	check := func(t *rapid.T) {
		want := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "text"), "")
		n := &Note{Requirements: []pin.Requirement{{Ref: "a.md", Text: want}}, Body: "body"}
		data, err := n.encode()
		if err != nil {
			t.Fatal(err)
		}
		if back, err := parse("n.md", data); err != nil || back.Requirements[0].Text != want || back.Body != "body" {
			t.Fatalf("%q came back as %+v, %v", data, back, err)
		}
	}
	_ = flag.Set("rapid.checks", "3000")
	defer flag.Set("rapid.checks", "100") //nolint:errcheck // the flag exists
	rapid.Check(t, check)
}

// A key that is written but not read would be written again at every edit, or lost.
func TestEveryFieldComesBack(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2030, 1, n, 0, 0, 0, 0, time.UTC) }
	n := &Note{
		Summary: "s", Kind: Guess, Author: "a", RewrittenBy: "r", Commit: "c", Why: "w", ImportedFrom: "f", ImportedDigest: "d",
		Created: day(1), Updated: day(2), Rewritten: day(3), Expires: day(4), SupersededAt: day(5), DroppedAt: day(6),
		Files: []pin.File{{Path: "a", Digest: "0"}}, Requirements: []pin.Requirement{{Ref: "a.md#b", Text: "t"}}, Quotes: []Quote{{"b", "q"}},
		Supersedes: []string{"x"}, Contradicts: []string{"y"}, SupersededBy: "z",
	}
	data, err := n.encode()
	if err != nil {
		t.Fatal(err)
	}
	back, err := parse("n.md", data)
	if err != nil {
		t.Fatal(err)
	}
	for at, f := range n.fields() {
		if f.value == nil || !reflect.DeepEqual(f, back.fields()[at]) {
			t.Errorf("%s did not come back from:\n%s", f.key, data)
		}
	}
}

func TestEveryIndexPageFitsAndEveryNoteIsReachable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		summary := strings.Repeat(rapid.SampledFrom([]string{"a", "重", "<", "😀"}).Draw(t, "letter"), rapid.IntRange(0, maxSummaryRunes).Draw(t, "length"))
		all := make([]Judged, rapid.IntRange(0, 450).Draw(t, "count"))
		for at := range all {
			name := fmt.Sprint("n", at)
			all[at] = Judged{Note: &Note{Name: name, FileName: name + ".md", Summary: summary}, State: Unchecked}
		}
		lines := 0
		pages := new(Book).index(all)
		for at, page := range pages {
			if len(page.Content) > maxPageBytes || bytes.Count(page.Content, []byte("\n")) > maxPageLines {
				t.Fatalf("%s is too big", page.File)
			}
			if at > 0 && !bytes.Contains(pages[at-1].Content, []byte("("+page.File+")")) {
				t.Fatalf("%s is not linked", page.File)
			}
			lines += bytes.Count(page.Content, []byte("\n- ["))
		}
		if lines != len(all) {
			t.Fatalf("%d lines for %d notes", lines, len(all))
		}
	})
}

func TestTheIndexPutsStaleNotesFirstAndRemovesOldPages(t *testing.T) {
	p := library(t, 250)
	p.note("zebra", "---\nsummary: Last by name\nexpires: 2020-01-01\n---\n")
	p.note("MEMORY-9", indexMark)
	pages, err := p.open().WriteIndex(t.Context())
	p.ok(err)
	if first := strings.Split(p.read(IndexFile), "\n")[3]; len(pages) != 2 || first != "- [zebra](zebra.md) (**expired**): Last by name" {
		t.Errorf("%d pages, first line %q", len(pages), first)
	}
	if got := p.open().pages; len(got) != 2 {
		t.Errorf("pages on disk: %v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("---\nsummary: a\nfiles:\n  - path: a\n    digest: b\nquotes: [{source: a, text: b}]\nexpires: 2030-01-01\n---\n[[a|b]] `[[c]]`"))
	f.Add([]byte("---\nname: a\ndescription: b: c\nmetadata:\n  type: user\nsupersedes: &x [a]\ncontradicts: *x\n---\n"))
	f.Add([]byte("\xff\xfe#\x00 \x00a\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := parse("n.md", data)
		if err != nil {
			return
		}
		if same := markdown.ReplaceLinks(n.Body, func(s string) string { return s }); same != n.Body {
			t.Errorf("links: %q became %q", n.Body, same)
		}
		if strings.ContainsAny(n.Summary, "\r\n\x1b") {
			t.Errorf("summary %q", n.Summary)
		}
		n.Why = "x"
		_, _ = n.encode()
	})
}
