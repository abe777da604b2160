package treecopy

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func write(t fataler, root string, files map[string]string) {
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

func read(t fataler, root string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if target, linkErr := os.Readlink(filepath.Join(root, name)); linkErr == nil {
			files[name] = "-> " + target
		} else if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(root, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func newCopy(t *testing.T) (source string, c *Copy) {
	source, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	c, err := New(source)
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return source, c
}

func TestHoldLeavesExactlyTheFiles(t *testing.T) {
	source, c := newCopy(t)
	old, names := t.TempDir(), []string{"a", "b", "d/a", "d/e/a", "f/a"}
	for _, name := range names {
		write(t, source, map[string]string{name: "new"})
		write(t, old, map[string]string{name: "old"})
	}
	rapid.Check(t, func(r *rapid.T) {
		files, want := Files{}, map[string]string{}
		for name, age := range rapid.MapOf(rapid.SampledFrom(names), rapid.SampledFrom([]string{"new", "old"})).Draw(r, "tree") {
			files[name], want[name] = map[string]string{"new": source, "old": old}[age], age
		}
		must(r, c.Hold(t.Context(), files))
		if diff := cmp.Diff(want, read(r, c.Root)); diff != "" {
			r.Fatal(diff)
		}
		// What a command might do, at once and without changing a size.
		write(r, c.Root, map[string]string{rapid.SampledFrom(append(names, "out/x")).Draw(r, "written"): "run"})
		must(r, os.RemoveAll(c.Path(rapid.SampledFrom(append(names, "d", "none")).Draw(r, "removed"))))
	})
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	source, c := newCopy(t)
	old := t.TempDir()
	write(t, source, map[string]string{"same": "1", "edited": "2"})
	write(t, old, map[string]string{"edited": "1"})
	must(t, c.Hold(t.Context(), Files{"same": source, "edited": source}))
	same, _ := os.Stat(c.Path("same"))
	edited, _ := os.Stat(c.Path("edited"))
	must(t, c.Hold(t.Context(), Files{"same": source, "edited": old}))
	if now, _ := os.Stat(c.Path("same")); !now.ModTime().Equal(same.ModTime()) {
		t.Error("an unchanged file was written again")
	}
	if now, _ := os.Stat(c.Path("edited")); !now.ModTime().After(edited.ModTime()) {
		t.Error("the old version of a file has an old time, so a build tool would not see it")
	}
}

func TestLinksNeverLeadBackToTheWorkTree(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links")
	}
	source, c := newCopy(t)
	old := t.TempDir()
	write(t, old, map[string]string{"was/a_test.go": "old"})
	write(t, source, map[string]string{
		"lib/a": "a", "absolute": "-> " + source + "/lib", "outside": "-> ../other", "was": "-> lib",
		"node_modules/lib": "-> ../lib", "node_modules/.cache/x": "stale", "node_modules/dep/.cache/x": "needed",
	})
	must(t, c.CopyOnce(t.Context(), "node_modules", ".cache"))
	must(t, c.Hold(t.Context(), Files{"lib/a": source, "absolute": source, "outside": source, "was": source}))
	must(t, c.Hold(t.Context(), Files{"lib/a": source, "absolute": source, "outside": source, "was": source, "was/a_test.go": old}))
	want := map[string]string{
		"lib/a": "a", "absolute": "-> " + c.Root + "/lib", "outside": "-> " + filepath.Dir(source) + "/other", "was/a_test.go": "old",
		"node_modules/lib": "-> ../lib", "node_modules/dep/.cache/x": "needed",
	}
	if diff := cmp.Diff(want, read(t, c.Root)); diff != "" {
		t.Error(diff)
	}
}

func TestTheNextCopyRemovesOnlyAbandonedOnes(t *testing.T) {
	source, abandoned := newCopy(t)
	live, err := New(source)
	must(t, err)
	write(t, abandoned.Root, map[string]string{"locked/left": ""})
	must(t, os.Chmod(abandoned.Path("locked"), 0o500))
	write(t, live.Root, map[string]string{"used": ""})
	must(t, abandoned.lock.Close()) // as when its process is killed

	next, err := New(source)
	must(t, err)
	if next.Root != abandoned.Root || len(read(t, next.Root)) != 0 || len(read(t, live.Root)) != 1 {
		t.Errorf("the next copy is %s with %v, and the live one has %v", next.Root, read(t, next.Root), read(t, live.Root))
	}
	must(t, next.Close())
	must(t, live.Close())
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestNoCopyInsideTheWorkTree(t *testing.T) {
	_, c := newCopy(t)
	if _, err := New(filepath.Dir(c.home)); err == nil || !strings.Contains(err.Error(), tempVariable()) {
		t.Errorf("got %v", err)
	}
}
