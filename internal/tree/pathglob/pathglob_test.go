package pathglob

import (
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func matches(s State, path string) bool {
	if name, rest, deeper := strings.Cut(path, "/"); deeper {
		return !s.None() && matches(s.Enter(name), rest)
	}
	return s.File(path)
}

// sequences returns every way to join up to n of the words with slashes.
func sequences(n int, words ...string) []string {
	all := words
	if n > 1 {
		for _, rest := range sequences(n-1, words...) {
			for _, word := range words {
				all = append(all[:len(all):len(all)], word+"/"+rest)
			}
		}
	}
	return all
}

func TestAgreesWithDoublestar(t *testing.T) {
	for _, pattern := range sequences(3, "a", "*", "**", "*.go", "?", "[^a]*", "{a,b/a}") {
		state, err := Compile([]string{pattern})
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range sequences(4, "a", "b", "c.go") {
			// A final "/**" asks for a directory, and a matched directory brings all below it.
			want := doublestar.MatchUnvalidated(pattern+"/**/*", path) ||
				!strings.HasSuffix(pattern, "**") && doublestar.MatchUnvalidated(pattern, path)
			if got := matches(state, path); got != want {
				t.Fatalf("%s on %s: got %v", pattern, path, got)
			}
		}
	}
}

func TestNamesThatLookLikePatterns(t *testing.T) {
	for _, path := range []string{"app/[id]/page.tsx", "{{project}}/setup.py", "a/{b,c}"} {
		if state, err := Compile([]string{path}); err != nil || !matches(state, path) {
			t.Errorf("%s does not match itself: %v", path, err)
		}
	}
}

func TestTooManyAlternatives(t *testing.T) {
	if _, err := Compile([]string{strings.Repeat("{a,b}", 40)}); err == nil || !strings.Contains(err.Error(), "alternatives") {
		t.Errorf("got %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"**/*.go", "{a,{b,c/d}}/[x-z]?", `a\{b`, "./a//b/", "{,}"} {
		f.Add(seed, "a/b")
	}
	f.Fuzz(func(t *testing.T, pattern, path string) {
		state, err := Compile([]string{pattern})
		if err != nil {
			return
		}
		matches(state, path)
		if literal, ok := Literal(pattern); ok && !matches(state, literal+"/x") {
			t.Errorf("%q does not match below %q", pattern, literal)
		}
	})
}
