//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/report"
)

// faultVariable, as "kill N" or "full N", makes the claimpin of these tests die
// at its Nth step of writing, or find the disk full from that step on.
const faultVariable, faultNotice = "CLAIMPIN_TEST_FAULT", "injected fault"

func init() {
	var kind string
	var at int64
	if _, err := fmt.Sscan(os.Getenv(faultVariable), &kind, &at); err != nil {
		return
	}
	var steps atomic.Int64
	atomicfile.Fault = func(step atomicfile.Step, path string) error {
		if steps.Add(1) < at {
			return nil
		}
		fmt.Fprintln(os.Stderr, faultNotice, step, path)
		if kind == "kill" {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		return syscall.ENOSPC
	}
}

// rig is a repository and a home in which claimpin is maltreated.
type rig struct {
	*testing.T
	top, program string
	user         *syscall.Credential
}

// rigCheck fails while the file "broken" lies beside the repository, so that
// one content can both pass and fail.
var rigCheck = []string{"run", "unit", "--", "sh", "-c", "echo log $$; test ! -e ../broken"}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, top: t.TempDir(), program: "claimpin"}
	r.sh("mkdir -p home repo/src; cd repo; echo a >src/a; echo b >b; git init -q -b main; git add .; git commit -qm Start")
	return r
}

func (r *rig) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = filepath.Join(r.top, dir), &syscall.SysProcAttr{Credential: r.user}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(r.top, "home"), "GIT_CONFIG_NOSYSTEM=1", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"}
	return cmd
}

func (r *rig) sh(script string) {
	r.Helper()
	if out, err := r.command(".", "sh", "-ec", script).CombinedOutput(); err != nil {
		r.Fatalf("%s: %v: %s", script, err, out)
	}
}

// try runs claimpin with a fault, which may be empty. The status is -1 if it was killed.
func (r *rig) try(fault string, args ...string) (status int, output string) {
	cmd := r.command("repo", r.program, args...)
	cmd.Env = append(cmd.Env, faultVariable+"="+fault)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || bytes.Contains(out, []byte("goroutine ")) {
		r.Errorf("claimpin %v: %v: %s", args, err, out)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

func (r *rig) want(status int, args ...string) string {
	r.Helper()
	got, output := r.try("", args...)
	if got != status {
		r.Errorf("claimpin %v exited %d, want %d:\n%s", args, got, status, output)
	}
	return output
}

func (r *rig) verify(args ...string) (judged report.Report) {
	r.Helper()
	_, output := r.try("", append([]string{"verify", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(output), &judged); err != nil {
		r.Fatalf("verify printed no report: %s", output)
	}
	return judged
}

func (r *rig) verdict(id string) report.Verdict {
	r.Helper()
	for _, item := range r.verify().Items {
		if item.ID == id {
			return item.Verdict
		}
	}
	return "absent"
}

// eachStep runs claimpin with a fault at its first step of writing, then at its
// second, and so on, each time on a copy of the rig as it is now.
func (r *rig) eachStep(kind string, args []string, check func(r *rig, status int, output string)) {
	for step := 1; !r.Failed(); step++ {
		copied := &rig{T: r.T, top: r.TempDir(), program: r.program}
		copied.sh("cp -R '" + r.top + "'/. .")
		status, output := copied.try(fmt.Sprint(kind, " ", step), args...)
		if !strings.Contains(output, faultNotice) {
			if step == 1 {
				r.Fatalf("claimpin %v wrote nothing: %s", args, output)
			}
			return
		}
		if check(copied, status, output); r.Failed() {
			r.Logf("after a fault at step %d:\n%s", step, output)
		}
	}
}

func TestFaultAtEachStepOfARun(t *testing.T) {
	for _, kind := range []string{"kill", "full"} {
		t.Run(kind+" on first use", func(t *testing.T) {
			t.Parallel()
			newRig(t).eachStep(kind, rigCheck, func(r *rig, status int, output string) {
				if status == 0 && r.verdict("unit") != report.Verified {
					r.Error("an acknowledged run is lost")
				}
				if status > 0 && (status != exitRefused || !strings.Contains(output, "no space left") || !strings.Contains(output, "hint: ")) {
					r.Errorf("status %d, or the message lacks the cause or the way out", status)
				}
				r.want(0, rigCheck...)
				r.want(0, "doctor")
			})
		})
		t.Run(kind+" while a failure is recorded", func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.want(0, "run", "earlier", "--claim", "Earlier", "--", "echo", "fine")
			r.sh("touch broken")
			r.eachStep(kind, slices.Insert(slices.Clone(rigCheck), 2, "--claim", "Works"), func(r *rig, status int, _ string) {
				verdicts := map[string]report.Verdict{}
				for _, item := range r.verify().Items {
					verdicts[item.ID] = item.Verdict
				}
				acknowledged := status == 1
				if status == 0 || verdicts["earlier"] != report.Verified || verdicts["unit"].Passes() || verdicts["works"].Passes() ||
					acknowledged && verdicts["works"] != report.Failed {
					r.Errorf("status %d, and then %v", status, verdicts)
				}
				r.want(0, "doctor")
			})
		})
	}
}

func TestFaultAtEachStepOfAnEffectNeverHidesThatItRan(t *testing.T) {
	for _, kind := range []string{"kill", "full"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.want(0, "todo", "Send it")
			effect := []string{"effect", "send", "--", "sh", "-c", "echo sent | tee -a ../outbox"}
			r.eachStep(kind, effect, func(r *rig, _ int, _ string) {
				r.try("", effect...)
				if outbox, _ := os.ReadFile(filepath.Join(r.top, "outbox")); strings.Count(string(outbox), "sent") > 1 {
					r.Error("the effect ran twice")
				}
				r.want(0, "doctor")
			})
		})
	}
}

func TestKillAtEachStepOfOtherWrites(t *testing.T) {
	for _, args := range [][]string{{"save", "--next", "Go on"}, {"export"}, {"task", "close"}} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.sh("touch broken")
			r.want(1, rigCheck...)
			r.eachStep("kill", args, func(r *rig, _ int, _ string) {
				if verdict := r.verdict("unit"); verdict != report.Failed && (args[0] != "task" || verdict != "absent") {
					r.Errorf("the failure is now %s", verdict)
				}
				r.want(0, "doctor")
			})
		})
	}
}

func TestDamageNeverTurnsAFailureIntoAPassAndDoctorNamesIt(t *testing.T) {
	for name, damage := range map[string]func(path string, whole []byte) error{
		"deleted": func(path string, _ []byte) error { return os.Remove(path) },
		"emptied": func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"cut":     func(path string, whole []byte) error { return os.Truncate(path, int64(len(whole)/2)) },
		"flipped": func(path string, whole []byte) error {
			flipped := slices.Clone(whole)
			flipped[len(whole)/2] ^= 1
			return os.WriteFile(path, flipped, 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.want(0, slices.Insert(slices.Clone(rigCheck), 2, "--task", "lender")...)
			r.want(0, rigCheck...)
			r.sh("touch broken")
			r.want(1, rigCheck...)
			r.want(0, "save")
			store, unnoticed := filepath.Join(r.top, "repo", ".git", "claimpin"), 0
			_ = filepath.WalkDir(store, func(path string, _ fs.DirEntry, _ error) error {
				whole, _ := os.ReadFile(path)
				if len(whole) == 0 {
					return nil
				}
				if err := damage(path, whole); err != nil {
					t.Fatal(err)
				}
				if status, output := r.try("", "verify"); status != 1 && status != 2 {
					t.Errorf("with %s damaged, verify exited %d:\n%s", path, status, output)
				}
				if strings.Contains(path, "/claimpin/records/") || strings.Contains(path, "/claimpin/blobs/") {
					if status, output := r.try("", "doctor"); status != 1 || !strings.Contains(output, "fix: ") {
						unnoticed++
					}
				}
				return os.WriteFile(path, whole, 0o600)
			})
			// Nothing names the last record of each task, and an earlier run's log is only a warning.
			if want := map[string]int{"deleted": 3}[name]; unnoticed != want {
				t.Errorf("doctor passed %d damaged stores, want %d", unnoticed, want)
			}
			r.want(0, "doctor")
		})
	}
}

func TestTwentyWritersBesideGC(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	// The writers reuse the very blobs that gc is about to find unused.
	r.want(0, "run", "old", "--task", "old", "--", "echo", "same log")
	r.want(0, "task", "close", "--task", "old")
	var writers, collector sync.WaitGroup
	var done atomic.Bool
	for n := range 20 {
		writers.Go(func() {
			r.want(0, "run", fmt.Sprint("c", n), "--claim", fmt.Sprint("claim ", n), "--", "echo", "same log")
		})
	}
	collector.Go(func() {
		for r.want(0, "gc"); !done.Load(); {
			r.want(0, "gc")
		}
	})
	writers.Wait()
	done.Store(true)
	collector.Wait()
	if judged := r.verify(); !judged.OK || len(judged.Items) != 40 {
		t.Errorf("got %+v", judged.Items)
	}
	r.want(0, "doctor")
}

// unprivileged makes permissions bite, which they never do for root.
func (r *rig) unprivileged() {
	r.Cleanup(func() { r.user = nil; r.sh("chmod -R u+w .") })
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	r.program = filepath.Join(r.top, "claimpin")
	r.sh(fmt.Sprintf(`cp "$(command -v claimpin)" .; chmod a+x ..; chown -R %d . || :`, nobody))
	r.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	if out, err := r.command("repo", "git", "status").CombinedOutput(); err != nil {
		r.Skipf("cannot work as another user here: %v: %s", err, out)
	}
}

func TestReadOnlyPlaces(t *testing.T) {
	for _, places := range []string{"repo/.git", "home", "repo/.git home"} {
		for _, used := range []bool{false, true} {
			t.Run(fmt.Sprint(places, " used before ", used), func(t *testing.T) {
				r := newRig(t)
				r.unprivileged()
				if used {
					r.want(0, rigCheck...)
				}
				r.sh("chmod -R a-w " + places + "; touch broken")
				r.want(1, rigCheck...)
				r.want(0, "save")
				r.want(0, "doctor")
				r.want(0, "gc")
				r.sh(`cd repo; test -z "$(git status --porcelain)"`)
				for range 2 { // The failure still counts when the places can be written again.
					if verdict := r.verdict("unit"); verdict != report.Failed {
						t.Errorf("the failure is %s", verdict)
					}
					r.sh("chmod -R u+w " + places)
				}
				r.sh("rm broken")
				// A key in the work tree is no longer believed, so the command is given again.
				r.want(0, rigCheck...)
				r.want(0, "verify")
			})
		}
	}
}

func TestWhollyReadOnlyRepositoryIsJudgedAndRefusesRuns(t *testing.T) {
	r := newRig(t)
	r.unprivileged()
	r.want(0, rigCheck...)
	r.sh("chmod -R a-w repo")
	r.want(0, "verify")
	if output := r.want(exitRefused, "run", "other", "--", "touch", "../ran") + r.want(1, "doctor"); strings.Count(output, "CLAIMPIN_DIR") != 2 {
		t.Errorf("the way out is not named:\n%s", output)
	}
	r.sh("test ! -e ran")
}
