package gitstate_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/gitstate"
)

// The vectors of docs/content-identity.md, made with printf and sha256sum.
func TestVectors(t *testing.T) {
	t.Parallel()
	w := newTree(t, "")
	for _, c := range []struct {
		add  string
		want gitstate.Digest
	}{
		{"mkdir empty", emptyRoot},
		{"echo hello >a.txt", "96d5872532bb15fff294bd184f5671b15595b1e1fa4011421a3e215ff8feb67d"},
		{"mkdir bin; echo true >bin/run; chmod +x bin/run; ln -s a.txt link", "bd3e4888f58aaeb17e5c892b2f8f05d2eb1320dffcb6fa38b563a32da51df652"},
	} {
		w.sh(c.add)
		if got := all(w.scan()).Root(); got != c.want {
			t.Errorf("after %s, the root is %s, want %s", c.add, got, c.want)
		}
	}
}

func TestScopes(t *testing.T) {
	t.Parallel()
	snapshot := newTree(t, `git init -q; printf '.*\nout\n*.o\ngen/*\n' >.gitignore; mkdir -p src/in docs out gen '[id]'; ln -s .. up
		touch .env claimpin.toml go.mod src/a.go src/a.o src/a.md src/in/b.go docs/x.md out/kept out/bin gen/z '[id]/page'; git add -f out/kept`).scan()
	for _, c := range []struct{ include, exclude, outputs, want, unmatched string }{
		{want: "[id]/page docs/x.md go.mod out/kept src/a.go src/a.md src/in/b.go up"},
		{include: "**/*.go go.mod", want: "go.mod src/a.go src/in/b.go"},
		{include: "*.go src/*.go", want: "src/a.go", unmatched: "*.go"},
		{include: "./src/", want: "src/a.go src/a.md src/in/b.go"},
		{include: "{docs,src/in}/**", want: "docs/x.md src/in/b.go"},
		{include: "[id]/page", want: "[id]/page"},
		{include: ".", exclude: "**/*.md src */** up", want: "go.mod"},
		{include: "src", exclude: "**/*.md", outputs: "src/in", want: "src/a.go"},
		{include: "src/a.md docs", exclude: "src docs/**", want: "docs/x.md src/a.md"},
		{include: "docs/*.md", exclude: "docs", unmatched: "docs/*.md"},
		{include: ".env src/a.o claimpin.toml absent go.mod/x", want: ".env claimpin.toml src/a.o", unmatched: "absent go.mod/x"},
		{include: "out gen", want: "gen/z out/bin out/kept"},
		{include: "out/* **/*.o", want: "out/kept", unmatched: "**/*.o"},
		{include: "out go.mod", outputs: "out/b* go.mod", want: "out/kept", unmatched: "go.mod"},
	} {
		m := must(snapshot.Select(gitstate.Scope{Include: strings.Fields(c.include), Exclude: strings.Fields(c.exclude), Outputs: strings.Fields(c.outputs)}))
		got, unmatched := strings.Join(paths(m), " "), strings.Join(m.Unmatched(), " ")
		if got != c.want || unmatched != c.unmatched || m.Len() != len(paths(m)) {
			t.Errorf("%+v: chose %q (%d), unmatched %q", c, got, m.Len(), unmatched)
		}
	}
	for _, pattern := range []string{"", "[", "../x", "/etc/passwd", "{a,../b}", "up/x"} {
		if _, err := snapshot.Select(gitstate.Scope{Include: []string{pattern}}); err == nil || !strings.Contains(err.Error(), pattern) {
			t.Errorf("pattern %q: got %v", pattern, err)
		}
	}
}

func TestRootDependsOnlyOnWhatIsChosen(t *testing.T) {
	t.Parallel()
	scoped := must(newTree(t, "repo; echo e >.gitignore; git rm -rq --cached e").scan().Select(gitstate.Scope{Include: []string{"d/*", "e/c.txt"}}))
	if whole := all(newTree(t, "files; rm a.txt").scan()); scoped.Root() != whole.Root() {
		t.Errorf("roots differ: %s", changes(whole, scoped))
	}
}

func TestStoreAndDiffByDirectory(t *testing.T) {
	t.Parallel()
	w, store := newTree(t, "files; mkdir d/in; touch d/in/x"), nodes{}
	old := store.keep(all(w.scan()))
	w.sh("echo x >>d/b.txt; rm -r e")
	now := all(w.scan())
	if store.keep(now); len(store) != 4+2 {
		t.Errorf("the store has %d nodes, want 4 and then 2 more", len(store))
	}
	subtrees := must(gitstate.Subtrees(store[old]))
	store[subtrees[0]] = store[old] // a node under another's name
	delete(store, subtrees[1])
	if got, want := spell(now.Diff(old, store.load)), "edited d/, deleted e/"; got != want {
		t.Errorf("with only the top node: %q, want %q", got, want)
	}
	if got, want := spell(now.Diff(old, nodes{}.load)), "edited ./"; got != want {
		t.Errorf("with no node: %q, want %q", got, want)
	}
}

func TestTouched(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo; echo .env >.gitignore; echo 1 >.env; touch -t 202001010000 a.txt d/b.txt e/c.txt .env")
	scope := gitstate.Scope{Include: []string{"**", ".env"}, Exclude: []string{"e"}}
	snapshot := w.scan()
	before := must(snapshot.Select(scope))
	w.sh("echo other >a.txt; echo bbbb >d/b.txt; echo cccc >e/c.txt; echo 1 >.env")
	got := must(must(snapshot.Rescan(t.Context())).Select(scope)).Touched(before)
	if want := []string{".env", "d/b.txt"}; !slices.Equal(got, want) {
		t.Errorf("touched %v, want %v", got, want)
	}
}

func TestDigestPath(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo; echo out >.gitignore; mkdir out empty; echo hello >out/a.txt; ln -s out/a.txt in; ln -s .. up; ln -s nowhere dangling; mkfifo pipe")
	const hello = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"
	for _, digestPath := range []func(string) (gitstate.Digest, error){w.open().DigestPath, w.scan().DigestPath} {
		for path, want := range map[string]gitstate.Digest{"out/a.txt": hello, "in": hello, "out": "96d5872532bb15fff294bd184f5671b15595b1e1fa4011421a3e215ff8feb67d", "empty": emptyRoot} {
			if got, err := digestPath(path); got != want {
				t.Errorf("%s: got %s, %v; want %s", path, got, err, want)
			}
		}
		for path, gone := range map[string]bool{"absent": true, "a.txt/x": true, "dangling": true, "pipe": false, "up": false, "../w": false, w.root: false} {
			if _, err := digestPath(path); err == nil || errors.Is(err, fs.ErrNotExist) != gone {
				t.Errorf("%s: got %v", path, err)
			}
		}
	}
}

func TestALargeArtifactIsReadOnce(t *testing.T) {
	t.Parallel()
	w := newTree(t, "git init -q; echo out >.git/info/exclude; dd if=/dev/zero of=out bs=1024 count=1024")
	settle()
	reads := 0
	digest := func() gitstate.Digest {
		options := gitstate.ScanOptions{CacheFile: w.cache, Progress: func(done, total int64) { reads += int(done / total) }}
		return must(must(w.open().Scan(t.Context(), options)).DigestPath("out"))
	}
	first := digest()
	if digest() != first || reads != 1 {
		t.Errorf("read %d times, want once", reads)
	}
	if w.sh("touch -r out ../ref; echo x | dd of=out conv=notrunc; touch -r ../ref out"); digest() == first {
		t.Error("an edit in place went unseen")
	}
}
