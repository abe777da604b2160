package notes

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestImportKeepsTheEndOfALongSentence(t *testing.T) {
	p := newProject(t)
	p.write("CLAUDE.md", "- Deploy "+strings.Repeat("and wait ", 50)+"except on Fridays\n")
	imported, err := p.open().Import(t.Context(), ImportOptions{Paths: []string{filepath.Join(p.tree.Root, "CLAUDE.md")}})
	p.ok(err)
	if got := p.read(imported.Lessons[0].ID + ".md"); !strings.Contains(got, "except on Fridays") {
		t.Errorf("the note is:\n%s", got)
	}
}

func TestAnyLessonGetsANameAndASummaryThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		summary := rapid.OneOf(rapid.StringN(0, 400, -1), rapid.SampledFrom([]string{"Memory", "con", "the a"})).Draw(t, "summary")
		if name := slug(summary); validName(name) != nil {
			t.Errorf("name %q", name)
		}
		if short := cutWords(summary); utf8.RuneCountInString(short) > maxSummaryRunes {
			t.Errorf("summary %q", short)
		}
	})
}
