package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/claimpin/claimpin/gitstate"
)

// repository has main, and a branch fix that is checked out.
func repository(t *testing.T, initFlags string) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := t.TempDir()
	sh(t, root, `git init -q -b main `+initFlags+`; mkdir -p src/deep; echo a >src/a; echo b >src/deep/b; echo t >test.sh
		printf '[gate]\nprotect = ["test.sh"]\n' >claimpin.toml; commit; git checkout -qb fix`)
	return root
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", "commit() { git add -A; git commit -qm change; }\n"+script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func open(t *testing.T, root, name string) *Base {
	t.Helper()
	b, err := Open(t.Context(), root, name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func dirtyFiles(paths string) (files []gitstate.DirtyFile) {
	for path := range strings.FieldsSeq(paths) {
		files = append(files, gitstate.DirtyFile{Path: path})
	}
	return files
}

func describe(differences []Difference) string {
	var words []string
	for _, d := range differences {
		words = append(words, d.Path+" "+string(d.How)+map[bool]string{true: " behind"}[d.Behind]+map[bool]string{true: " submodule"}[d.Submodule])
	}
	return strings.Join(words, ", ")
}

const moveMain = "echo x >>src/a; commit; git checkout -q main; echo y >>test.sh; commit; git checkout -q fix"

func TestDifferences(t *testing.T) {
	for _, c := range []struct{ name, script, dirty, want string }{
		{"nothing", "", "", ""},
		{"committed", "echo x >>src/a; rm src/deep/b; echo n >'né w'; commit", "", "né w added, src/a edited, src/deep/b deleted"},
		{"uncommitted", "echo x >>src/a; rm test.sh; echo n >new", "src/a test.sh new", "new added, src/a edited, test.sh deleted"},
		{"committed, then undone", "echo x >>src/a; commit; echo a >src/a", "src/a", ""},
		{"mode", "chmod +x test.sh", "test.sh", "test.sh edited"},
		{"directory to link", "rm -r src/deep; ln -s .. src/deep; commit", "", "src/deep added, src/deep/b deleted"},
		{"submodule", "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm lib", "", "lib added submodule"},
		{"base moved", moveMain, "", "src/a edited, test.sh edited behind"},
		{"base moved and merged", moveMain + "; git merge -q --no-edit main", "", "src/a edited"},
		{"a merge that undoes the base's edit", moveMain + "; git merge -q --no-edit -s ours main", "", "src/a edited, test.sh edited"},
		{"two merge bases", moveMain + "; old=$(git rev-parse main); git checkout -q main; git merge -q --no-edit fix; git checkout -q fix; git merge -q --no-edit -s ours $old", "", "test.sh edited"},
		{"the checkout converts line ends", "git config core.autocrlf true; rm test.sh; git checkout -q .", "", ""},
		{"the change converts line ends", "echo 'test.sh eol=crlf' >.gitattributes; commit 2>&1; rm test.sh; git checkout -q .", "", ".gitattributes added, test.sh edited"},
		{"a replacement ref", "echo x >>test.sh; commit; git replace main fix", "", "test.sh edited"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := repository(t, "")
			sh(t, root, c.script)
			if got := describe(open(t, root, "main").Differences(dirtyFiles(c.dirty))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestSHA256Repository(t *testing.T) {
	root := repository(t, "--object-format=sha256")
	sh(t, root, "echo x >>test.sh")
	if got := describe(open(t, root, "main").Differences(dirtyFiles("src/a test.sh"))); got != "test.sh edited" {
		t.Error(got)
	}
}

func TestAShallowCloneIsToldHowToFetch(t *testing.T) {
	origin := repository(t, "")
	sh(t, origin, moveMain+"; git tag v1 main")
	for _, name := range []string{"origin/main", "refs/remotes/origin/main", "main", "v1", "HEAD~1", sh(t, origin, "git rev-parse main")} {
		clone := t.TempDir()
		sh(t, clone, "git clone -q --depth 1 'file://"+origin+"' .")
		_, err := Open(t.Context(), clone, name)
		_, command, ok := strings.Cut(fmt.Sprint(err), "fetch it: ")
		if !ok {
			t.Fatalf("%s: %v", name, err)
		}
		sh(t, clone, command)
		if policy, err := open(t, clone, name).Tip.Policy(); err != nil || len(policy.Gate.Protect) != 1 {
			t.Errorf("after %s: %+v, %v", command, policy, err)
		}
	}
}

func TestWithoutHistoryEveryDifferenceIsTheChanges(t *testing.T) {
	origin, clone := repository(t, ""), t.TempDir()
	sh(t, origin, moveMain)
	sh(t, clone, "git clone -q --depth 1 --no-single-branch 'file://"+origin+"' .")
	b := open(t, clone, "origin/main")
	if got := describe(b.Differences(nil)); !b.Unrelated || got != "src/a edited, test.sh edited" {
		t.Errorf("unrelated %t: %s", b.Unrelated, got)
	}
}

func TestATagCannotStandInForTheBase(t *testing.T) {
	root := repository(t, "")
	sh(t, root, "echo >claimpin.toml; commit; git tag main")
	if _, err := Open(t.Context(), root, "main"); err == nil || !strings.Contains(err.Error(), "--base refs/heads/main") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestTreeIsAFileSystem(t *testing.T) {
	root := repository(t, "")
	if err := fstest.TestFS(open(t, root, "main").Tip, "src/deep/b", "test.sh"); err != nil {
		t.Error(err)
	}
	sh(t, root, "ln -s src/deep down; ln -s ../a src/deep/up; ln -s ../secret out; ln -s loop loop; rm claimpin.toml; commit")
	b := open(t, root, "fix")
	if data, err := b.Tip.ReadFile("down/up"); string(data) != "a\n" {
		t.Errorf("through two links: %q, %v", data, err)
	}
	for name, want := range map[string]error{"out": errOutside, "loop": errOutside, "src/none": fs.ErrNotExist, "../x": fs.ErrInvalid} {
		if _, err := b.Tip.ReadFile(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	if policy, err := b.Tip.Policy(); err != nil || policy.Exists {
		t.Errorf("without a config: %+v, %v", policy, err)
	}
}

func TestAnAbsentObjectIsNotAnAbsentPolicy(t *testing.T) {
	root := repository(t, "")
	object := sh(t, root, "git rev-parse main:claimpin.toml")
	sh(t, root, "rm -f .git/objects/"+object[:2]+"/"+object[2:])
	b := open(t, root, "main")
	if _, err := b.Tip.Policy(); err == nil || !strings.Contains(err.Error(), "partial clone") {
		t.Errorf("got %v, want the cause", err)
	}
	if data, err := b.Tip.ReadFile("src/a"); string(data) != "a\n" {
		t.Errorf("the next read: %q, %v", data, err)
	}
}

func TestDetect(t *testing.T) {
	origin, root := repository(t, ""), t.TempDir()
	sh(t, origin, moveMain+"; git checkout -qb merge main; git merge -q --no-edit fix")
	sh(t, root, "git clone -q --depth 1 'file://"+origin+"' .")
	main, fix := sh(t, origin, "git rev-parse main"), sh(t, origin, "git rev-parse fix")
	const push = `{"before":"b4","repository":{"default_branch":"main"}}`
	for _, c := range []struct{ name, env, event, want string }{
		{"test merge", "", `{"pull_request":{"base":{"sha":"stale"},"head":{"sha":"` + fix + `"}}}`, main},
		{"the author's commit", "", `{"pull_request":{"base":{"sha":"b"},"head":{"sha":"h"}}}`, "b"},
		{"queue", "", `{"merge_group":{"base_sha":"q"}}`, "q"},
		{"push to the default branch", "GITHUB_REF=refs/heads/main", push, "b4"},
		{"push to a topic branch", "GITHUB_REF=refs/heads/fix", push, "refs/remotes/origin/main"},
		{"tag", "GITHUB_REF=refs/tags/main", push, "refs/remotes/origin/main"},
		{"pull_request_target", "GITHUB_EVENT_NAME=pull_request_target", `{"pull_request":{"base":{"sha":"b"},"head":{"sha":"h"}}}`, "error: under pull_request_target"},
		{"broken event", "", `{`, "error: reading GITHUB_EVENT_PATH"},
		{"no event", "GITHUB_ACTIONS=true GITHUB_BASE_REF=next", "", "refs/remotes/origin/next"},
		{"detached", "GITLAB_CI=true CI_MERGE_REQUEST_DIFF_BASE_SHA=d", "", "d"},
		{"merged result", "GITLAB_CI=true CI_MERGE_REQUEST_DIFF_BASE_SHA=d CI_MERGE_REQUEST_TARGET_BRANCH_SHA=m", "", "m"},
		{"GitLab topic branch", "GITLAB_CI=true CI_COMMIT_BRANCH=fix CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA=b4", "", "refs/remotes/origin/main"},
		{"GitLab first push", "GITLAB_CI=true CI_COMMIT_BRANCH=main CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA=000", "", "refs/remotes/origin/main"},
		{"no CI", "", "", "error: the gate needs --base"},
	} {
		env := map[string]string{}
		for _, pair := range strings.Fields(c.env) {
			name, value, _ := strings.Cut(pair, "=")
			env[name] = value
		}
		if c.event != "" {
			env["GITHUB_ACTIONS"], env["GITHUB_EVENT_PATH"] = "true", filepath.Join(t.TempDir(), "event.json")
			if err := os.WriteFile(env["GITHUB_EVENT_PATH"], []byte(c.event), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got, err := Detect(t.Context(), root, func(name string) string { return env[name] })
		if got != c.want && (err == nil || !strings.HasPrefix("error: "+err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v; want %s", c.name, got, err, c.want)
		}
	}
}
