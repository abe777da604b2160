//go:build unix

package checkrun_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/run/checkrun"
)

func run(t *testing.T, spec checkrun.Spec, script string, env ...string) *checkrun.Result {
	t.Helper()
	spec.Command, spec.Shell, spec.Root = []string{script}, true, t.TempDir()
	spec.Env = append([]string{"PATH=" + os.Getenv("PATH"), "GOENV=off", "GOROOT=" + spec.Root}, env...)
	result, err := checkrun.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAScriptOfSeveralWordsIsRefused(t *testing.T) {
	_, err := checkrun.Run(t.Context(), checkrun.Spec{Command: []string{"true", "&&", "false"}, Shell: true, Root: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "one script") {
		t.Errorf("got %v", err)
	}
}

func TestResultCachesAreTurnedOff(t *testing.T) {
	goEnv := filepath.Join(t.TempDir(), "env")
	if err := os.WriteFile(goEnv, []byte("GOPROXY=off\nGOFLAGS=-tags=db\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		allow     bool
		env, want string
	}{
		{false, "TURBO_FORCE=false", "-count=1,true,true"},
		{false, "GOFLAGS=-mod=mod", "-mod=mod -count=1,true,true"},
		{false, "GOFLAGS=-race --count=3", "-race --count=3,true,true"},
		{false, "GOENV=" + goEnv, "-tags=db -count=1,true,true"},
		{true, "GOFLAGS=-mod=mod", "-mod=mod,,"},
	} {
		got := run(t, checkrun.Spec{AllowCache: c.allow}, `printf %s "$GOFLAGS,$TURBO_FORCE,$NX_SKIP_NX_CACHE"`, c.env)
		if string(got.Log) != c.want {
			t.Errorf("with %s: got %s, want %s", c.env, got.Log, c.want)
		}
	}
}

func TestNamesHoldNoSecretAndNoPathOfThisMachine(t *testing.T) {
	got := run(t, checkrun.Spec{}, `printf '1..2\nok 1 - %s\nok 2 - logs in with %s\n' "$PWD/a.test.js" "$API_TOKEN"`, "API_TOKEN=s3cr3t-value")
	var names []string
	for test := range got.Outcomes.All() {
		names = append(names, test.Name)
	}
	if got := strings.Join(names, ","); got != "a.test.js,logs in with [redacted]" {
		t.Errorf("got %s", got)
	}
}

func TestLinesThatFailUnnoticed(t *testing.T) {
	for _, c := range []struct{ script, want string }{
		{"echo a\n(exit 3)\necho $LINENO", "a 3 [{2 3}] 0"},
		{"false && echo no\ncat <<END\nfalse\nEND\nfalse | cat # why\n\necho b", "false b [{1 1} {5 1}] 0"},
		{"echo a\necho b", "a b [] 0"},
		{"set -e\nfalse\necho no", " [] 1"},
		{"set -e\n[ -f absent ] && echo no\nfalse && echo no\necho b", "b [{3 1}] 0"},
		{"false || true\nif false; then echo no; fi\nfalse; echo b", "b [] 0"},
		{"(exit 4)\nstatus=$?\necho $status", "4 [] 0"},
		{"(exit 4)\nexit", " [{1 4}] 4"},
	} {
		if _, err := exec.LookPath("bash"); err != nil {
			t.Skip("no bash")
		}
		ran := run(t, checkrun.Spec{}, c.script)
		if got := fmt.Sprint(strings.Join(strings.Fields(string(ran.Log)), " "), " ", ran.FailedLines, " ", ran.Exit.Status); got != c.want {
			t.Errorf("%q: got %s, want %s", c.script, got, c.want)
		}
	}
}
