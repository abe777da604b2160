package plain

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"naïve 再試行":        "naïve 再試行",
		"a\nb\tc\r":        `a\nb c\x0d`,
		"\x1b[2J\u009b":    `\x1b[2J\u009b`,
		"\u202egnp.exe":    `\u202egnp.exe`,
		"caf\xe9 \ufffd\n": `caf\xe9 ` + "\ufffd" + `\n`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLinesKeepsLayoutAndDropsColour(t *testing.T) {
	if got, want := Lines("\x1b[1;32mok\x1b[m\tpkg\r\n\x1b[2Kend"), "ok\tpkg\n\\x1b[2Kend"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzHarmless(f *testing.F) {
	f.Add("a\x1b[3\x1b[0m1m\n\u2028é", 5)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		flat := Line(text) + strings.NewReplacer("\n", "", "\t", "").Replace(Lines(text))
		if !utf8.ValidString(flat) || strings.ContainsFunc(flat, harmful) {
			t.Errorf("%q became %q", text, flat)
		}
		if cut := Cut(flat, limit); len(cut) > max(0, limit) || !utf8.ValidString(cut) {
			t.Errorf("Cut(%q, %d) = %q", flat, limit, cut)
		}
	})
}
