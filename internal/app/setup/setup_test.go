package setup

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/internal/view/agenthost"
)

type files map[string]string

func (f files) write(t testing.TB) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o755))
	}
	return root
}

func snapshot(t *testing.T, root string) files {
	found := files{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(filepath.Join(root, name))
			found[name] = string(data)
		}
		return err
	}))
	return found
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func host(name agenthost.Name) agenthost.Host {
	found, _ := agenthost.Lookup(string(name))
	return found
}

func TestInstallCanBeRepeatedAndUndoneToTheByte(t *testing.T) {
	for name, before := range map[string]files{
		"new project": {},
		"lived-in project": {
			".claude/settings.json": "\ufeff{\r\n\t\"z\": 1.0,\r\n\t\"permissions\": {\"deny\": [\"Read(.env)\"]},\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [{\"hooks\": [{\"command\": \"mine\"}]}]\r\n\t}\r\n}",
			".codex/hooks.json":     `{"hooks":{"Stop":[{"hooks":[{"command":"lint && claimpin hook codex"}]}]}}`,
			".gemini/settings.json": "{\n  // ours\n  \"context\": {\"fileName\": [\"AGENTS.md\"]} // shared\n}\n",
			".cursor/hooks.json":    `{"version":1,"hooks":{"stop":[{"command":"mine"}]}}`,
			"AGENTS.md":             "# Rules\r\n\r\nNo line end",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := before.write(t)
			each := func(p *editor, step func(*editor, agenthost.Host) error) files {
				for _, host := range agenthost.All() {
					must(t, step(p, host))
				}
				return snapshot(t, root)
			}
			if diff := cmp.Diff(before, each(&editor{root: root, dryRun: true}, (*editor).install)); diff != "" {
				t.Fatal("a dry run wrote:", diff)
			}
			once := each(&editor{root: root}, (*editor).install)
			if n := strings.Count(once["AGENTS.md"], "## claimpin"); n != 1 {
				t.Errorf("AGENTS.md has the instructions %d times", n)
			}
			again := &editor{root: root}
			if diff := cmp.Diff(once, each(again, (*editor).install)); diff != "" {
				t.Fatal("a second install wrote:", diff)
			}
			for _, change := range again.changes {
				if change.Action != Unchanged {
					t.Errorf("a second install lists %+v", change)
				}
			}
			if diff := cmp.Diff(before, each(&editor{root: root}, (*editor).remove)); diff != "" {
				t.Error("removal left:", diff)
			}
		})
	}
}

func TestSettingsThatAreNotUnderstoodAreLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"hooks":`:                      "line 1",
		`{"a":1,}`:                       "trailing comma",
		`{"hooks":[]}`:                   `"hooks" is not an object`,
		`{"permissions":{"deny":"all"}}`: `"permissions.deny" is not an array`,
	} {
		before := files{".claude/settings.json": text}
		root := before.write(t)
		err := (&editor{root: root}).install(host(agenthost.Claude))
		if err == nil || !strings.Contains(err.Error(), want) || !cmp.Equal(before, snapshot(t, root)) {
			t.Errorf("%s: got %v and %v, want %q and no change", text, err, snapshot(t, root), want)
		}
	}
}

func TestLinksAreKeptAndNeverFollowedOutOfTheProject(t *testing.T) {
	root, outside := files{"CLAUDE.md": "Ours.\n"}.write(t), files{}.write(t)
	if err := os.Symlink("CLAUDE.md", filepath.Join(root, "AGENTS.md")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	must(t, os.Symlink(outside, filepath.Join(root, ".cursor")))
	p := &editor{root: root}
	must(t, p.install(host(agenthost.Codex)))
	if !isLink(filepath.Join(root, "AGENTS.md")) || !strings.Contains(snapshot(t, root)["CLAUDE.md"], "## claimpin") {
		t.Error("the instructions did not go through the link")
	}
	err := p.install(host(agenthost.Cursor))
	if err == nil || !strings.Contains(err.Error(), "outside the project") || len(snapshot(t, outside)) > 0 {
		t.Errorf("got %v and wrote %v", err, snapshot(t, outside))
	}
}

func TestASkillWithoutTheMarkIsTheUsers(t *testing.T) {
	before := files{".claude/skills/claimpin/SKILL.md": "Mine.\n"}
	p := &editor{root: before.write(t)}
	must(t, p.install(host(agenthost.Claude)))
	must(t, p.remove(host(agenthost.Claude)))
	if diff := cmp.Diff(before, snapshot(t, p.root)); diff != "" {
		t.Error(diff)
	}
}

func TestInspect(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for claimpin is a shell script")
	}
	bin := files{"claimpin": "#!/bin/sh\n"}.write(t)
	for name, test := range map[string]struct {
		project, home files
		install       bool
		path          string
		state         State
		detail        string
	}{
		"absent":       {path: bin, state: NotInstalled, detail: "no hooks"},
		"installed":    {install: true, path: bin, state: Working, detail: ".claude/settings.json"},
		"not on PATH":  {install: true, state: Broken, detail: "cannot be found"},
		"switched off": {project: files{".claude/settings.local.json": `{"disableAllHooks":true}`}, install: true, path: bin, state: Broken, detail: "disableAllHooks"},
		"others' file": {project: files{".claude/settings.json": "{"}, state: Unreadable, detail: "cannot be read"},
		"damaged":      {project: files{".claude/settings.json": `{"claimpin hook claude"`}, state: Broken, detail: "cannot be read"},
		"partial, by path": {
			home:  files{".claude/settings.json": `{"hooks":{"Stop":[{"hooks":[{"command":"\"$CLAUDE_PROJECT_DIR\"/my\" \"bin/claimpin hook claude"}]}]}}`},
			state: Broken, detail: "no hook on SessionStart", project: files{"my bin/claimpin": "#!/bin/sh\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PATH", test.path)
			root := test.project.write(t)
			if test.install {
				must(t, (&editor{root: root}).install(host(agenthost.Claude)))
			}
			findings := Inspect(Places{Root: root, Dir: root, Home: test.home.write(t)})
			got := findings[0]
			if len(findings) != len(agenthost.All()) || got.State != test.state || !strings.Contains(got.Detail, test.detail) || (got.Fix == "") != (got.State == Working) {
				t.Errorf("got %+v", findings)
			}
		})
	}
}

// FuzzSettings holds that an install leaves valid JSON that a second one does not change.
func FuzzSettings(f *testing.F) {
	f.Add(`{"hooks":{"Stop":[{"hooks":[{"command":"'/a b/claimpin' -C . hook claude"}]},null,[]]}}`)
	f.Add("{\n\"permissions\":{ }}")
	f.Fuzz(func(t *testing.T, text string) {
		claude := host(agenthost.Claude)
		doc, err := parseSettings([]byte(text), claude)
		if err != nil {
			return
		}
		if _, err := new(editor).addSettings(doc.Root(), claude); err != nil {
			return
		}
		if detail, err := new(editor).addSettings(doc.Root(), claude); detail != "" || err != nil {
			t.Fatalf("a second install: %q, %v", detail, err)
		}
		_, err = removeSettings(doc.Root(), claude)
		if err != nil || !json.Valid([]byte(strings.TrimPrefix(string(doc.Bytes()), "\ufeff"))) {
			t.Fatalf("%q became %q: %v", text, doc.Bytes(), err)
		}
	})
}
