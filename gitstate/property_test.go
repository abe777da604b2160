package gitstate_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/gitstate"
)

var (
	someName = rapid.SampledFrom([]string{"a", "b", "c.o", "a.b"})
	somePath = rapid.Map(rapid.SliceOfN(someName, 1, 3), func(names []string) string { return strings.Join(names, "/") })
	someDir  = rapid.SampledFrom([]string{".", ".", "a", "b", "a/b"})
	someText = rapid.SampledFrom([]string{"one", "two", "three"})
	someRule = rapid.SampledFrom([]string{"", "a", "b/", "/a", "*.o", "!*.o", "!a", "*", "!*/", "a/*", "a/**", "!a/b", "**/b/a", ".gitignore"})
)

// someStep draws one line of shell. It may fail, which changes nothing.
func someStep(t *rapid.T) string {
	p, q, dir := somePath.Draw(t, "p"), somePath.Draw(t, "q"), someDir.Draw(t, "dir")
	text, rules := someText.Draw(t, "text"), strings.Join(rapid.SliceOfN(someRule, 1, 3).Draw(t, "rules"), `\n`)
	write := fmt.Sprintf("mkdir -p %s; rm -rf %s; echo %s >%[2]s", filepath.Dir(p), p, text)
	return rapid.SampledFrom([]string{
		write, write, write, write,
		fmt.Sprintf("for f in $(find [abc]* -type f | tail -n 2); do touch -r $f ../ref; echo %s >$f; touch -r ../ref $f; done", text),
		"rm -rf " + p, "mkdir -p " + p, "chmod +x " + p, "mkfifo " + p,
		fmt.Sprintf("mv %s %s", p, q), fmt.Sprintf("ln -s %s %s", text, p), fmt.Sprintf("ln %s %s", p, q),
		fmt.Sprintf("printf '%s' >%s/.gitignore", rules, dir), fmt.Sprintf("printf '%s' >%s/.gitignore", rules, dir),
		fmt.Sprintf("rm %s/.gitignore", dir), fmt.Sprintf("printf '%s' >.git/info/exclude", rules),
		"git add -f " + dir, "git rm -rq --cached " + dir, "commit", "git stash -uq", "git reset -q --hard",
	}).Draw(t, "step")
}

// listedByGit returns the files and symlinks that git has in scope.
func listedByGit(root string) []string {
	var list []string
	out := must(exec.Command("git", "-C", root, "ls-files", "-z", "-co", "--exclude-standard").Output())
	for path := range strings.SplitSeq(string(out), "\x00") {
		info, err := os.Lstat(filepath.Join(root, path))
		if err == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeSymlink != 0) {
			list = append(list, path)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// seeded fixes rapid's seed and size unless the command line sets them.
func seeded(t *testing.T, checks string) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
			t.Cleanup(func() { _ = f.Value.Set(f.DefValue) })
		}
	}
}

func TestCachedEqualsUncachedEqualsGit(t *testing.T) {
	seeded(t, "6")
	rapid.Check(t, func(rt *rapid.T) {
		w := newTree(t, "repo; mkdir -p a/b b; touch a/a a/c.o a/b/a b/a")
		settle()
		previous := w.scan()
		for range 6 {
			w.sh("set +e\n" + strings.Join(rapid.SliceOfN(rapid.Custom(someStep), 1, 5).Draw(rt, "steps"), "\n") + "\ntrue")
			if rapid.Bool().Draw(rt, "settle") {
				settle()
			}
			previous = must(previous.Rescan(t.Context()))
			want := all(w.scanUncached())
			for way, got := range map[string]*gitstate.Manifest{"cached": all(w.scan()), "rescanned": all(previous)} {
				if got.Root() != want.Root() || got.Len() != want.Len() {
					rt.Fatalf("the %s tree differs from the uncached: %s", way, changes(want, got))
				}
			}
			if diff := cmp.Diff(listedByGit(w.root), paths(want)); diff != "" {
				rt.Fatalf("inputs differ from git's list (-git +got):\n%s", diff)
			}
		}
	})
}

func TestIgnoreFilesMeanTheSameWithoutGit(t *testing.T) {
	seeded(t, "40")
	w := newTree(t, "git init -q; mkdir -p a/b/a b/b; touch c.o a.b a/a a/c.o a/b/b a/b/a/a b/a b/b/a '{a,b}' '#a' 'b '")
	rule := rapid.OneOf(someRule, rapid.SampledFrom([]string{"{a,b}", "#a", `\#a`, `b\ `, "b  ", "[ab]", "?.o", "[!a]", "a/**/a", "**", "/*/", "[", "a\r"}))
	rapid.Check(t, func(rt *rapid.T) {
		for _, dir := range []string{".", "a"} {
			rules := strings.Join(rapid.SliceOfN(rule, 0, 4).Draw(rt, dir), "\n")
			_ = must(0, os.WriteFile(filepath.Join(w.root, dir, ".gitignore"), []byte(rules+"\n"), 0o600))
		}
		plain := &gitstate.Worktree{Root: w.root}
		if diff := cmp.Diff(listedByGit(w.root), paths(all(must(plain.Scan(t.Context(), gitstate.ScanOptions{}))))); diff != "" {
			rt.Fatalf("inputs differ from git's list (-git +got):\n%s", diff)
		}
	})
}
