package gitstate_test

import (
	"testing"

	"github.com/claimpin/claimpin/gitstate"
)

const (
	appendA   = "echo more >>a.txt"
	submodule = `beside s; repo; git submodule -q add "$PWD/../s" sub; commit; `
	cloned    = `beside o; git -C ../o config uploadpack.allowFilter true; git clone -q "file://$PWD/../o" . `
)

// hardTrees pairs a way to build a work tree with an edit and what it changes.
var hardTrees = []struct{ name, build, edit, want string }{
	{"commit and amend", "repo; " + appendA, "commit; git commit -q --amend -m other", ""},
	{"times only", "repo", "touch a.txt d e/c.txt", ""},
	{"same size and mtime", "repo", "touch -r a.txt ../ref; echo zzzz >a.txt; touch -r ../ref a.txt", "edited a.txt"},
	{"swapped files", "repo", "mv a.txt x; mv d/b.txt a.txt; mv x d/b.txt", "edited a.txt, edited d/b.txt"},
	{"renamed directory", "repo", "mv d n", "deleted d/b.txt, added n/b.txt"},
	{"file becomes directory", "repo", "rm a.txt; mkdir a.txt; echo x >a.txt/x", "deleted a.txt, added a.txt/x"},
	{"directory becomes symlink", "repo", "rm -r d; ln -s e d", "added d, deleted d/b.txt"},
	{"file becomes symlink with the same bytes", "repo; printf d >l", "rm l; ln -s d l", "edited l"},
	{"file becomes FIFO", "repo", "rm a.txt; mkfifo a.txt", "deleted a.txt"},
	{"new FIFO", "repo", "mkfifo pipe", ""},
	{"executable bit", "repo; git config core.fileMode false", "chmod +x a.txt", "edited a.txt"},
	{"other mode bits", "repo", "chmod 600 a.txt", ""},
	{"symlink retargeted", "repo; ln -s nowhere l", "rm l; ln -s /elsewhere l", "edited l"},
	{"edit through a hard link", "repo; ln a.txt ../link", "echo more >>../link", "edited a.txt"},
	{"empty directory", "repo", "mkdir -p n/m", ""},
	{"empty directory filled", "repo; mkdir -p n/m", "echo x >n/m/x", "added n/m/x"},
	{"odd names", "repo", "echo x >':(top)x'; echo x >'a\nb'; echo x >'-*'", "added -*, added :(top)x, added a\nb"},
	{"name that is not UTF-8", "repo", `echo x >"$(printf 'caf\351')" || exit 77`, "added caf\xe9"},
	{"own files", "repo", "mkdir .claimpin; echo x >.claimpin/x; echo x >claimpin.toml; echo x >d/claimpin.toml", "added d/claimpin.toml"},

	{"unborn", "git init -q; files", appendA, "edited a.txt"},
	{"detached", "repo; git checkout -q --detach", appendA, "edited a.txt"},
	{"conflict", "repo; git checkout -qb x; echo 1 >a.txt; commit; git checkout -q main; echo 2 >a.txt; commit", "! git merge x", "edited a.txt"},
	{"assume-unchanged", "repo; git update-index --assume-unchanged a.txt", appendA, "edited a.txt"},
	{"skip-worktree", "repo; git update-index --skip-worktree a.txt", appendA, "edited a.txt"},
	{"line ends", "repo; echo '* text=auto' >.gitattributes; commit", `printf 'aaaa\r\n' >a.txt; git add a.txt`, "edited a.txt"},
	{"filter", "repo; git config filter.p.clean 'wc -c'; echo 'a.txt filter=p' >.gitattributes; commit", "echo zzzz >a.txt", "edited a.txt"},
	{"SHA-256", "repo --object-format=sha256", appendA, "edited a.txt"},
	{"reftable", "git init -q --ref-format=reftable || exit 77; files; commit", appendA, "edited a.txt"},
	{"shallow", cloned + "--depth 1", appendA, "edited a.txt"},
	{"partial and sparse", cloned + "--filter=blob:none --sparse", "git sparse-checkout set --sparse-index d", "added d/b.txt"},
	{"linked worktree", "beside m; git -C ../m worktree add -q ../w", appendA, "edited a.txt"},
	{"separate git directory", "repo --separate-git-dir=../g", appendA, "edited a.txt"},
	{"worktree inside", "repo", "git worktree add -q d/agent; echo x >d/agent/x", ""},
	{"worktree inside cut loose", "repo; git worktree add -q n; rm -r n/d n/e", "rm -r .git/worktrees", "added n/a.txt"},

	{"submodule edited", submodule, "echo x >>sub/a.txt; echo x >sub/x", "edited sub/a.txt, added sub/x"},
	{"submodule committed", submodule + "echo x >>sub/a.txt", "(cd sub; commit); commit", ""},
	{"submodule has its own rules", submodule + "echo '*.o' >.gitignore; echo '*.log' >sub/.gitignore", "touch sub/x.o sub/x.log", "added sub/x.o"},
	{"ignored submodule", submodule + "echo sub >.gitignore", "echo x >>sub/a.txt", "edited sub/a.txt"},
	{"submodule removed", submodule, "git submodule -q deinit sub", "deleted sub/a.txt, deleted sub/d/b.txt, deleted sub/e/c.txt"},
	{"nested repository", "repo; git init -q n", "echo x >n/x", "added n/x"},
	{"nested repository begun", "repo; echo '*.o' >.gitignore; touch d/x.o", "git init -q d", "added d/x.o"},
	{"nested repository ended", "repo; echo '*.o' >.gitignore; touch d/x.o; git init -q d", "rm -r d/.git/objects", "deleted d/x.o"},
	{"nested repository ignores what the outer tracks", "repo; git init -q d; echo '*' >d/.git/info/exclude", "echo x >>d/b.txt", "edited d/b.txt"},

	{"ignored file", "repo; echo '*.o' >.gitignore", "touch x.o d/x.o", ""},
	{"ignored file becomes directory", "repo; printf 'x\n!x/\n' >.gitignore; touch x", "rm x; mkdir x; touch x/y", "added x/y"},
	{"negation", `repo; printf '*.o\n!keep.o\nout/\n!out/keep\n' >.gitignore`, "mkdir out; touch x.o keep.o out/keep", "added keep.o"},
	{"rule removed", "repo; echo '*.o' >.gitignore; touch d/x.o", "rm .gitignore", "deleted .gitignore, added d/x.o"},
	{"ignored ignore file", "repo; echo '*' >d/.gitignore; touch d/x", "echo .gitignore >d/.gitignore", "added d/x"},
	{"tracked but ignored", "repo; echo d >.gitignore", "echo x >>d/b.txt; touch d/x", "edited d/b.txt"},
	{"tracked but ignored, restored", "repo; echo d >.gitignore; rm -r d", "mkdir d; touch d/b.txt", "added d/b.txt"},
	{"tracked directory becomes an ignored file", "repo; echo d >.gitignore", "rm -r d; touch d", "deleted d/b.txt"},
	{"force-added", "repo; echo out >.gitignore; mkdir -p out/n; touch out/n/x out/n/y", "git add -f out/n/x", "added out/n/x"},
	{"force-added to a split index", "repo; git config core.splitIndex true; echo x >.gitignore; commit; touch x", "git add -f x", "added x"},
	{"force-added in other letters", "repo; git config core.ignoreCase true; echo x >.gitignore; touch x; git add -f x; mv x X", "echo x >X", "edited X"},
	{"no longer tracked", "repo; echo a.txt >.gitignore", "git rm -q --cached a.txt", "deleted a.txt"},
	{"info/exclude", "repo; echo x >.git/info/exclude; touch d/x", "rm .git/info/exclude", "added d/x"},
	{"excludes file edited", "repo; echo x >../rules; git config core.excludesFile ../rules; touch d/x", "echo y >../rules", "added d/x"},
	{"excludes file unset", "repo; echo x >../rules; git config core.excludesFile ../rules; touch d/x", "git config --unset core.excludesFile", "added d/x"},
	{"included config appears", "repo; echo x >../rules; git config include.path more; touch x", "git config -f .git/more core.excludesFile ../rules", "deleted x"},
	{"config of a branch", "repo; echo x >../rules; git config -f .git/more core.excludesFile ../rules; git config includeIf.onbranch:main.path more; touch x", "git symbolic-ref HEAD refs/heads/b", "added x"},
	{"ignoreCase turned off", "repo; git config core.ignoreCase true; echo X >.gitignore; touch x", "git config core.ignoreCase false", "added x"},

	{"outside git", "files; echo '*.o' >.gitignore", "touch d/x.o d/x", "added d/x"},
	{"repository below a plain directory", "files; git init -q d; echo x >d/.git/info/exclude", "touch d/x d/y", "added d/y"},
	{"repository begun", "files", "repo", ""},
}

func TestHardTrees(t *testing.T) {
	for _, c := range hardTrees {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newTree(t, c.build)
			settle()
			before := w.scan()
			w.sh(c.edit)
			for _, way := range []struct {
				name string
				scan func() *gitstate.Snapshot
			}{
				{"rescan", func() *gitstate.Snapshot { return must(before.Rescan(t.Context())) }},
				{"cached", w.scan},
				{"uncached", w.scanUncached},
			} {
				after := all(way.scan())
				if got := changes(all(before), after); got != c.want || (after.Root() == all(before).Root()) != (c.want == "") {
					t.Errorf("%s: changes are %q, want %q", way.name, got, c.want)
				}
			}
		})
	}
}

// The scans above share their result with the cache, so one that is made after
// the edit has settled must find the edit without the help of a young key.
func TestSettledEditIsSeenThroughTheCache(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo; echo '*.o' >.gitignore; touch x.o d/y.o")
	settle()
	before := all(w.scan())
	w.sh("touch -r a.txt ../ref; echo zzzz >a.txt; touch -r ../ref a.txt; git add -f x.o; echo '!y.o' >d/.gitignore")
	settle()
	if got, want := changes(before, all(w.scan())), "edited a.txt, added d/.gitignore, added d/y.o, added x.o"; got != want {
		t.Errorf("changes are %q, want %q", got, want)
	}
}
