package spec_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/model/spec"
)

func fragments(t *testing.T, r *spec.Reader, ref spec.Ref) string {
	t.Helper()
	list, err := r.List(ref)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, found := range list {
		names = append(names, found.Ref.Fragment())
	}
	return strings.Join(names, " ")
}

func TestTheChecklistOfEachLayout(t *testing.T) {
	for _, l := range layouts {
		if got := fragments(t, allLayouts(), spec.Ref(l.file)); got != l.listed {
			t.Errorf("%s: got %s", l.file, got)
		}
	}
}

func TestASectionCoversItsOwnText(t *testing.T) {
	for ref, want := range map[spec.Ref]string{
		"speckit.md#requirements":          "requirements FR-001 FR-002",
		"kitty.md#functional-requirements": "FR-001 C-SEQ FR-002",
		"prd.md#refunds":                   "refunds notes PROJ-12",
	} {
		if got := fragments(t, allLayouts(), ref); got != want {
			t.Errorf("%s: got %s", ref, got)
		}
	}
}

func TestPastedSpacesHideNothing(t *testing.T) {
	for _, l := range layouts {
		for _, space := range []string{"\u00a0", "\u202f", "\u3000", " \u200b"} {
			if strings.HasSuffix(l.file, ".json") {
				continue
			}
			text := l.text
			if before, after, ok := strings.Cut(text, "---\n\n"); ok { // front matter is YAML
				text = before + "---\n\n" + strings.ReplaceAll(after, " ", space)
			} else {
				text = strings.ReplaceAll(text, " ", space)
			}
			if got := fragments(t, reader(l.file, text), spec.Ref(l.file)); got != l.listed {
				t.Errorf("%s with %+q: got %s", l.file, space, got)
			}
		}
	}
	// The first release took these for one paragraph, and stored that.
	if !resolve(t, reader("s.md", "# A\n-\u00a0b\n-\u00a0c"), "s.md#a").Matches("# A\n\\- b - c") {
		t.Error("a pin of the text as typed no longer matches")
	}
}

func TestARefIsResolvedAsItsToolSpellsIt(t *testing.T) {
	r := allLayouts()
	for _, c := range []struct {
		typed           spec.Ref
		canonical, says string
	}{
		{"requirements.md#1.2", "requirement-1/2", "THEN queue"},
		{"requirements.md#2.1", "requirement-2-voiding/1", "say so"},
		{"requirements.md#2", "requirement-2-voiding", "say so"},
		{"tasks.md#1.2", "1.2", "Test the queue"},
		{"tasks.md#2.", "2", "Void labels"},
		{"epics.md#1.12", "story-112-void", "struck"},
		{"epics.md#story-1.2", "story-1.2", "refused"},
		{"epics.md#Story 1.2", "story-12", "refused"},
		{"story.md#1", "acceptance-criteria/1", "refused"},
		{"story.md#AC1", "acceptance-criteria/1", "refused"},
		{"task.md#1", "1", "grams"},
		{"task.md##2", "2", "barcode"},
		{"task.md#definition-of-done/1", "definition-of-done/1", "Tests pass"},
		{"task.md#implementation-plan/1", "implementation-plan/1", "manual"},
		{"labels.feature#Scenario: Heavy parcel", "heavy-parcel", "Given a printer"},
		{"labels.feature#rule-voiding", "rule-voiding", "| torn |"},
		{"feature_list.json#f1", "F1", "- Press print"},
		{"feature_list.json#2", "2", `limits: {"days":14}`},
		{"list.json#Labels are white", "2", "category: style"},
	} {
		got, err := r.Resolve(c.typed)
		if err != nil || got.Ref.Fragment() != c.canonical || !strings.Contains(got.Text, c.says) {
			t.Errorf("%s: got %s, %q, %v", c.typed, got.Ref, got.Text, err)
		}
	}
}

func TestARefNeverPinsOtherText(t *testing.T) {
	twelve := "# A\n" + strings.Repeat("1. item\n", 12) + "## Requirement 12\n"
	for _, c := range [][3]string{
		{"s.md", kiro, "3"}, {"s.md", kiro, "2.2"}, {"s.md", backlog, "3"}, {"s.md", bmadStory, "2"},
		{"s.md", twelve, "1.2"}, {"s.md", twelve, "requirement 1.2"}, {"feature_list.json", features, "1"},
	} {
		if got, err := reader(c[0], c[1]).Resolve(spec.NewRef(c[0], c[2])); !errors.Is(err, spec.ErrNotFound) {
			t.Errorf("#%s: got %q, %v", c[2], got.Text, err)
		}
	}
}

// A list's REF that named nothing would be a dead end. One that named other text
// would let a claim on that text answer the requirement.
func TestEveryListedRefResolvesToItsText(t *testing.T) {
	pieces := []string{
		"- [ ] #1 box", "- [ ] #2 box", "- [ ] 1.1 box", "- [ ] 1. box", "1. [ ] step", "1. item\n2. item", "- AC-1: item", "- AC1: item", "text",
		"## Acceptance Criteria", "## Definition of Done", "## AC", "### AC", "## 1", "## 1.1 Login", "## Story 1.1",
		"## Requirement 1", "## Requirement 2", "### Requirement 3", "### Notes", "#### Notes",
	}
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range 1 + random.IntN(9) {
			text.WriteString(pieces[random.IntN(len(pieces))] + "\n\n")
		}
		r := reader("s.md", text.String())
		found := r.Edition("s.md").Requirements()
		for _, typed := range []spec.Ref{"s.md#1", "s.md#1.", "s.md#1.1", "s.md#2.1", "s.md#AC1", "s.md#ac-1"} {
			if requirement, err := r.Resolve(typed); err == nil {
				found = append(found, requirement)
			}
		}
		for _, want := range found {
			got, err := r.Resolve(want.Ref)
			if err != nil || got.Span != want.Span {
				t.Fatalf("seed %d: %s of line %d resolves to line %d, %v in:\n%s", seed, want.Ref, want.Line, got.Line, err, &text)
			}
		}
	}
}

func TestProgressIsNoChange(t *testing.T) {
	for _, c := range []struct {
		ref            spec.Ref
		text, old, now string
		same           bool
	}{
		{"s.md#FR-001", specKitty, "Open", "✅ **Done** (WP03)", true},
		{"s.md", specKitty, "Open", "In progress", true},
		{"s.md#FR-001", specKitty, "Open", "Withdrawn", false},
		{"s.md#FR-001", specKitty, "Open", "Done, except on Sundays", false},
		{"s.md#FR-1", "|ID|Status|\n|-|-|\n|FR-1|200|", "200", "404", false},
		{"s.md", "|Event|Status|\n|-|-|\n|paid|Open|", "Open", "Closed", false},
		{"s.md", "```\n| ID | Status |\n| FR-1 | Open |\n```", "Open", "Closed", false},
		{"s.md", "# Reply\nStatus: pending", "pending", "done", false},
		{"s.md", backlog, "status: To Do", "status: Done\nupdated_date: '2026-01-05 10:00'", true},
		{"s.md", bmadStory, "ready-for-dev", "review", true},
		{"s.md#status", "## Status\nDraft", "Draft", "Done", true},
		{"s.txt", "| ID | Status |\n| FR-1 | Open |", "Open", "Done", false},
		{"feature_list.json#F1", features, "false", "true", true},
		{"feature_list.json", features, "false", "true", true},
		{"feature_list.json#2", features, "pending", "done", true},
		{"feature_list.json#2", features, "pending", "cancelled", false},
		{"feature_list.json#F1", features, `"id": "F1", "description": "Print a`, `"description": "Pr\u0069nt a label", "id": "F1", "description": "Print a`, true},
		{"feature_list.json#F1", features, `"Print a`, `" Print\u00a0a`, true},
		{"other.json", `{"passes": false}`, "false", "true", false},
		{"s.feature#heavy-parcel", feature, "\n  ", "\n    ", true},
		{"s.feature#heavy-parcel", feature, "a printer", "no printer", false},
		{"s.feature#heavy-parcel", feature, "@slow", "@skip", false},
		{"s.feature#heavy-parcel", feature, "  careful", "careful", false},
		{"s.feature#heavy-parcel", feature, "torn", "wet", true},
	} {
		file := c.ref.Path()
		pin := resolve(t, reader(file, c.text), c.ref).Text
		if got := resolve(t, reader(file, strings.ReplaceAll(c.text, c.old, c.now)), c.ref).Matches(pin); got != c.same {
			t.Errorf("%s: %q to %q: matches is %v", c.ref, c.old, c.now, got)
		}
	}
}

func TestRewordingLeavesProgressOut(t *testing.T) {
	old := resolve(t, reader("s.md", specKitty), "s.md").Text
	now := strings.NewReplacer("Open", "Done", "one step", "two steps").Replace(old)
	if got := spec.Rewording("s.md", old, now); got != `"packer prints in one step." is now "packer prints in two steps."` {
		t.Errorf("got %s", got)
	}
}

// Records of the first release hold these pins.
func TestStoredPinsStillMatch(t *testing.T) {
	r := reader("s.md", strings.ReplaceAll(specKitty, "Open", "Done"), "a.feature", feature, "feature_list.json", features)
	for ref, pin := range map[spec.Ref]string{
		"s.md#FR-001":       "| ID | Title | Text | Status |\n| FR-001 | Barcode | Each label has a barcode. | Open |",
		"a.feature":         strings.TrimSuffix(feature, "\n"),
		"feature_list.json": strings.TrimSuffix(features, "\n"),
	} {
		if !resolve(t, r, ref).Matches(pin) {
			t.Errorf("%s does not match", ref)
		}
	}
}

func TestAMalformedFileIsPinnedWholeAndItsPartsAreNotGone(t *testing.T) {
	r := reader("a.feature", "Scenario: no feature\n", "feature_list.json", "[\n{\"passes\": true,}]", "nul.md", "# 1\x00")
	for file, says := range map[string]string{"nul.md": "a binary file", "a.feature": "not valid Gherkin: (1:1)", "feature_list.json": "not valid JSON at line 2"} {
		if title := resolve(t, r, spec.Ref(file)).Title; !strings.Contains(title, says) {
			t.Errorf("%s has the title %q", file, title)
		}
		if _, err := r.Resolve(spec.NewRef(file, "1")); err == nil || errors.Is(err, spec.ErrNotFound) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestADirectoryHasEveryFormat(t *testing.T) {
	r := reader("d/a.feature", feature, "d/list.json", featuresWithoutIDs, "d/package.json", "{}", "d/broken.json", `{"passes"`)
	if got := fragments(t, r, "d"); got != "heavy-parcel void 1 2" {
		t.Errorf("got %s", got)
	}
}

func TestAnEditionOfSomeFilesLeavesTheOthersOut(t *testing.T) {
	r := reader("d/a.md", "# A", "d/b.md", "# B", "e/c.md", "# C", "f.md", "# F")
	edition := r.EditionOf(func(file string) bool { return file == "d/b.md" }, "d", "e", "f.md", "typo.md")
	if list := edition.Requirements(); len(list) != 1 || list[0].Ref != "d/b.md#b" {
		t.Errorf("got %+v", list)
	}
	if edition.Err("e") != nil || edition.Err("f.md") != nil || !errors.Is(edition.Err("typo.md"), spec.ErrNotFound) {
		t.Error("only the REF that matches nothing is an error")
	}
}

func TestOutsideListsWhatBelongsToNoRequirement(t *testing.T) {
	want := []spec.Passage{
		{File: "speckit.md", Line: 3, Heading: "Feature Specification: Labels", Opening: "Status: Draft"},
		{File: "speckit.md", Line: 13, Heading: "Edge Cases", Opening: "What if the printer is off?[^]"},
		{File: "speckit.md", Line: 17, Heading: "Requirements", Opening: "Depots differ, see [the plan](https://example.com/plan)."},
	}
	if got := allLayouts().Edition("speckit.md", "kitty.md").Outside(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestLocateFollowsOpenSpecsArchiveStep(t *testing.T) {
	const (
		delta    = "openspec/changes/add-weight/specs/labels/spec.md"
		archived = "openspec/changes/archive/2026-01-05-add-weight/specs/labels/spec.md"
		main     = "openspec/specs/labels/spec.md"
		weight   = "### Requirement: Weight\nShow it.\n"
	)
	old := resolve(t, reader(delta, "## ADDED Requirements\n"+weight), delta+"#requirement-weight")
	for _, now := range []string{weight, strings.Replace(weight, "Show", "Hide", 1)} {
		r := reader(archived, "## ADDED Requirements\n"+weight, main, "# labels\n## Requirements\n"+now)
		got, ok := r.Locate(old, func() []string { return []string{archived, main} })
		if !ok || got.Ref != main+"#requirement-weight" {
			t.Errorf("got %s, %v", got.Ref, ok)
		}
		if covers := spec.Covers(got, resolve(t, r, archived+"#requirement-weight")); covers != (now == weight) {
			t.Errorf("the main spec's %q covers the archived copy: %v", now, covers)
		}
	}
}
