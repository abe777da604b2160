package observe_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
)

func TestFilesThatARunDidNotPinAreComparedWithItsCommit(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the repository is built by a POSIX shell")
	}
	root := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	sh := func(script string) string {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir = root
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return strings.TrimSpace(string(out))
	}
	commit := sh(`git init -q; for f in same edited dirty redirtied; do echo a >$f; done; git add .
		git -c user.name=t -c user.email=t@example.com commit -qm a; echo b | tee dirty >redirtied; git rev-parse HEAD`)
	dirty := gitstate.Digest(digest.Hex([]byte("b\n")))
	old := record.Record{
		Header: record.Header{Commit: commit, Dirty: []gitstate.DirtyFile{{Path: "dirty", Digest: dirty}, {Path: "redirtied", Digest: dirty}}, DirtyCount: 2},
		Run:    &evidence.Run{FinishedAt: time.Now().Add(-time.Minute)},
	}
	sh("echo c | tee edited new >redirtied")
	commitGone, newer := old, old
	commitGone.Commit = strings.Repeat("1", len(commit))
	newer.Run = &evidence.Run{Inputs: evidence.Inputs{Rules: 2}}

	p, err := project.Open(project.Options{Dir: root})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		run              record.Record
		changed, unknown string
	}{
		"first release":  {old, "edited new redirtied", ""},
		"commit is gone": {commitGone, "redirtied", "edited new same"},
		"this release":   {newer, "edited new redirtied same", ""},
	} {
		changed, unknown := observe.Now(t.Context(), p, observe.Options{}).ChangedSince(&c.run, strings.Fields("dirty edited new redirtied same"))
		slices.Sort(changed)
		if strings.Join(changed, " ") != c.changed || strings.Join(unknown, " ") != c.unknown {
			t.Errorf("%s: changed %v, unknown %v", name, changed, unknown)
		}
	}
}
