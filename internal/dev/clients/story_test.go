//go:build clients && linux

package clients

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/claimpin/claimpin/internal/dev/mockmodel"
)

// clientTimeout is in seconds. A client retries a broken mock for minutes.
const clientTimeout = "240"

// TestClients plays, with each client, the stories in testdata and those in
// the folder of its name.
func TestClients(t *testing.T) {
	for _, c := range allClients {
		t.Run(c.name, func(t *testing.T) {
			common, _ := filepath.Glob("testdata/*.txtar")
			own, _ := filepath.Glob("testdata/" + c.name + "/*.txtar")
			testscript.Run(t, testscript.Params{
				Files:               append(common, own...),
				Setup:               c.setUp,
				Condition:           func(name string) (bool, error) { return name == c.name, nil },
				RequireExplicitExec: true,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"fixture": fixture, "model": script, "agent": c.runHeadless,
					"terminal": c.openTerminal, "enter": enter, "screen": awaitScreen, "await": awaitScript,
				},
			})
		})
	}
}

// story is what the commands of one script share.
type story struct {
	client client
	model  *mockmodel.Model
}

type storyKey struct{}

func storyOf(ts *testscript.TestScript) story { return ts.Value(storyKey{}).(story) }

// setUp gives a story its own home directory and model.
func (c client) setUp(env *testscript.Env) error {
	model := &mockmodel.Model{}
	server := httptest.NewServer(model)
	env.Defer(server.Close)
	env.Values[storyKey{}] = story{c, model}

	// TMPDIR is short, since the clients put sockets in it.
	temporary, err := os.MkdirTemp("", "")
	if err != nil {
		return err
	}
	home := filepath.Join(env.WorkDir, "home")
	env.Vars = append(env.Vars,
		"CLIENT="+c.name, "FLAGS="+c.flags, "HOME="+home, "TMPDIR="+temporary, "GOTMPDIR=", "REPO="+filepath.Join(env.WorkDir, "repo"), "MODEL="+server.URL,
		"SHELL=/bin/bash", "LANG=C.UTF-8", "GOTOOLCHAIN=local", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	for _, variable := range c.variables {
		env.Vars = append(env.Vars, os.Expand(variable, env.Getenv))
	}
	for name, text := range c.files {
		if err := writeUnlessThere(filepath.Join(home, name), os.Expand(text, env.Getenv)); err != nil {
			return err
		}
	}
	return os.MkdirAll(home, 0o700)
}

// writeUnlessThere lets a story bring its own version of a file.
func writeUnlessThere(path, text string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// fixture [FLAG...] commits a small project that is set up for the client, with
// the flags for `claimpin init`, and enters it. Its check `unit` has not run.
func fixture(ts *testscript.TestScript, _ bool, flags []string) {
	repo := ts.Getenv("REPO")
	for name, text := range map[string]string{
		"claimpin.toml": "[checks.unit]\ncommand = \"sh test.sh\"\n",
		"test.sh":       "grep -q limit=2 retry.conf\n",
		"retry.conf":    "limit=2\n",
	} {
		ts.Check(writeUnlessThere(filepath.Join(repo, name), text))
	}
	ts.Check(ts.Chdir(repo))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(ts.Exec("claimpin", append([]string{"init", "--agent", ts.Getenv("CLIENT")}, flags...)...))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-qm", "Start"))
}

// script adds a step to what the model will answer:
//
//	model [for PROMPT] say TEXT
//	model [for PROMPT] shell COMMAND
//	model [for PROMPT] call [NAMESPACE.]TOOL INPUT [TOOL INPUT]...
//
// With "for", the step is for the subagent that is given PROMPT.
func script(ts *testscript.TestScript, _ bool, args []string) {
	s, prompt := storyOf(ts), ""
	if args[0] == "for" {
		prompt, args = args[1], args[2:]
	}
	var step mockmodel.Step
	switch args[0] {
	case "say":
		step.Text = args[1]
	case "shell":
		step.Calls = append(step.Calls, s.client.shell(args[1]))
	case "call":
		for pair := range slices.Chunk(args[1:], 2) {
			call := mockmodel.Call{Tool: pair[0], Input: pair[1]}
			if namespace, tool, ok := strings.Cut(call.Tool, "."); ok {
				call.Namespace, call.Tool = namespace, tool
			}
			step.Calls = append(step.Calls, call)
		}
	default:
		ts.Fatalf("unknown step %q", args[0])
	}
	s.model.Add(prompt, step)
}

// command is the only place that makes a client's command line.
func (c client) command(ts *testscript.TestScript, args ...string) []string {
	ts.Check(checkIsolation())
	return slices.Concat([]string{"timeout", "--foreground", clientTimeout, installed(c.program)}, strings.Fields(ts.Getenv("FLAGS")), args)
}

// runHeadless is `agent [resume] PROMPT [FLAG...]`. It runs one turn, which must
// play the whole script. Standard output is then the text that was new to the model.
func (c client) runHeadless(ts *testscript.TestScript, _ bool, args []string) {
	mode := c.headless
	if args[0] == "resume" {
		mode, args = c.resume, args[1:]
	}
	command := c.command(ts, slices.Concat(mode, args)...)
	ts.Check(ts.Exec(command[0], command[1:]...))
	model := storyOf(ts).model
	heard := model.Heard()
	if left := model.Unplayed(); left > 0 {
		ts.Fatalf("%s\nthe client did not ask for the last %d steps", heard, left)
	}
	fmt.Fprint(ts.Stdout(), heard)
}
