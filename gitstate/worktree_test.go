package gitstate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/gitstate"
)

func TestOpenAndHeadAgreeWithGit(t *testing.T) {
	for name, build := range map[string]string{
		"plain":      "repo",
		"unborn":     "git init -q; files",
		"detached":   "repo; git checkout -q --detach",
		"packed":     "repo; git checkout -qb x/main; git commit -q --allow-empty -m x; git pack-refs --all",
		"alias":      "repo; git symbolic-ref refs/heads/alias refs/heads/main; git symbolic-ref HEAD refs/heads/alias",
		"SHA-256":    "repo --object-format=sha256",
		"reftable":   "git init -q --ref-format=reftable || exit 77; files; commit",
		"linked":     "beside m; git -C ../m worktree add -q ../w",
		"false .git": "repo; mkdir d/.git",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newTree(t, build+"; ln -s w/d ../alias")
			worktree := must(gitstate.Open(filepath.Join(w.root, "../alias")))
			head := must(worktree.Head())
			got := strings.TrimSpace(strings.Join([]string{worktree.Root, worktree.GitDir, worktree.CommonDir, "=" + head.Commit, head.Branch}, "\n"))
			want := w.sh(`cd d; git rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir
				echo "=$(git rev-parse -q --verify HEAD)"; git branch --show-current`)
			if got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestRootOutsideGit(t *testing.T) {
	t.Parallel()
	w := newTree(t, "files")
	below := filepath.Join(w.root, "d")
	if got := must(gitstate.Open(below)); *got != (gitstate.Worktree{Root: below}) {
		t.Errorf("without .claimpin: %+v", got)
	}
	w.sh("mkdir .claimpin")
	if got := must(gitstate.Open(below)); *got != (gitstate.Worktree{Root: w.root}) || must(got.Head()) != (gitstate.Head{}) {
		t.Errorf("with .claimpin: %+v", got)
	}
}

func TestVariablesOfAGitHookAreNotFollowed(t *testing.T) {
	w := newTree(t, submodule+"echo a.txt >.gitignore; echo d >sub/.gitignore")
	want := all(w.scanUncached())
	t.Setenv("GIT_DIR", filepath.Join(w.root, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(w.root, ".git", "next-index.lock"))
	t.Setenv("GIT_WORK_TREE", w.root)
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	if got := changes(want, all(w.scanUncached())); got != "" {
		t.Errorf("inside a hook: %s", got)
	}
}

func TestWorkTreeNamedByVariables(t *testing.T) {
	w := newTree(t, "repo; echo a.txt >.gitignore; commit")
	want := all(w.scan())
	w.sh("mv .git ../g")
	t.Setenv("GIT_DIR", filepath.Join(w.root, "../g"))
	t.Setenv("GIT_WORK_TREE", w.root)
	if got := changes(want, all(w.scan())); got != "" || must(w.open().Head()).Branch != "main" {
		t.Errorf("changes %q, head %v", got, must(w.open().Head()))
	}
}

func TestDirty(t *testing.T) {
	for _, c := range []struct{ name, build, want string }{
		{"clean", "repo; touch a.txt; mkdir .claimpin; touch .claimpin/x claimpin.toml; git worktree add -q in", ""},
		{"edits", "repo; git config status.showUntrackedFiles no; echo x >a.txt; git mv d n; rm e/c.txt; touch e/x", "a.txt -d/b.txt -e/c.txt e/x n/b.txt"},
		{"unborn", "git init -q; files; git add d", "a.txt d/b.txt e/c.txt"},
		{"file becomes directory", "repo; rm a.txt; mkdir a.txt; touch a.txt/x", "-a.txt a.txt/x"},
		{"hidden", "repo; git update-index --assume-unchanged a.txt e/c.txt; git update-index --skip-worktree d/b.txt; echo x >d/b.txt; rm e/c.txt", "d/b.txt -e/c.txt"},
		{"sparse", "repo; git sparse-checkout set d", ""},
		{"converted line ends", cloned + "-c core.autocrlf=true", ""},
		{"submodule and nested repository", submodule + "touch sub/x; git init -q n; touch n/x", "n sub"},
		{"outside git", "files", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newTree(t, c.build)
			var got []string
			for _, file := range must(w.scan().Dirty(t.Context())) {
				if file.Digest == "" {
					file.Path = "-" + file.Path
				} else if want := must(w.open().DigestPath(file.Path)); file.Digest != want {
					t.Errorf("%s has digest %s, want %s", file.Path, file.Digest, want)
				}
				got = append(got, file.Path)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
