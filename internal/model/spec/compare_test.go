package spec_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/model/spec"
)

func silent(d spec.Difference) bool { return len(d.Edits)+len(d.Removed)+len(d.Outside) == 0 }

// summary compares two trees, each given as name, content, name, content….
func summary(before, after []string) string {
	d := spec.Compare(reader(before...).Edition("."), reader(after...).Edition("."))
	var found []string
	for _, edit := range d.Edits {
		if edit.Old.Ref == "" {
			found = append(found, "added "+string(edit.New.Ref))
		} else {
			found = append(found, "edited "+string(edit.New.Ref))
		}
	}
	for _, removal := range d.Removed {
		found = append(found, "removed "+string(removal.Ref))
	}
	for _, edit := range d.Outside {
		found = append(found, "outside "+edit.File)
	}
	return strings.Join(found, ", ")
}

func TestCompareOneFile(t *testing.T) {
	const must = "## Must\n- FR-1: a\n- FR-2: b\n## Later\n- FR-3: c\n"
	for _, c := range []struct{ name, text, old, now, want string }{
		{"a row", specKitty, "grams", "ounces", "edited s.md#FR-002"},
		{"a Status cell", specKitty, "Open", "Done", ""},
		{"a table's header", specKitty, "Text", "Never", "edited s.md#FR-001, edited s.md#C-SEQ, edited s.md#FR-002"},
		{"a story's criterion", specKit, "2 seconds", "200 seconds", "edited s.md#user-story-1---print-priority-p1"},
		{"an edge case", specKit, "off", "on", "outside s.md"},
		{"a subtask, and not its task", kiroTasks, "barcode", "logo", "edited s.md#1.1"},
		{"ticks", kiroTasks, "[ ]", "[x]", ""},
		{"a criterion removed, and the next renumbered", backlog, "#1 Labels show grams\n- [ ] #2", "#1", "edited s.md#1, removed s.md#1"},
		{"text above a subsection", plainPRD, "14", "90", "edited s.md#refunds"},
		{"that text deleted", plainPRD, "A refund is paid within 14 days.", "", "edited s.md#refunds"},
		{"such text added", "## A\n### B\nb\n", "## A\n", "## A\na\n", "added s.md#a"},
		{"a section's last requirement removed", must, "- FR-3: c", "", "removed s.md#FR-3"},
		{"a first subsection", "## A\na\n", "a\n", "a\n### B\nb\n", "added s.md#b"},
		{"a new section of requirements", must, "## Later", "## Also\n- FR-4: d\n## Later", "added s.md#FR-4"},
		{"a requirement put off", must, "- FR-2: b\n## Later", "## Later\n- FR-2: b", "outside s.md"},
		{"a heading over requirements", must, "- FR-2", "## Never\n- FR-2", "outside s.md"},
		{"struck through", must, "FR-2: b", "~~FR-2: b~~", "removed s.md#FR-2, outside s.md"},
		{"renamed", "## A\nsame\n", "A", "B", "edited s.md#b"},
		{"a heading repeated", "## A\n### N\na\n", "a\n", "a\n## B\n### N\nb\n", "added s.md#b/n"},
		{"texts exchanged", "## A\n### N\na\n## B\n### N\nb\n", "a\n## B\n### N\nb", "b\n## B\n### N\na", "edited s.md#a/n, edited s.md#b/n"},
	} {
		if got := summary([]string{"s.md", c.text}, []string{"s.md", strings.ReplaceAll(c.text, c.old, c.now)}); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestCompareFiles(t *testing.T) {
	const (
		short, long = "## Timeout\n30 s\n", "## Timeout\n60 s\n"
		delta       = "changes/weight/specs/labels/spec.md"
		archived    = "changes/archive/2026-01-05-weight/specs/labels/spec.md"
		main        = "specs/labels/spec.md"
		barcode     = "# labels\n## Requirements\n### Requirement: Barcode\nHave one.\n"
		weight      = "### Requirement: Weight\nShow it.\n"
		added       = "## ADDED Requirements\n" + weight
	)
	for _, c := range []struct {
		name          string
		before, after []string
		want          string
	}{
		{"edited to another file's words", []string{"a.md", short, "b.md", long}, []string{"a.md", short, "b.md", short}, "edited b.md#timeout"},
		{"exchanged", []string{"a.md", short, "b.md", long}, []string{"a.md", long, "b.md", short}, "edited a.md#timeout, edited b.md#timeout"},
		{"one of two removed", []string{"a.md", short, "b.md", short}, []string{"a.md", short}, "removed b.md#timeout"},
		{"copied", []string{"a.md", short}, []string{"a.md", short, "b.md", short}, "added b.md#timeout"},
		{"a file renamed", []string{"a.md", specKit}, []string{"b.md", specKit}, ""},
		{"moved to another file", []string{"a.md", short + "## A\na", "b.md", "## B\nb"}, []string{"a.md", "## A\na", "b.md", short + "## B\nb"}, "outside a.md, outside b.md"},
		{"archived", []string{delta, added, main, barcode}, []string{archived, added, main, barcode + weight}, ""},
		{"archived with other words", []string{delta, added, main, barcode}, []string{archived, added, main, barcode + weight + "Never.\n"}, "added " + main + "#requirement-weight"},
		{"set back to the words of an old archive", []string{archived, added, main, barcode + weight + "In grams.\n"},
			[]string{strings.Replace(archived, "01-05", "01-06", 1), added, main, barcode + weight}, "edited " + main + "#requirement-weight"},
		{"an entry inserted", []string{"l.json", featuresWithoutIDs}, []string{"l.json", `[{"passes":true,"a":"b"},` + featuresWithoutIDs[1:]}, "added l.json#1"},
		{"a background", []string{"a.feature", feature}, []string{"a.feature", strings.Replace(feature, "a printer", "a pen", 1)}, "edited a.feature#heavy-parcel, edited a.feature#void"},
	} {
		if got := summary(c.before, c.after); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// wantNoSilentEdit changes one word of a file, and wants Compare to report it.
// A twin of the file, with all the same words, must hide nothing.
func wantNoSilentEdit(t *testing.T, file, text string, at []int) {
	t.Helper()
	edited := text[:at[0]] + "zebra" + text[at[1]:]
	before := reader(file, text, "twin/"+file, text).Edition(spec.Ref(file), "twin")
	after := reader(file, edited, "twin/"+file, text).Edition(spec.Ref(file), "twin")
	if silent(spec.Compare(before, after)) {
		t.Errorf("%s: nothing reports that %q became zebra in:\n%s", file, text[at[0]:at[1]], edited)
	}
}

func TestNoEditOfAnyLayoutIsSilent(t *testing.T) {
	for _, l := range layouts {
		for _, at := range word.FindAllStringIndex(l.text, -1) {
			wantNoSilentEdit(t, l.file, l.text, at)
		}
	}
}

// mixedSpec puts requirements of every kind and other text in a random order.
func mixedSpec(random *rand.Rand) string {
	pieces := []string{
		"# Part %d", "## Part %d", "### Notes\n\nnote %d", "### Requirement %d", "#### Requirement: Sort %d", "## Story 1.%d", "## FR-%d: heading",
		"## References\n\n- ADR-00%d: cited", "## REMOVED Requirements\n\nwhy %d", "## Acceptance Criteria\n\n1. within %d seconds",
		"prose within %d seconds", "- plain %d\n  - nested", "- **SC-00%d**: listed\n  - SC-009a: nested", "- ~~NFR-%d: struck~~", "**R%d.** a paragraph",
		"- [ ] %d.1 task\n  - [ ] #1 again", "1. [ ] step %d", "| ID | Text |\n|-|-|\n| C-%d | row |\n| none | row |", "| A | B |\n|-|-|\n| %d | cell |",
		"```\ncode %d\n```", "> quoted %d", "<!-- remark %d -->", "-\u00a0FR-1%d:\u00a0pasted", "[//]: # (remark %d)",
	}
	var text strings.Builder
	for range 1 + random.IntN(12) {
		fmt.Fprintf(&text, pieces[random.IntN(len(pieces))]+"\n\n", 1+random.IntN(4))
	}
	return text.String()
}

func TestNoEditOfAGeneratedSpecIsSilent(t *testing.T) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := mixedSpec(random)
		words := word.FindAllStringIndex(text, -1)
		wantNoSilentEdit(t, "s.md", text, words[random.IntN(len(words))])
	}
}

func TestReformattingIsNoEdit(t *testing.T) {
	unboxed := strings.NewReplacer("[ ] ", "", "[x] ", "").Replace // a box makes a numbered item a requirement
	for seed := range uint64(200) {
		d := newDraft(seed)
		if got := summary([]string{"s.md", unboxed(d.write(0))}, []string{"s.md", unboxed(d.write(1))}); got != "" {
			t.Fatalf("seed %d: %s", seed, got)
		}
	}
}
