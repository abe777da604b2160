package mention

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSureMentions(t *testing.T) {
	for text, want := range map[string][]string{
		"See src/a.go:12, `b.py` and [the guide](docs/my%20guide.md#top).": {"src/a.go", "b.py", "docs/my guide.md"},
		`Edit **src\win.cs** and ./x/y.ts.`:                                {"src/win.cs", "x/y.ts"},
		"Run `python tools/gen.py out.json` on `app/[id]/page.tsx`":        {"tools/gen.py", "app/[id]/page.tsx"},
		"Node.js and/or `Next.js`, e.g. `os.Exit`, `net/http.Client`, 1/2": nil,
		"https://example.com/a/b.go example.com/a/b.go ~/.x/y.json":        nil,
		"`src/*.go` `<name>/a.md` `path/to/file.go` `.go` `$HOME/a.sh`":    nil,
		"```\ncat new/file.go\n```\n":                                      nil,
	} {
		var got []string
		for _, m := range Find(text) {
			if m.Sure {
				got = append(got, m.Path)
			}
		}
		if !slices.Equal(got, want) {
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
	for m, want := range map[Mention]Presence{
		{"pkg/auth/login.go", true}:                    Present,
		{"auth/login.go", true}:                        Present,
		{"login.go", false}:                            Present,
		{"pkg/login.go", true}:                         Gone,
		{filepath.ToSlash(root) + "/pkg/old.go", true}: Gone,
		{"and/or", false}:                              Elsewhere,
		{"../sibling/a.go", true}:                      Elsewhere,
		{"/elsewhere/a.conf", true}:                    Elsewhere,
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
			if m.Path == "" {
				t.Error("an empty path")
			}
		}
	})
}
