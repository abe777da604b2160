package cachefile

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestOnlyTheOwnerReads(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "new", "cache"), Owner: "me"}
	file.Write([]byte("kept"))
	if got := string(file.Read()); got != "kept" {
		t.Errorf("read %q", got)
	}
	for _, other := range []File{{Path: file.Path, Owner: "you"}, {Path: file.Path, Owner: "me", Fresh: true}, file.Part("x"), {}} {
		if got := other.Read(); got != nil {
			t.Errorf("%+v read %q", other, got)
		}
	}
}

func TestPartsAreBounded(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "cache")}
	for i := range maxParts + 5 {
		file.Part(strconv.Itoa(i)).Write([]byte("part"))
	}
	if parts, _ := os.ReadDir(file.Path + ".d"); len(parts) != maxParts {
		t.Errorf("%d parts are kept, want %d", len(parts), maxParts)
	}
}
