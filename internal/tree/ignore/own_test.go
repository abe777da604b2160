package ignore

import (
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// How a file was saved does not change its rules.
func FuzzParse(f *testing.F) {
	f.Add("# build\n/out/\n!*.keep\n{a}\n[z-\nb\\ \n", "out")
	f.Fuzz(func(t *testing.T, text, name string) {
		patterns := parse("", text)
		for _, p := range patterns {
			p.matches("", fsdir.Name{Name: name, IsDir: true})
		}
		saved := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		if !strings.ContainsAny(text, "\r\ufeff") && !slices.Equal(parse("", saved), patterns) {
			t.Errorf("%q reads differently with a BOM and CRLF", text)
		}
	})
}

func TestPathList(t *testing.T) {
	list := newPathList([]byte("a\x00b.c\x00b/c/d\x00b0\x00zz\x00"), false)
	for path, want := range map[string]bool{"a": true, "b": true, "b/c": true, "b/c/d": true, "b0": true, "zz": true, "0": false, "b/d": false, "b.": false, "z": false, "zzz": false} {
		if list.holds(path, true) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
	if !newPathList([]byte("Z\x00caf\u00e9\x00"), true).holds("CAFE\u0301", false) {
		t.Error("letter case and composition must not matter where the file system ignores them")
	}
}
