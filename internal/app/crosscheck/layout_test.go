package crosscheck

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/tree/treecopy"
)

func TestLayout(t *testing.T) {
	root, files := t.TempDir(), treecopy.Files{}
	unignored := strings.Fields(`web/package.json web/app/package.json vendored/package.json vendored/node_modules/x.js
		pyproject.toml src/shop/a.py flat/setup.py flat/lib/__init__.py tests/fixture/setup.py rust/Cargo.toml rust/a/Cargo.toml`)
	ignored := strings.Fields("web/node_modules/x web/app/node_modules/x env/pyvenv.cfg build/x")
	for _, name := range unignored {
		files[name] = root
	}
	if err := writeAll(root, slices.Concat(unignored, ignored), ""); err != nil {
		t.Fatal(err)
	}
	want := layout{
		nodeModules: []string{"web/node_modules", "web/app/node_modules"}, virtualEnvs: []string{"env"},
		importRoots: []string{"src", "flat"}, cargoTarget: "rust/target",
	}
	if diff := cmp.Diff(want, findLayout(root, ".", files), cmp.AllowUnexported(layout{})); diff != "" {
		t.Error(diff)
	}
}

func TestNoVariableLeadsToTheWorkTree(t *testing.T) {
	root := t.TempDir()
	tree, err := treecopy.New(root)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	if err := os.Mkdir(tree.Path("lib"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CI", "")
	t.Setenv("GIT_INDEX_FILE", filepath.Join(root, ".git", "index"))
	t.Setenv("CARGO_TARGET_DIR", filepath.Join(root, "target"))
	t.Setenv("NODE_PATH", filepath.Join(root, "lib"))
	t.Setenv("PYTHONPATH", filepath.Join(root, "lib"))
	got := map[string]string{}
	for _, entry := range (layout{importRoots: []string{"src"}, cargoTarget: "target"}).environment([]string{"pnpm -r test"}, root, tree) {
		name, value, _ := strings.Cut(entry, "=")
		got[name] = value
	}
	for name, want := range map[string]string{
		"CI": "1", "npm_config_bail": "false", "GIT_INDEX_FILE": "", "CARGO_TARGET_DIR": tree.Path("target"), "NODE_PATH": tree.Path("lib"),
		"PYTHONPATH": tree.Path("lib") + string(filepath.ListSeparator) + tree.Path("src"),
	} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
}

func TestARunnerGoesOnAfterAFailure(t *testing.T) {
	for command, want := range map[string]string{
		"cargo|test|--|--nocapture":             "cargo|test|--no-fail-fast|--|--nocapture",
		"cargo build && cargo test":             "cargo build && cargo test --no-fail-fast",
		"cargo test --no-fail-fast":             "cargo test --no-fail-fast",
		"cargo testify && go test .":            "cargo testify && go test .",
		"go|test|-failfast|./...":               "go|test|./...",
		"set -x; pytest -x  -v && sh -x check":  "set -x; pytest  -v && sh -x check",
		"python -m pytest -xvs --maxfail=1 -rx": "python -m pytest -vs -rx",
		"vitest run --bail 1 src":               "vitest run src",
		"jest --bail src":                       "jest src",
	} {
		check := evidence.Definition{Command: strings.Split(command, "|"), Shell: !strings.Contains(command, "|")}
		if got := strings.Join(commandInCopy(check, "/work", "/copy"), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFailuresWithoutNamesGiveNoResult(t *testing.T) {
	ran := &checkrun.Result{Exit: process.Exit{Status: 1}, Tests: &testresult.Result{Counted: true, Passed: 1, Failed: 2}}
	if run := readRun(ran, 0); !run.Aborted || run.Failure() == "" {
		t.Errorf("got %+v", run)
	}
}
