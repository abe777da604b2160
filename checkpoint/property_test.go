package checkpoint_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
)

// walk takes random steps in a real repository, and keeps a trail of them.
type walk struct {
	*testing.T
	*rand.Rand
	dir   string
	task  *checkpoint.Task
	trail []string
}

// walks runs a property once for each of a fixed list of seeds.
func walks(t *testing.T, seeds uint64, property func(*walk)) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the checks need a POSIX shell")
	}
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": home, "APPDATA": home, "CLAIMPIN_DIR": "", "GIT_CONFIG_NOSYSTEM": "1",
	} {
		t.Setenv(name, value)
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			w := &walk{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), dir: t.TempDir()}
			w.git("init", "-q")
			w.git("commit", "-q", "--allow-empty", "-m", "Start")
			var err error
			w.task, err = checkpoint.Open(checkpoint.Options{Dir: w.dir, Task: "walk"})
			w.must(err)
			property(w)
		})
	}
}

func (w *walk) note(step ...any) { w.trail = append(w.trail, fmt.Sprintln(step...)) }

func (w *walk) fail(format string, args ...any) {
	w.Helper()
	w.Fatalf("%s after:\n%s", fmt.Sprintf(format, args...), strings.Join(w.trail, ""))
}

func (w *walk) must(err error) {
	w.Helper()
	if err != nil {
		w.fail("%v", err)
	}
}

func (w *walk) pick(options ...string) string { return options[w.IntN(len(options))] }

func (w *walk) some(options ...string) []string {
	return slices.DeleteFunc(options, func(string) bool { return w.IntN(2) == 0 })
}

func (w *walk) git(args ...string) {
	w.note("git", args)
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = w.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") && v != "GIT_CONFIG_NOSYSTEM=1" })
	if out, err := cmd.CombinedOutput(); err != nil {
		w.fail("%v: %s", err, out)
	}
}

// write gives every file the same time, so that only its bytes tell an edit.
func (w *walk) write(name, content string) {
	w.note("write", name, content)
	path, then := filepath.Join(w.dir, name), time.Unix(1e9, 0)
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
	w.must(os.Chtimes(path, then, then))
}

// run runs a check whose result is decided outside the work tree.
func (w *walk) run(name string, passes bool, claim *checkpoint.Claim) error {
	w.note("run", name, passes, claim)
	w.Setenv("WALK_STATUS", map[bool]string{true: "0", false: "1"}[passes])
	definition := &evidence.Definition{Command: []string{"sh", "-c", "exit $WALK_STATUS"}, Exclude: []string{"SPEC.md"}}
	_, err := w.task.Run(w.Context(), checkpoint.RunOptions{Checks: []string{name}, Definition: definition, Claim: claim})
	return err
}

func (w *walk) save() {
	w.note("save")
	_, err := w.task.Save(w.Context(), checkpoint.SaveOptions{})
	w.must(err)
}

func (w *walk) verify() *checkpoint.Report {
	r, err := w.task.Verify(w.Context())
	w.must(err)
	return r
}

// concurrently takes two steps of which neither sees the other's records, as on
// two machines.
func (w *walk) concurrently(step func()) {
	records := func() []string {
		names, err := filepath.Glob(filepath.Join(w.dir, ".git", "claimpin", "records", "*", "*.json"))
		if w.must(err); len(names) == 0 {
			w.fail("the store has no records")
		}
		return names
	}
	before, aside := records(), w.TempDir()
	step()
	written := slices.DeleteFunc(records(), func(name string) bool { return slices.Contains(before, name) })
	for _, name := range written {
		w.must(os.Rename(name, filepath.Join(aside, filepath.Base(name))))
	}
	w.note("and, unaware of that:")
	step()
	for _, name := range written {
		w.must(os.Rename(filepath.Join(aside, filepath.Base(name)), name))
	}
}

func TestACheckIsVerifiedExactlyWhenItsLatestRunOnThisContentPassed(t *testing.T) {
	outcomes := map[bool]int{}
	walks(t, 6, func(w *walk) {
		files := map[string]string{"kept": "1"}
		passed := map[string]bool{} // by content; few contents, so that they recur
		w.write("kept", "1")
		for range 50 {
			switch name := w.pick("a", "dir/b"); w.IntN(10) {
			case 0, 1, 2:
				files[name] = w.pick("1", "2")
				w.write(name, files[name])
			case 3:
				w.note("delete", name)
				delete(files, name)
				w.must(os.RemoveAll(filepath.Join(w.dir, name)))
			case 4:
				w.git("add", "-A")
				w.git("commit", "-q", "--allow-empty", "-m", "Step", w.pick("--amend", "--no-amend"))
			case 5:
				w.write("SPEC.md", w.pick("not", "an input"))
				w.save()
			default:
				passed[fmt.Sprint(files)] = w.IntN(3) > 0
				w.must(w.run("unit", passed[fmt.Sprint(files)], nil))
			}
			r, want := w.verify(), passed[fmt.Sprint(files)]
			if outcomes[want]++; r.OK != want {
				w.fail("OK is %v for %+v", r.OK, r.Items)
			}
		}
	})
	t.Log("states that passed and did not:", outcomes[true], outcomes[false])
}

const reworded = "# Spec\n## Retries\nAt most once.\n## Timeouts\nSoon.\n"

// changeRequirement leaves the claim "a" verified but for its requirement.
func (w *walk) changeRequirement() {
	w.write("code", "1")
	w.write("SPEC.md", strings.Replace(reworded, "once", "twice", 1))
	w.must(w.run("unit", true, &checkpoint.Claim{ID: "a", Text: "Done", Requirements: []string{"SPEC.md#retries"}}))
	if r := w.verify(); !r.OK {
		w.fail("the claim does not start out verified: %+v", r.Items)
	}
	w.write("SPEC.md", reworded)
}

// step does anything but confirm, drop and close. A refusal is as good as
// success here, so errors are only noted.
func (w *walk) step() {
	claim := checkpoint.Claim{
		ID: w.pick("a", "a", "b", "c", ""), Text: w.pick("Done", "A", "Really done"), Supersedes: w.pick("", "", "a", "b", "c"),
		Checks: w.some("unit", "lint"), Files: w.some("code"), Guess: w.IntN(4) == 0,
		Requirements: w.some(w.pick("SPEC.md#retries", "SPEC.md#spec/retries", "SPEC.md#timeouts", "SPEC.md")),
	}
	var err error
	switch w.IntN(12) {
	case 0:
		err = w.run(w.pick("unit", "lint", "a"), w.IntN(4) > 0, nil)
	case 1:
		claim.Guess = false
		err = w.run("unit", true, &claim)
	case 2:
		w.save()
	case 3:
		w.note("todo", claim.ID, claim.Text)
		_, err = w.task.Todo(w.Context(), claim.Text, claim.ID)
	case 4:
		w.note("require")
		_, err = w.task.Require(w.Context(), "SPEC.md#retries")
	case 5:
		w.write("code", w.pick("1", "2"))
		w.write("SPEC.md", strings.Replace(reworded, "Retries", w.pick("Retries", "Retries", "Again"), 1))
	default:
		w.note("claim", claim)
		_, err = w.task.Claim(w.Context(), claim)
	}
	if err != nil {
		w.note("refused:", err)
	}
}

func (w *walk) steps() {
	if w.IntN(4) == 0 {
		w.concurrently(w.step)
	} else {
		w.step()
	}
}

func TestOnlyConfirmDropOrCloseClearsAChangedRequirement(t *testing.T) {
	// Not passing is too little to ask, since the steps leave other things
	// unproven: some claim must go on naming this very requirement.
	stillTold := func(item checkpoint.Item) bool {
		return !item.Verdict.Passes() && slices.ContainsFunc(item.Reasons, func(r checkpoint.Reason) bool {
			return r.Subject == "SPEC.md#retries" && (r.Verdict == checkpoint.Missing || strings.Contains(r.Detail, "twice"))
		})
	}
	walks(t, 12, func(w *walk) {
		w.changeRequirement()
		for range 25 {
			w.steps()
			if r := w.verify(); r.OK || !slices.ContainsFunc(r.Items, stillTold) {
				w.fail("the change is no longer reported: %+v", r.Items)
			}
		}
	})
}

func TestVerdictsDependOnNeitherClocksNorReadingOrder(t *testing.T) {
	verdicts := func(r *checkpoint.Report) map[string]checkpoint.Verdict {
		all := map[string]checkpoint.Verdict{}
		for _, item := range r.Items {
			all[item.ID] = item.Verdict
		}
		return all
	}
	walks(t, 3, func(w *walk) {
		w.changeRequirement()
		for range 12 {
			w.steps()
			w.concurrently(func() { w.must(w.run("lint", w.IntN(2) == 0, nil)) })
			want := verdicts(w.verify())

			opened, err := project.Open(project.Options{Dir: w.dir, Task: "walk"})
			w.must(err)
			stored, err := opened.LoadTask(w.Context())
			w.must(err)
			records := slices.Clone(stored.All)
			w.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
			for _, r := range records {
				r.At = time.Unix(w.Int64N(4e9), 0)
			}
			j, err := observe.Now(w.Context(), opened, observe.Options{}).Judge()
			w.must(err)
			j.Now = time.Unix(w.Int64N(4e9), 0)
			if got := verdicts(j.Task(ledger.New("walk", records, nil))); !maps.Equal(got, want) {
				w.fail("got %v, want %v", got, want)
			}
		}
	})
}
