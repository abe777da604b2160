package recordref

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
)

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// newHub returns a bare repository with two commits that checks what it receives.
func newHub(t *testing.T, format string) string {
	t.Helper()
	top := t.TempDir()
	t.Setenv("HOME", top)
	t.Setenv("XDG_CONFIG_HOME", top)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	runGit(t, top, "init", "-q", "-b", "main", "--object-format="+format, "seed")
	for _, message := range []string{"one", "two"} {
		runGit(t, filepath.Join(top, "seed"), "commit", "-q", "--allow-empty", "-m", message)
	}
	runGit(t, top, "clone", "-q", "--bare", "-c", "receive.fsckObjects=true", "-c", "uploadpack.allowFilter=true", "seed", "hub.git")
	return filepath.Join(top, "hub.git")
}

func clone(t *testing.T, hub string, flags ...string) *Remote {
	t.Helper()
	dir := t.TempDir()
	runGit(t, dir, append(append([]string{"clone", "-q"}, flags...), "file://"+filepath.ToSlash(hub), ".")...)
	remote, err := Open(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	return remote
}

func add(t *testing.T, r *Remote, set, name string) error {
	fetched, err := r.Fetch(t.Context(), set)
	if err != nil {
		return err
	}
	return fetched.Add(t.Context(), name, []byte("content of "+name))
}

func wantFiles(t *testing.T, r *Remote, names ...string) {
	t.Helper()
	files, err := r.Files(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	got, want := map[string]string{}, map[string]string{}
	for _, file := range files {
		content, err := r.Read(t.Context(), file)
		if err != nil || int64(len(content)) != file.Size {
			t.Fatalf("read %s: %d of %d bytes, %v", file.Name, len(content), file.Size, err)
		}
		got[file.Name] = string(content)
	}
	for _, name := range names {
		want[name] = "content of " + name
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAPushThatLostTheRaceKeepsBothFiles(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			hub := newHub(t, format)
			one, two := clone(t, hub), clone(t, hub)
			for _, round := range []string{"first", "second"} {
				outdated, err := two.Fetch(t.Context(), "task")
				if err != nil {
					t.Fatal(err)
				}
				if err := add(t, one, "task", round+"-winner"); err != nil {
					t.Fatal(err)
				}
				if err := outdated.Add(t.Context(), round+"-loser", []byte("content of "+round+"-loser")); err != nil {
					t.Fatal(err)
				}
			}
			wantFiles(t, clone(t, hub), "first-winner", "first-loser", "second-winner", "second-loser")
			runGit(t, hub, "fsck", "--strict")
		})
	}
}

func TestManyPushAtOnce(t *testing.T) {
	hub := newHub(t, "sha1")
	machines := []*Remote{clone(t, hub), clone(t, hub), clone(t, hub)}
	var group errgroup.Group
	var names []string
	for n := range 2 * len(machines) { // two processes share each repository
		name := fmt.Sprint("file", n)
		names = append(names, name)
		group.Go(func() error { return add(t, machines[n/2], "task", name) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, machines[0], names...)
}

func TestUnusualClonesExchangeFilesAndStayAsTheyWere(t *testing.T) {
	hub := newHub(t, "sha1")
	if err := add(t, clone(t, hub), "other", "seed"); err != nil {
		t.Fatal(err)
	}
	names := []string{"seed"}
	for _, flag := range []string{"--depth=1", "--filter=blob:none", "--origin=upstream", "--config=remote.origin.mirror=true", "--config=fetch.pruneTags=true"} {
		r := clone(t, hub, flag)
		runGit(t, r.dir, "tag", "mine")
		state := func() string {
			return runGit(t, r.dir, "for-each-ref", "refs/heads", "refs/tags", "refs/remotes") + runGit(t, r.dir, "status", "--porcelain")
		}
		before := state()
		names = append(names, flag)
		if err := add(t, r, "task", flag); err != nil {
			t.Fatalf("%s: %v", flag, err)
		}
		wantFiles(t, r, names...)
		if _, err := os.Stat(filepath.Join(r.dir, ".git", "FETCH_HEAD")); state() != before || err == nil {
			t.Errorf("%s: the clone changed", flag)
		}
	}
}

func TestAPushBuildsOnWhatThePushURLHolds(t *testing.T) {
	hub, fork := newHub(t, "sha1"), newHub(t, "sha1")
	r := clone(t, hub)
	runGit(t, r.dir, "remote", "set-url", "--push", "origin", fork)
	for _, name := range []string{"a", "b"} {
		if err := add(t, r, "task", name); err != nil {
			t.Fatal(err)
		}
	}
	wantFiles(t, clone(t, fork), "a", "b")
	wantFiles(t, r)
}

func TestADeletedSetStaysDeleted(t *testing.T) {
	hub := newHub(t, "sha1")
	r := clone(t, hub)
	if err := add(t, r, "task", "old"); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, r, "old")
	runGit(t, hub, "update-ref", "-d", Ref("task"))
	if err := add(t, r, "task", "new"); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, r, "new")
}

func TestARefusalIsReportedInTheRemotesWords(t *testing.T) {
	hub := newHub(t, "sha1")
	runGit(t, hub, "config", "receive.hideRefs", "refs/claimpin")
	if err := add(t, clone(t, hub), "task", "a"); err == nil || !strings.Contains(err.Error(), "hidden ref") {
		t.Errorf("got %v", err)
	}
}

func TestOpenNamesTheChoices(t *testing.T) {
	dir := clone(t, newHub(t, "sha1")).dir
	if _, err := Open(t.Context(), dir, "orign"); err == nil || !strings.Contains(err.Error(), "one of: origin") {
		t.Errorf("a misspelt remote: %v", err)
	}
	if r, err := Open(t.Context(), dir, "https://me:secret@git.example/a@b"); err != nil || r.Name != "https://git.example/a@b" {
		t.Errorf("a URL with a password: %+v, %v", r, err)
	}
	runGit(t, dir, "remote", "remove", "origin")
	if _, err := Open(t.Context(), dir, ""); err == nil || !strings.Contains(err.Error(), "git remote add") {
		t.Errorf("no remote: %v", err)
	}
}

func TestEveryNameHasItsOwnValidRef(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"a", "A", "a/b", "a-b", "a..b.lock", "修复", "修正", "@{", strings.Repeat("long", 100)} {
		ref := Ref(name)
		runGit(t, ".", "check-ref-format", ref)
		if seen[strings.ToLower(ref)] {
			t.Errorf("%q shares %s", name, ref)
		}
		seen[strings.ToLower(ref)] = true
	}
}
