package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestPaths(t *testing.T) {
	for text, want := range map[string][]string{
		"See src/a.go:12, `b.py` and [the guide](docs/my%20guide.md#top).": {"src/a.go", "b.py", "docs/my guide.md"},
		`Edit **src\win.cs** and ./x/y.ts.`:                                {"src/win.cs", "x/y.ts"},
		"Run `Makefile` on `app/[id]/page.tsx`":                            {"Makefile", "app/[id]/page.tsx"},
		"https://example.com/a/b.go ~/.x/y.json 1/2":                       nil,
		"`src/*.go` `<name>/a.md` `$HOME/a.sh`":                            nil,
	} {
		if got := Paths(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzPaths(f *testing.F) {
	f.Add("a `b/c.go` ``d ` e`` [f](g.md)\n```go\nh\n```\n_ : C:\\x.js")
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		Spans(text, func(span string, _ Style) { joined.WriteString(span) })
		if joined.String() != text {
			t.Errorf("the spans give %q", joined.String())
		}
		for _, m := range Paths(text) {
			if m == "" {
				t.Error("an empty path")
			}
		}
	})
}
