package gate

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/project"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// "affected" goes by paths, and a scan by files. If the scan counts a file that
// "affected" does not, a change to it merges unchecked.
func TestEveryInputAffectsItsCheck(t *testing.T) {
	root := t.TempDir()
	files := []string{"a.go", "a.md", "src/b.go", "src/b.md", "src/gen/c.go", "docs/d.md", "docs/e.go"}
	scan := func() *gitstate.Snapshot {
		snapshot, err := (&gitstate.Worktree{Root: root}).Scan(t.Context(), gitstate.ScanOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return snapshot
	}
	empty := scan()
	for _, file := range files {
		path := filepath.Join(root, file)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, nil, 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	full := scan()
	patterns := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(files, []string{"**", "*.go", "**/*.md", "src", "src/**", "src/gen", "docs", "*/*.{go,md}"})), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		check := config.Check{Inputs: patterns.Draw(t, "inputs"), Exclude: patterns.Draw(t, "exclude"), Artifacts: patterns.Draw(t, "artifacts")}
		policy := &config.Config{Exclude: patterns.Draw(t, "project"), Checks: map[string]config.Check{"unit": check}}
		isInput := (&gate{project: &project.Project{Options: project.Options{Config: policy}}}).inputsOf("unit")
		manifest, err := full.Select(judge.Configured(check).Scope(judge.ProjectScope(policy)))
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range addedSinceEmpty(t, empty, manifest) {
			if !isInput(baseline.Difference{Path: change.Path}) {
				t.Fatalf("%s is an input, and would not affect the check", change.Path)
			}
		}
	})
}

func addedSinceEmpty(t *rapid.T, empty *gitstate.Snapshot, now *gitstate.Manifest) []gitstate.Change {
	nothing, err := empty.Select(gitstate.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	var node []byte
	err = nothing.Store(func(gitstate.Digest) bool { return false }, func(_ gitstate.Digest, data []byte) error { node = data; return nil })
	changes := now.Diff(nothing.Root(), func(gitstate.Digest) ([]byte, error) { return node, nil })
	if err != nil || len(changes) != now.Len() {
		t.Fatalf("%d changes for %d inputs: %v", len(changes), now.Len(), err)
	}
	return changes
}
