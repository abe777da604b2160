package spec_test

import (
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/model/spec"
)

func fuzzFormat(f *testing.F, file string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, "1.2")
	}
	f.Fuzz(func(t *testing.T, doc, fragment string) {
		r := reader(file, doc)
		edition := r.Edition(spec.Ref(file))
		list := edition.Requirements() // refusing is fine
		if found, err := r.Resolve(spec.NewRef(file, fragment)); err == nil {
			list = append(list, found)
		}
		for _, listed := range list {
			if again := resolve(t, r, listed.Ref); again.Text != listed.Text || again.Span != listed.Span {
				t.Fatalf("%#v resolves to %#v", listed, again)
			}
			r.Locate(listed, nil)
		}
		edition.Outside()
		if d := spec.Compare(edition, reader(file, doc).Edition(spec.Ref(file))); !silent(d) {
			t.Fatalf("the file differs from itself: %+v", d)
		}
		spec.Compare(edition, reader(file, fragment).Edition(spec.Ref(file)))
		if change := spec.Change(doc, fragment); (change == "") != (doc == fragment) || strings.Contains(change, "\n") {
			t.Fatalf("change: %q", change)
		}
	})
}

func FuzzDocument(f *testing.F) {
	fuzzFormat(f, "s.md", client, specKit, specKitty, kiro, kiroTasks, bmadEpics, bmadStory, backlog,
		"1. 1. X-1: a\n> # b\n\n[^1]: - X-1: [^1]\n\n[^1]\n\n# 1\n# 1\n#\n1. c", "##\u00a0a\n-\u200b [ ] 1. b",
		"---\nid: TASK-7\n- [ ] #1 a\n\n## Definition of Done\n- [ ] #1 b\n\n## Plan\n\n1. c\n")
}

func FuzzGherkin(f *testing.F) {
	fuzzFormat(f, "s.feature", feature, "# language: fr\nFonctionnalité: a\nScénario: b\n")
}

func FuzzFeatureList(f *testing.F) { fuzzFormat(f, "feature_list.json", features, featuresWithoutIDs) }
