package spec_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/claimpin/claimpin/internal/model/spec"
)

// reader serves the files given as name, content, name, content….
func reader(files ...string) *spec.Reader {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return spec.NewReader(fsys)
}

func resolve(t testing.TB, r *spec.Reader, ref spec.Ref) spec.Requirement {
	t.Helper()
	found, err := r.Resolve(ref)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

const client = `---
title: Client
# not a heading
---
Client
======

## Retries & back-off ##

- [ ] **FR-001**: Retry at most _twice_.
  - Not on 4xx.
- FR-001a: See FR-002.
- FR-001 is tested nightly.

~~~sh
# not a heading
~~~

### Notes

1. First.
1. Second.
   1. Nested.

## Input/Output

### Notes

Streams.

## 🚀 Größe 重试

## Requirement 3: Replay

#### Acceptance Criteria

1. WHEN asked THEN replay.

**NFR-1.2:** Fast.

Under a second.

**NFR-1.3:** Small.

## Matrix

| ID | Must |
|-|-|
| SEC-01 | Encrypt. |
| FR-001 | Traced. |
`

func TestResolve(t *testing.T) {
	r := reader("C#/s.md", client)
	for _, c := range []struct {
		typed, canonical, text string
		line                   int
	}{
		{"fr-001", "FR-001", "FR-001: Retry at most twice.\n- Not on 4xx.", 10},
		{"FR-001A", "FR-001a", "FR-001a: See FR-002.", 12},
		{"inputoutput", "inputoutput", "# Input/Output\n## Notes\nStreams.", 25},
		{"Input/Output", "inputoutput", "# Input/Output\n## Notes\nStreams.", 25},
		{"inputoutput/notes", "inputoutput/notes", "# Notes\nStreams.", 27},
		{"notes-1", "notes-1", "# Notes\nStreams.", 27},
		{"notes-0/2", "notes-0/2", "Second.\n1. Nested.", 22},
		{"Retries & back-off/1", "retries--back-off/1", "First.", 21},
		{"-gr%C3%B6%C3%9Fe-重试", "-größe-重试", "# 🚀 Größe重试", 31},
		{"GRO\u0308ßE-重试", "größe-重试", "# 🚀 Größe重试", 31},
		{"requirement-3/1", "requirement-3/1", "WHEN asked THEN replay.", 37},
		{"nfr-1.2", "NFR-1.2", "NFR-1.2: Fast.\nUnder a second.", 39},
		{"SEC-01", "SEC-01", "| ID | Must |\n| SEC-01 | Encrypt. |", 49},
	} {
		got, err := r.Resolve(spec.NewRef("./C#/s.md", c.typed))
		if err != nil || got.Ref != spec.NewRef("C#/s.md", c.canonical) || got.Text != c.text || got.Line != c.line {
			t.Errorf("#%s: got %#v, %v", c.typed, got, err)
		}
	}
}

func TestARefThatNamesNoSingleThingListsTheCandidates(t *testing.T) {
	r := reader("s.md", client, "logo.png", "\x89PNG\x00", "a.txt", "# a", "flat.md", "words",
		"twice.md", "# T\n## A\n1. a\n\nOr:\n\n1. b\n## A-1\n## B\n- X-1: a\n- X-1: b\n## B\n")
	for _, c := range []struct {
		ref  spec.Ref
		is   error
		says string
	}{
		{"s.md#notes", spec.ErrAmbiguous, "s.md#retries--back-off/notes, s.md#inputoutput/notes"},
		{"twice.md#b", spec.ErrAmbiguous, "twice.md#b-0, twice.md#b-1"},
		{"twice.md#a/1", spec.ErrAmbiguous, "twice.md#a/1-0, twice.md#a/1-1"},
		{"twice.md#X-1", spec.ErrAmbiguous, "twice.md#X-1-0, twice.md#X-1-1"},
		{"s.md#matirx", spec.ErrNotFound, "candidates: s.md#matrix, "},
		{"s.md#not-a-heading", spec.ErrNotFound, "candidates"},
		{"s.md#title-client", spec.ErrNotFound, "candidates"},
		{"s.md#FR-002", spec.ErrNotFound, "candidates: s.md#FR-001, "},
		{"s.md#requirement-3/2", spec.ErrNotFound, "acceptance-criteria/1"},
		{"S.md", spec.ErrNotFound, "candidates: s.md"},
		{"logo.png#a", spec.ErrNotFound, "a binary file"},
		{"a.txt#a", spec.ErrNotFound, "pin the whole file: a.txt"},
		{"flat.md#a", spec.ErrNotFound, "pin the whole file: flat.md"},
	} {
		if _, err := r.Resolve(c.ref); !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v", c.ref, err)
		}
	}
}

func TestWhatCannotBeReadIsNotCalledGone(t *testing.T) {
	r := reader("dir/a.md", "", "big.md", strings.Repeat("a", spec.MaxFileSize+1),
		"deep.md", strings.Repeat("> ", 1000)+"a", "marks.md", strings.Repeat("[a", 20_000),
		"cells.md", strings.Repeat("|a", 1000)+"\n"+strings.Repeat("|-", 1000)+strings.Repeat("\nx", 1000),
		"links.md", strings.Repeat("[a]\n\n", 1000)+"[a]: /"+strings.Repeat("x", 50_000))
	for ref, says := range map[spec.Ref]string{
		"../s.md": "outside", "/s.md": "outside", "dir": "directory", "github:o/r#1": "an issue",
		"big.md": "limit of 8 MiB", "deep.md": "nests", "marks.md": "marks", "cells.md": "cells", "links.md": "expands",
	} {
		if _, err := r.Resolve(ref); err == nil || errors.Is(err, spec.ErrNotFound) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", ref, err)
		}
	}
}

func TestList(t *testing.T) {
	const delta = "# Delta\n## REMOVED Requirements\n### Requirement: Old\n## ADDED Requirements\n### Requirement: New\n#### Scenario: One\n"
	for _, c := range []struct{ name, doc, under, want string }{
		{"Spec Kit", "# F\n## Story\n1. Given\n## Needs\n- **FR-001**: a\n- **FR-001a** b\n## Outcomes\n- **SC-001**: c\n- FR-001 again", "", "FR-001 FR-001a SC-001"},
		{"Spec Kit tasks", "- [ ] T001 Create\n- [X] T002 [P] Test", "", "T001 T002"},
		{"ID headings", "# PRD-7 Login\n- [FR-1](#fr-1-a)\n## FR-1: a\n## [FR-2] b", "", "FR-1 FR-2"},
		{"Kiro", "# R\n## Requirements\n### Requirement 1\n#### Criteria\n### Requirement 2: B\n#### Criteria\n", "", "requirement-1 requirement-2-b"},
		{"Kiro in Japanese", "## 要件\n### 要件 1\n#### 基準\n### 要件2\n#### 基準\n", "", "要件-1 要件2"},
		{"OpenSpec", delta, "", "requirement-new"},
		{"only removals", delta, "removed-requirements", ""},
		{"struck through", "- ~~FR-1: a~~\n- FR-2: ~~b~~ c", "", "FR-2"},
		{"ID paragraphs", "# T\n**R1.** a\n\n**R2.** b", "", "R1 R2"},
		{"ID rows", "| ID | Must |\n|-|-|\n| A-1 | a |\n| A-2 | b |", "", "A-1 A-2"},
		{"terms are no IDs", "# P\n## A\n- UTF-8: all\n- **S3**: blobs\n- SHA-256 and\n- SHA-1\n## B\n- P0: now\n- P1: later\n- X-15 jets", "", "a b"},
		{"repeated leaves", "# P\n## A\n### Notes\n## B\n### Notes\n## Cc\n## Cc\n## Cc 1", "", "a/notes b/notes cc-0 cc-01 cc-1"},
		{"a section without IDs", client, "inputoutput", "inputoutput/notes"},
		{"an item", client, "notes-0/1", "notes-0/1"},
		{"no structure", "words", "", "(whole)"},
	} {
		list, err := reader("s.md", c.doc).List(spec.NewRef("s.md", c.under))
		var got []string
		for _, found := range list {
			got = append(got, strings.Replace(strings.TrimPrefix(string(found.Ref), "s.md#"), "s.md", "(whole)", 1))
		}
		if err != nil || !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestListADirectory(t *testing.T) {
	list, err := reader("specs/a.md", "# A", "specs/b/c.md", "- FR-1: c", "specs/d.png", "\x00").List("specs/")
	if err != nil || len(list) != 2 || list[0].Ref != "specs/a.md#a" || list[1].Ref != "specs/b/c.md#FR-1" {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestCovers(t *testing.T) {
	r := reader("s.md", client, "t.md", client)
	for _, c := range []struct {
		outer, inner spec.Ref
		want         bool
	}{
		{"s.md", "s.md#FR-001", true},
		{"s.md#retries--back-off", "s.md#FR-001", true},
		{"s.md#requirement-3", "s.md#requirement-3-replay", true},
		{"s.md#requirement-3/1", "s.md#requirement-3", false},
		{"s.md#FR-001", "s.md#FR-001a", false},
		{"s.md#client", "s.md", false},
		{"t.md", "s.md#FR-001", false},
	} {
		if got := spec.Covers(resolve(t, r, c.outer), resolve(t, r, c.inner)); got != c.want {
			t.Errorf("%s covers %s: got %v", c.outer, c.inner, got)
		}
	}
}

func TestLocate(t *testing.T) {
	const before = "# T\n## Retries\nTwice.\n### Steps\n1. Wait.\n2. Send.\n## Rules\n- FR-1: Log.\n## Empty\n"
	for _, c := range []struct {
		name      string
		ref, want spec.Ref
		s, other  string
	}{
		{"renamed", "s.md#retries", "s.md#again", strings.Replace(before, "Retries", "Again", 1), before},
		{"moved and promoted", "s.md#retries", "o.md#retries", "# T", "# Retries\nTwice.\n## Steps\n1. Wait.\n2. Send."},
		{"file renamed", "s.md", "o.md", "", before},
		{"renumbered", "s.md#FR-1", "s.md#FR-2", "- FR-2: Log.", ""},
		{"shifted", "s.md#steps/2", "s.md#steps/3", "# Steps\n1. Look.\n2. Wait.\n3. Send.", ""},
		{"renamed and reworded", "s.md#rules", "", "# Laws\n- FR-1: Never log.", ""},
		{"two homes", "s.md#FR-1", "", "- FR-2: Log.\n- FR-3: Log.", ""},
		{"no body to know it by", "s.md#empty", "", "# Void", ""},
		{"withdrawn", "s.md#FR-1", "", "# REMOVED Requirements\n- FR-2: Log.", ""},
	} {
		old := resolve(t, reader("s.md", before), c.ref)
		got, ok := reader("s.md", c.s, "o.md", c.other).Locate(spec.Requirement{Ref: old.Ref, Text: old.Text}, func() []string { return []string{"s.md", "o.md", "gone.md"} })
		if got.Ref != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q, %v", c.name, got.Ref, ok)
		}
	}
}
