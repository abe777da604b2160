package cisetup

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// These tests run the generated scripts against real repositories. In place of
// claimpin they install a program that prints its edition and its arguments.
const project = `
commit() { git add -A; git commit -qm change; }
git init -q -b main origin; cd origin
mkdir -p tools/source/cmd/claimpin
printf '#!/bin/sh\necho base "$@"\n' >tools/binary; chmod +x tools/binary
echo 'module standin' >tools/source/go.mod
echo 'package main; import "os"; func main() { print("base"); for _, a := range os.Args[1:] { print(" ", a) }; println() }' >tools/source/cmd/claimpin/main.go
commit
git init -q ../upstream; cp -R tools/source/. ../upstream; (cd ../upstream; commit; git tag v1)
git checkout -qb fix
for f in tools/binary tools/source/cmd/claimpin/main.go; do sed s/base/change/ $f >../edited; cat ../edited >$f; done; commit
git checkout -q main; echo moved >moved; commit
git clone -q -b fix . ../ci
`

type step struct {
	Run string
	Env map[string]string
}

func bash(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs bash on Unix, as the CI hosts have")
	}
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Dir = dir
	cmd.Env = append(append(os.Environ(), "TMPDIR="+t.TempDir(), "GOPROXY=off", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com"), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, script)
	}
	return strings.TrimSpace(string(out))
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := yaml.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestTheGitHubJobNeverRunsTheChangesCopy(t *testing.T) {
	dir := t.TempDir()
	bash(t, dir, project+"cd ../ci; git checkout -q --detach origin/main; git merge -q --no-edit fix")
	for _, c := range []struct{ from, accept, want string }{
		{"tools/binary", "false", "base"}, {"tools/binary", "true", "change"}, {"tools/source", "false", "base"}, {"file://../upstream@v1", "true", "base"},
	} {
		workflow := decode[struct {
			Jobs map[string]struct{ Steps []step }
		}](t, only(t, "github", c.from))
		script := `GITHUB_PATH=$(mktemp)` + "\n"
		for _, s := range workflow.Jobs["gate"].Steps[1:] {
			script += strings.ReplaceAll(s.Run, "file://..", dir) + "\n" + `PATH=$(cat "$GITHUB_PATH"):$PATH` + "\n"
		}
		if got := bash(t, filepath.Join(dir, "ci"), script, "ACCEPT_POLICY="+c.accept, "REVIEWED=true", "RUNNER_TEMP=/temp"); got != c.want+" gate --run --accept-policy="+c.accept+" --reviewed=true --html /temp/claimpin.html" {
			t.Errorf("from %s: got %q, want the %s's copy", c.from, got, c.want)
		}
	}
}

func TestTheGitLabJobJudgesTheMerge(t *testing.T) {
	dir := t.TempDir()
	base := bash(t, dir, project+"git rev-parse main")
	job := decode[map[string]struct{ Script []string }](t, only(t, "gitlab", "tools/binary"))["claimpin"]
	for labels, want := range map[string]string{
		"not-" + policyLabel: "base gate --run --base " + base + " --accept-policy=false --reviewed=false",
		"bug," + policyLabel: "change gate --run --base " + base + " --accept-policy=true --reviewed=false",
	} {
		got := bash(t, filepath.Join(dir, "ci"), strings.Join(append(job.Script, "test -f moved", "git check-ignore -q claimpin.html"), "\n"),
			"CI_SERVER_URL=https://gitlab.invalid", "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_LABELS="+labels)
		if !strings.HasPrefix(got, want) {
			t.Errorf("labels %s: got %q, want %q", labels, got, want)
		}
	}
}

func TestTheActionPassesInputsAsArguments(t *testing.T) {
	dir := t.TempDir()
	bash(t, dir, project+"mkdir tools/source/ciadapter")
	data, err := os.ReadFile("../../../../ciadapter/action.yml")
	if err != nil {
		t.Fatal(err)
	}
	gate := decode[struct{ Runs struct{ Steps []step } }](t, data).Runs.Steps[0]
	if strings.Contains(gate.Run, "${{") {
		t.Error("an input is expanded inside the script")
	}
	got := bash(t, dir, gate.Run, "GITHUB_ACTION_PATH="+filepath.Join(dir, "origin/tools/source/ciadapter"),
		"GATE_BINARY=", "GATE_RUN=true", "GATE_ACCEPT_POLICY=false", "GATE_REVIEWED=true", "GATE_HTML=a page.html", "GATE_BASE=$(echo x)", "GATE_ARTIFACTS=dist/a  b\r\n\n  dist/*\n")
	if want := "base gate --run=true --accept-policy=false --reviewed=true --html=a page.html --base=$(echo x) --artifact=dist/a  b --artifact=dist/*"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
