package cisetup

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

var update = flag.Bool("update", false, "rewrite the set-ups in examples/ci")

var everyForm = []string{"https://git.example.com/tools/claimpin.git@v1", "example/claimpin@v1", "tools/claimpin", "."}

func only(t testing.TB, host, from string) []byte {
	t.Helper()
	files, err := Files(host, from)
	if err != nil || len(files) != 1 {
		t.Fatalf("Files(%q, %q) = %d files, %v", host, from, len(files), err)
	}
	return append(files[githubFile], files[gitlabFile]...)
}

func TestSources(t *testing.T) {
	for text, want := range map[string]source{
		"https://example.com/a/b.git@v1":      {URL: "https://example.com/a/b.git", Ref: "v1"},
		"\thttps://example.com/a/b#rel/1.0\n": {URL: "https://example.com/a/b", Ref: "rel/1.0"},
		"https://example.com/a/b":             {URL: "https://example.com/a/b", Ref: "HEAD"},
		"git@example.com:a/b.git@v1":          {URL: "git@example.com:a/b.git", Ref: "v1"},
		"ssh://git@example.com/a/b.git@v1":    {URL: "ssh://git@example.com/a/b.git", Ref: "v1"},
		"example.com/a/b@v1":                  {URL: "https://example.com/a/b", Ref: "v1"},
		"acme/claimpin@release/1":             {Project: "acme/claimpin", Ref: "release/1"},
		"./tools/claimpin/":                   {Path: "tools/claimpin"},
		`.\tools\claimpin`:                    {Path: "tools/claimpin"},
		".":                                   {Path: "."},
	} {
		if got, err := parseSource(text); err != nil || got != want {
			t.Errorf("parseSource(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
	for text, cause := range map[string]string{
		"":                                   "not published",
		"/opt/claimpin":                      "this machine",
		`C:\claimpin`:                        "this machine",
		"../claimpin":                        "leaves the repository",
		"./tools@v1":                         "takes no ref",
		"a/b@":                               "malformed",
		"a/b@--upload-pack":                  "malformed",
		"tools/$(id)":                        "'$' cannot",
		"https://me:hunter2@example.com/a/b": "credential",
		strings.Repeat("a", 3000):            "longer than",
	} {
		_, err := parseSource(text)
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("parseSource(%.40q): %v; want an error with %q", text, err, cause)
		}
	}
}

func TestUnknownHost(t *testing.T) {
	if _, err := Files("jenkins", "."); err == nil || !strings.Contains(err.Error(), "--ci github") {
		t.Errorf("got %v, want the known hosts", err)
	}
}

func TestPlanLeavesAPipelineAlone(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct {
		pipeline, file string
		asksToInclude  bool
	}{
		{string(only(t, "gitlab", ".")), gitlabFile, false},
		{"build: {script: [make]}\n", gitlabInclude, true},
		{"include: [{local: " + gitlabInclude + "}]\n", gitlabInclude, false},
	} {
		write(t, filepath.Join(root, gitlabFile), c.pipeline)
		files, steps, err := Plan(root, "gitlab", ".")
		if err != nil || len(files) != 1 || files[c.file] == nil || strings.Contains(steps[0], "include") != c.asksToInclude {
			t.Errorf("beside %.30q: %d files, steps %q, %v; want only %s", c.pipeline, len(files), steps, err, c.file)
		}
	}
}

func TestActionlintAcceptsEveryWorkflow(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not installed")
	}
	workflows, _ := filepath.Glob("../../../../examples/ci/github*.yml")
	for _, from := range everyForm {
		workflows = append(workflows, filepath.Join(t.TempDir(), "claimpin.yml"))
		write(t, workflows[len(workflows)-1], string(only(t, "github", from)))
	}
	if out, err := exec.Command("actionlint", workflows...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestExamplesAreWhatInitWrites(t *testing.T) {
	for name, want := range map[string][]byte{
		"github.yml":        only(t, "github", everyForm[0]),
		"github-action.yml": only(t, "github", everyForm[1]),
		"gitlab.yml":        only(t, "gitlab", everyForm[0]),
	} {
		path := filepath.Join("../../../../examples/ci", name)
		if *update {
			write(t, path, string(want))
		}
		got, _ := os.ReadFile(path)
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%s is out of date; run this test with -update:\n%s", path, diff)
		}
	}
}

func FuzzFiles(f *testing.F) {
	for _, from := range append(everyForm, "git@example.com:a/b#v1", "a: b", "@x/y@z", "https://u@h") {
		f.Add(from)
	}
	f.Fuzz(func(t *testing.T, from string) {
		for _, host := range []string{"github", "gitlab"} {
			files, _ := Files(host, from)
			for name, content := range files {
				if err := yaml.Unmarshal(content, new(yaml.Node)); err != nil {
					t.Errorf("%s from %q is not YAML: %v", name, from, err)
				}
			}
		}
	})
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
