package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/claimpin/claimpin/report"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"claimpin": main})
}

// storyCommands are what a script may use beside testscript's own.
var storyCommands = map[string]func(*testscript.TestScript, bool, []string){
	"fixture": fixture, "replace": replace, "append": appendLine, "commit": commitEverything, "branch": startBranch, "clone": cloneAsCI,
	"exits": exits, "says": says, "warns": warns, "fix": followFix, "conforms": conforms,
	"machine": enterMachine, "forge": scriptForge, "sigstore": startSigstore, "send": sendEvent, "tool": callTool,
}

// TestStories plays each script in a directory and a home of its own.
func TestStories(t *testing.T) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil && !errors.Is(err, exec.ErrNotFound) { // there is no go under Wine
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		Cmds:                storyCommands,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars, "HOME="+home, "USERPROFILE="+home, "AppData="+home,
				"GOCACHE="+strings.TrimSpace(string(goCache)), "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
				"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir), "TZ=UTC",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
			// rustup's cargo finds its toolchain in the user's own home.
			userHome, _ := os.UserHomeDir()
			env.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(userHome, ".rustup")))
			here, err := os.Getwd()
			env.Setenv("EXAMPLES", filepath.Join(here, "..", "..", "examples"))
			env.Setenv("TESTDATA", filepath.Join(here, "testdata"))
			startForge(env)
			return errors.Join(err, os.Mkdir(home, 0o700))
		},
	})
}

// fixture commits a small project in $WORK/repo, on branch main, and enters it.
// Files that the script has under repo/ are kept, and committed too.
// Where there is no git, as under Wine, the project is a plain directory.
func fixture(ts *testscript.TestScript, _ bool, _ []string) {
	repo := filepath.Join(ts.Getenv("WORK"), "repo")
	for name, content := range map[string]string{
		"SPEC.md":        "# Client\n\n## Retries\n\nRetry a failed request at most twice.\n\n## Timeouts\n\nGive up after 30 seconds.\n",
		"test.sh":        "grep -q limit=2 src/retry.conf && echo checked\n",
		"src/retry.conf": "limit=2\n",
		"README.md":      "A client.\n",
		".gitignore":     "out/\n",
	} {
		path := filepath.Join(repo, name)
		if _, err := os.Stat(path); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
			ts.Check(os.WriteFile(path, []byte(content), 0o644))
		}
	}
	ts.Check(ts.Chdir(repo))
	if _, err := exec.LookPath("git"); err != nil {
		ts.Check(os.MkdirAll(filepath.Join(repo, ".claimpin"), 0o755)) // it marks the root
		return
	}
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-qm", "Start"))
}

// exits CODE PROGRAM ARG... runs a program and wants that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(status(ts, args[1:])); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func status(ts *testscript.TestScript, argv []string) int {
	err := ts.Exec(argv[0], argv[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// judged runs `claimpin verify --json`, or the claimpin command after "--"
// with --json. It holds the report against the schema, and returns it with the
// arguments before "--".
func judged(ts *testscript.TestScript, args []string) (*report.Report, []string) {
	command := []string{"verify"}
	if at := slices.Index(args, "--"); at >= 0 {
		args, command = args[:at], args[at+1:]
	}
	code := status(ts, slices.Concat([]string{"claimpin"}, command, []string{"--json"}))
	var r report.Report
	if err := json.Unmarshal([]byte(ts.ReadFile("stdout")), &r); err != nil {
		ts.Fatalf("no report: %v", err)
	}
	conforms(ts, false, []string{"stdout"})
	if code != r.ExitCode() {
		ts.Fatalf("exit status %d does not fit the report, which calls for %d", code, r.ExitCode())
	}
	for _, item := range r.Items {
		if command[0] == "gate" && item.Blocks() && len(item.Fix) == 0 {
			ts.Fatalf("%s blocks the gate, and has no fix", item.ID)
		}
	}
	return &r, args
}

func itemOf(ts *testscript.TestScript, r *report.Report, id string) report.Item {
	at := slices.IndexFunc(r.Items, func(item report.Item) bool { return item.ID == id })
	if at < 0 {
		ts.Fatalf("the report has no item %s", id)
	}
	return r.Items[at]
}

// says ID VERDICT [KIND[:SUBJECT]]... [-- COMMAND...] wants a verdict with those reasons.
func says(ts *testscript.TestScript, _ bool, args []string) {
	r, args := judged(ts, args)
	item := itemOf(ts, r, args[0])
	if string(item.Verdict) != args[1] {
		ts.Fatalf("%s is %s, want %s", item.ID, item.Verdict, args[1])
	}
	for _, want := range args[2:] {
		if !slices.ContainsFunc(item.Reasons, func(r report.Reason) bool { return want == string(r.Kind) || want == string(r.Kind)+":"+r.Subject }) {
			ts.Fatalf("%s lacks the reason %s", item.ID, want)
		}
	}
}

// [!] warns ID KIND [-- COMMAND...] wants a warning on an item or, for the ID "-", on the task.
func warns(ts *testscript.TestScript, negated bool, args []string) {
	r, args := judged(ts, args)
	warnings := r.Warnings
	if args[0] != "-" {
		warnings = itemOf(ts, r, args[0]).Warnings
	}
	if slices.ContainsFunc(warnings, func(w report.Warning) bool { return string(w.Kind) == args[1] }) == negated {
		ts.Fatalf("the warnings of %s are %v", args[0], warnings)
	}
}

// fix ID [-- COMMAND...] runs an item's fix, which must succeed.
func followFix(ts *testscript.TestScript, _ bool, args []string) {
	r, args := judged(ts, args)
	fix := itemOf(ts, r, args[0]).Fix
	if len(fix) == 0 || status(ts, fix) != 0 {
		ts.Fatalf("the fix `%s` is missing or failed", fix)
	}
}

// replace FILE OLD NEW replaces the first OLD, which must be there.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := []byte(ts.ReadFile(args[0]))
	if !bytes.Contains(content, []byte(args[1])) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), bytes.Replace(content, []byte(args[1]), []byte(args[2]), 1), 0o644))
}

// append FILE LINE... adds lines to a file, which it makes if need be.
func appendLine(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	content, _ := os.ReadFile(path)
	ts.Check(os.WriteFile(path, append(content, strings.Join(args[1:], "\n")+"\n"...), 0o644))
}
