package mention

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for text, want := range map[string][]string{
		"See src/a.go:12, `b.py` and [the guide](docs/my%20guide.md#top).": {"src/a.go", "b.py", "docs/my guide.md"},
		`Edit **src\win.cs** and ./x/y.ts.`:                                {"src/win.cs", "x/y.ts"},
		"Run `Makefile` on `app/[id]/page.tsx`":                            {"Makefile", "app/[id]/page.tsx"},
		"https://example.com/a/b.go ~/.x/y.json 1/2":                       nil,
		"`src/*.go` `<name>/a.md` `$HOME/a.sh`":                            nil,
	} {
		if got := Find(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLook(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "pkg", "auth"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "pkg", "auth", "login.go"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	tree := NewTree(t.Context(), root)
	tree.past = func() map[string]string { return endings([]string{"pkg/old.go"}) }
	for m, want := range map[string]Presence{
		"pkg/auth/login.go":                    Present,
		"auth/login.go":                        Present,
		"login.go":                             Present,
		"old.go":                               Gone,
		filepath.ToSlash(root) + "/pkg/old.go": Gone,
		"pkg/never.go":                         Elsewhere,
		"and/or":                               Elsewhere,
		"../sibling/a.go":                      Elsewhere,
		"/elsewhere/a.conf":                    Elsewhere,
	} {
		if _, got := tree.Look(m); got != want {
			t.Errorf("%v: got %d, want %d", m, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("a `b/c.go` ``d ` e`` [f](g.md)\n```go\nh\n```\n_ : C:\\x.js")
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		Spans(text, func(span string, _ Style) { joined.WriteString(span) })
		if joined.String() != text {
			t.Errorf("the spans give %q", joined.String())
		}
		for _, m := range Find(text) {
			if m == "" {
				t.Error("an empty path")
			}
		}
	})
}
