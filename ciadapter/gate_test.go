package ciadapter

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/view/ciformat"
	"github.com/claimpin/claimpin/report"
)

// TestMain keeps the tests from the user's key, store and git settings, and
// from the CI job that may be running them. The gate's stories are in cmd/claimpin.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT") || strings.HasPrefix(name, "CLAIMPIN_") {
			os.Unsetenv(name)
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		os.Setenv(name, home)
	}
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		os.Setenv(name, "test@example.com")
	}
	m.Run()
}

func TestTheSummaryFitsBesideWhatChecksWrote(t *testing.T) {
	summary := filepath.Join(t.TempDir(), "summary")
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	r := &report.Report{Items: slices.Repeat([]report.Item{{Type: report.TypePolicy, ID: "claimpin.toml", Verdict: report.Verified}}, 100)}
	r.Finish()
	for free, want := range map[int]string{1000: "x\n## claimpin", 0: "x"} {
		if err := os.WriteFile(summary, bytes.Repeat([]byte("x"), ciformat.MaxSummaryBytes-free), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Publish(t.Output(), r)
		if got, _ := os.ReadFile(summary); err != nil || len(got) > ciformat.MaxSummaryBytes || !bytes.Contains(got, []byte(want)) {
			t.Errorf("with %d bytes free: a summary of %d bytes, %v", free, len(got), err)
		}
	}
}
