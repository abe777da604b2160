package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/model/record"
)

// repository is a work tree with one commit on main.
type repository struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	t.Helper()
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "CLAIMPIN_TASK": "", "CLAIMPIN_DIR": ""} {
		t.Setenv(name, value)
	}
	r := repository{t, t.TempDir()}
	r.git("init", "-q", "-b", "main")
	r.git("commit", "-q", "--allow-empty", "-m", "Start")
	return r
}

func (r repository) git(args ...string) {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r repository) open(task string) *Project {
	r.Helper()
	p, err := Open(Options{Dir: r.dir, Task: task})
	r.check(err)
	return p
}

func (r repository) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// recordWith notes a record of the current task, made with so many dirty files.
func (r repository) recordWith(dirty int) {
	r.Helper()
	p := r.open("")
	choice, err := p.Choice(r.Context())
	r.check(err)
	head, err := p.Tree.Head()
	r.check(err)
	r.check(p.RememberRecord(&record.Record{Header: record.Header{Task: choice.Name, Commit: head.Commit, Branch: head.Branch, DirtyCount: dirty}}))
}

func (r repository) wantChoice(flag string, want Choice) {
	r.Helper()
	if got, err := r.open(flag).Choice(r.Context()); got != want || err != nil {
		r.Fatalf("got %v, %v; want %v", got, err, want)
	}
}

func TestFlagComesBeforeVariableBeforeUseBeforeBranch(t *testing.T) {
	r := newRepository(t)
	r.wantChoice("", Choice{"main", ByBranch})
	r.check(r.open("").Bind("bound"))
	r.wantChoice("", Choice{"bound", ByUse})
	t.Setenv("CLAIMPIN_TASK", " variable ")
	r.wantChoice("", Choice{"variable", ByVariable})
	r.wantChoice("flag", Choice{"flag", ByFlag})
	t.Setenv("CLAIMPIN_TASK", "")
	r.check(r.open("").Release("bound"))
	r.wantChoice("", Choice{"main", ByBranch})
}

func TestTaskFollowsUncommittedWorkToANewBranch(t *testing.T) {
	r := newRepository(t)
	r.recordWith(1)
	r.git("checkout", "-q", "-b", "feature")
	r.wantChoice("", Choice{"main", ByFollow})
	r.recordWith(0)
	r.git("commit", "-q", "--allow-empty", "-m", "More")
	r.wantChoice("", Choice{"main", ByFollow})
	r.check(r.open("").Bind(""))
	r.wantChoice("", Choice{"feature", ByBranch})
}

func TestBranchFromACleanTreeIsANewTask(t *testing.T) {
	r := newRepository(t)
	r.recordWith(0)
	r.git("checkout", "-q", "-b", "feature")
	r.wantChoice("", Choice{"feature", ByBranch})
}

func TestTaskFollowsARenameAndADetachedHead(t *testing.T) {
	r := newRepository(t)
	r.recordWith(0)
	r.git("branch", "-m", "trunk")
	r.wantChoice("", Choice{"main", ByFollow})
	r.git("checkout", "-q", "--detach")
	r.wantChoice("", Choice{"main", ByFollow})
}

func TestDetachedHeadWithoutRecordsHasTheDefaultTask(t *testing.T) {
	r := newRepository(t)
	r.git("checkout", "-q", "--detach")
	r.wantChoice("", Choice{"default", ByDefault})
}

func TestDamagedStateIsAnErrorUntilATaskIsChosen(t *testing.T) {
	r := newRepository(t)
	p := r.open("")
	r.check(p.Bind("bound"))
	r.check(os.WriteFile(filepath.Join(p.Store.Home(), filepath.FromSlash(p.stateName())), []byte("{"), 0o600))
	if choice, err := r.open("").Choice(t.Context()); err == nil {
		t.Fatalf("guessed %v", choice)
	}
	r.check(r.open("").Bind("again"))
	r.wantChoice("", Choice{"again", ByUse})
}

func TestUnprintableTaskNameIsRefused(t *testing.T) {
	if _, err := newRepository(t).open("a\nb").Choice(t.Context()); !errors.Is(err, fault.ErrInvalid) {
		t.Fatalf("got %v", err)
	}
}
