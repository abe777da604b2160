package markdown

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSplitLessons(t *testing.T) {
	for text, want := range map[string][]Lesson{
		"# Notes\n\n- **Never** deploy on a Friday. Nobody is on call.\n  - Ask first.\n- Keep the [old](a.md) client for the bank\n": {
			{"Never deploy on a Friday.", "**Never** deploy on a Friday. Nobody is on call.\n- Ask first."},
			{"Keep the old client for the bank", "Keep the [old](a.md) client for the bank"},
		},
		"## Fonts must be self-hosted\n\nThe CDN is blocked.\n\nIt was so in May.\n": {
			{"Fonts must be self-hosted", "The CDN is blocked.\n\nIt was so in May."},
		},
		"Build\n=====\n\nRun all of the tests with this:\n\n```sh\n# not a heading\n- nor an item\n```\n": {
			{"Run all of the tests with this:", "Run all of the tests with this:\n\n```sh\n# not a heading\n- nor an item\n```"},
		},
		"Things to know:\n\n1. Stock is reserved only at checkout.\n\nCoupons cannot be combined with others.\n\n**Why:** margins.\n": {
			{"Things to know:", "Things to know:\n\n1. Stock is reserved only at checkout."},
			{"Coupons cannot be combined with others.", "Coupons cannot be combined with others.\n\n**Why:** margins."},
		},
		"# Lessons\n1. Stock is reserved only at checkout\n2. Coupons cannot be combined with others\n": {
			{"Stock is reserved only at checkout", ""}, {"Coupons cannot be combined with others", ""},
		},
		"## Anti-patterns\n- Commit the generated files to the main branch\n- Never edit them by hand either\n\n## Git\n**Don't**\n- Rebase a branch that others have pulled\n\nDo:\n- Sign every tag with the release key\n": {
			{"Anti-patterns: Commit the generated files to the main branch", ""},
			{"Never edit them by hand either", ""},
			{"Don't: Rebase a branch that others have pulled", ""},
			{"Sign every tag with the release key", ""},
		},
		"## Git\n\u00a0\nSign every tag with the release key\n": {{"Sign every tag with the release key", ""}},
		"<!-- a\ncomment -->\n\n# Empty\n\n---\n":               nil,
	} {
		if diff := cmp.Diff(want, Lessons("CLAUDE", text)); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func FuzzSplitLessons(f *testing.F) {
	f.Add("# A\n\nb:\n- c. D\n  ```\n  e\n  ```\n1. f\n\n| g |\n|-|\n### Why\nh\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, l := range Lessons("file", text) {
			if strings.Contains(l.Summary, "\n") {
				t.Errorf("summary %q", l.Summary)
			}
		}
	})
}

func BenchmarkSplitLessons(b *testing.B) {
	longestItem := "- a\n" + strings.Repeat("  b\n", 64<<10)
	for b.Loop() {
		Lessons("CLAUDE", longestItem)
	}
}
