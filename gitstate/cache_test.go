package gitstate_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// hashed scans and returns the number of bytes that had to be read.
func (w *tree) hashed(rehash bool) (bytes int64) {
	options := gitstate.ScanOptions{CacheFile: w.cache, Rehash: rehash, Progress: func(done, _ int64) { bytes = done }}
	must(w.open().Scan(w.t.Context(), options))
	return bytes
}

// awaitSettled waits until the files are old enough for the cache, which takes
// seconds on a file system with coarse times.
func (w *tree) awaitSettled(names ...string) {
	for _, name := range names {
		for !must(fsdir.Stat(filepath.Join(w.root, name))).Key.Settled(time.Now()) {
			settle()
		}
	}
}

func TestOnlyWhatChangedIsRead(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo")
	w.awaitSettled("a.txt", "d/b.txt", "e/c.txt")
	if w.hashed(false) != 15 {
		t.Error("the first scan must read all three files")
	}
	if got := w.hashed(false); got != 0 {
		t.Errorf("the second scan read %d bytes, want none", got)
	}
	if got := w.hashed(true); got != 15 {
		t.Errorf("Rehash read %d bytes, want 15", got)
	}
	w.sh("echo 1234567 >a.txt")
	if got := w.hashed(false); got != 8 {
		t.Errorf("after an edit, read %d bytes, want 8", got)
	}
}

func TestAnEditStartsNoGit(t *testing.T) {
	w := newTree(t, submodule+`echo '*.o' >.gitignore; touch x.o; mkdir ../bin
		printf '#!/bin/sh\necho "$*" >>"%s"\nexec "%s" "$@"\n' "$PWD/../calls" "$(command -v git)" >../bin/git; chmod +x ../bin/git`)
	t.Setenv("PATH", filepath.Join(w.root, "..", "bin")+":"+os.Getenv("PATH"))
	settle()
	w.scan()
	w.sh("rm ../calls; echo x >>a.txt; echo x >>sub/a.txt; rm d/b.txt")
	w.scan()
	must(w.open().Head())
	if calls := w.sh("cat ../calls 2>/dev/null || true"); calls != "" {
		t.Errorf("git was started:\n%s", calls)
	}
}

func TestABadCacheCostsOnlyTime(t *testing.T) {
	t.Parallel()
	w, other := newTree(t, "repo"), newTree(t, "repo; echo other >a.txt")
	settle()
	other.scan()
	want := all(w.scan()).Root()
	good := must(os.ReadFile(w.cache))
	for i := 0; i < len(good); i += 41 {
		bad := slices.Clone(good)
		bad[i] ^= 1
		must(0, os.WriteFile(w.cache, bad, 0o600))
		if got := all(w.scan()).Root(); got != want {
			t.Fatalf("a flipped bit at %d changed the root", i)
		}
	}
	for _, damage := range []string{": >$c", "echo short >$c", "cp " + other.cache + " $c", "rm $c; mkfifo $c", "rm $c; mkdir -p $c/x", "rm -r ../cache; touch ../cache"} {
		w.sh("c=" + w.cache + "; " + damage)
		if got := all(w.scan()).Root(); got != want {
			t.Errorf("%s changed the root", damage)
		}
	}
}

// A tree this large takes the paths that small ones skip: one listing in place
// of many questions, batches of stat calls, and caches for scopes and for Dirty.
func TestLargeTreeCachedEqualsUncached(t *testing.T) {
	t.Parallel()
	w := newTree(t, submodule+"mkdir -p big/in; echo '*.o' >.gitignore; touch big/x.o big/in/x.go")
	for i := range 2200 {
		must(0, os.WriteFile(filepath.Join(w.root, "big", fmt.Sprint(i, []string{".go", ".md"}[i%2])), nil, 0o600))
	}
	w.sh("commit; echo dirty >>e/c.txt")
	settle()
	scopes := []gitstate.Scope{{}, {Include: []string{"**/*.go"}}, {Include: []string{"big", "big/x.o"}, Exclude: []string{"**/*.md"}}}
	for _, edit := range []string{
		"true", "true", "echo x >big/in/x.go", "echo x >big/x.o", "echo x >big/2198.go; git checkout -q e", "echo x >sub/x",
		"mv big/in big/out; rm a.txt", "commit", "cp -R big/out big/in; git update-index --assume-unchanged d/b.txt; echo x >d/b.txt",
		"git reset -q --soft HEAD~", "git commit -qm back", "echo x >>sub/x; git -C sub add x; git -C sub commit -qm x", "git commit -qam x",
	} {
		w.sh(edit)
		got, want := w.scan(), w.scanUncached()
		for _, scope := range scopes {
			got, want := must(got.Select(scope)), must(want.Select(scope))
			if got.Root() != want.Root() || got.Len() != want.Len() {
				t.Errorf("after %s, %v differs: %s", edit, scope, changes(want, got))
			}
		}
		if diff := cmp.Diff(must(want.Dirty(t.Context())), must(got.Dirty(t.Context()))); diff != "" {
			t.Errorf("after %s, dirty files differ (-uncached +cached):\n%s", edit, diff)
		}
		must(got.Rescan(t.Context())) // lets the cache keep what Dirty found
	}
	if list := paths(all(w.scanUncached())); slices.Contains(list, "big/x.o") || len(list) != 2210 {
		t.Errorf("got %d inputs, want 2210 without big/x.o", len(list))
	}
}

func TestUnreadableInputs(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	w := newTree(t, "repo")
	settle()
	before := all(w.scan())
	w.sh("chmod 0 a.txt d")
	t.Cleanup(func() { w.sh("chmod 755 d") })
	for range 2 {
		snapshot := w.scan()
		got := all(snapshot).Unreadable()
		if len(got) != 2 || got[0].Path != "a.txt" || got[1].Path != "d" || !errors.Is(got[0].Err, os.ErrPermission) || !errors.Is(got[1].Err, os.ErrPermission) {
			t.Fatalf("unreadable: %v", got)
		}
		if all(snapshot).Root() == before.Root() || changes(before, all(snapshot)) != "" {
			t.Error("unreadable inputs must change the root without counting as edits")
		}
		for pattern, want := range map[string]int{"e": 0, "**/*.go": 1, "d/b.txt": 1} {
			if got := must(snapshot.Select(gitstate.Scope{Include: []string{pattern}})).Unreadable(); len(got) != want {
				t.Errorf("unreadable in %s: %v, want %d", pattern, got, want)
			}
		}
		if _, err := snapshot.DigestPath("."); !errors.Is(err, os.ErrPermission) {
			t.Errorf("DigestPath: %v", err)
		}
		settle()
	}
	w.sh("chmod 644 a.txt; chmod 755 d")
	if all(w.scan()).Root() != before.Root() {
		t.Error("the root must return with the permissions")
	}
}

func TestANestedRepositoryThatGitRefusesIsUnreadable(t *testing.T) {
	t.Parallel()
	got := all(newTree(t, "repo; git init -q d; echo '[broken' >d/.git/config").scan()).Unreadable()
	if len(got) != 1 || got[0].Path != "d" || !strings.Contains(got[0].Err.Error(), "config") {
		t.Errorf("unreadable: %v", got)
	}
}

func TestWithoutTheGitProgram(t *testing.T) {
	w := newTree(t, "repo; echo d >.gitignore; echo y >.git/info/exclude; touch d/x y z")
	want := all(w.scan())
	t.Setenv("PATH", "")
	if _, err := exec.LookPath("git"); err == nil {
		t.Fatal("git is still found")
	}
	snapshot := w.scan()
	if got := changes(want, all(snapshot)); got != "" {
		t.Errorf("without git: %s", got)
	}
	if dirty := must(snapshot.Dirty(t.Context())); dirty != nil {
		t.Errorf("dirty: %v", dirty)
	}
}

func TestCancelledScan(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := newTree(t, "files").open().Scan(ctx, gitstate.ScanOptions{Progress: func(_, _ int64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOmit(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo; ln -s w ../alias")
	settle()
	w.scan()
	options := gitstate.ScanOptions{CacheFile: w.cache, Omit: []string{"d", filepath.Join(w.root, "../alias/e"), "/elsewhere"}}
	if got := paths(all(must(w.open().Scan(t.Context(), options)))); !slices.Equal(got, []string{"a.txt"}) {
		t.Errorf("inputs: %v", got)
	}
}
