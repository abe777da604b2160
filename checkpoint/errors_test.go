package checkpoint_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/evidence"
)

// openProject opens a new project, on a machine with a key of its own.
func openProject(t *testing.T, config string) (task *checkpoint.Task, dir string) {
	t.Helper()
	dir, leave := exampleProject()
	t.Cleanup(leave)
	if err := os.WriteFile(filepath.Join(dir, "claimpin.toml"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	task, err := checkpoint.Open(checkpoint.Options{Dir: dir, Task: "work"})
	if err != nil {
		t.Fatal(err)
	}
	return task, dir
}

func runGoVersion(t *testing.T, task *checkpoint.Task) {
	t.Helper()
	options := checkpoint.RunOptions{Checks: []string{"unit"}, Definition: &evidence.Definition{Command: []string{"go", "version"}}}
	if _, err := task.Run(t.Context(), options); err != nil {
		t.Fatal(err)
	}
}

func wantKind(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got %v, want the kind %q", err, kind)
	}
	if strings.Contains(err.Error(), " --") || strings.HasPrefix(err.Error(), "--") {
		t.Errorf("the error names a flag: %v", err)
	}
}

func TestErrorsHaveAKindAndNameNoFlag(t *testing.T) {
	ctx := t.Context()
	task, dir := openProject(t, "")
	runGoVersion(t, task)

	_, err := task.Run(ctx, checkpoint.RunOptions{})
	wantKind(t, err, checkpoint.ErrInvalid)
	if !strings.Contains(checkpoint.Hint(err), "--stale") {
		t.Errorf("the hint is %q", checkpoint.Hint(err))
	}
	_, err = task.Run(ctx, checkpoint.RunOptions{Checks: []string{"absent"}})
	wantKind(t, err, checkpoint.ErrNotFound)
	_, err = task.Claim(ctx, checkpoint.Claim{Text: "Done", Requirements: []string{"SPEC.md#absent"}})
	wantKind(t, err, checkpoint.ErrNotFound)
	_, err = task.Todo(ctx, "Later", "unit")
	wantKind(t, err, checkpoint.ErrIDInUse)
	_, err = task.Import(strings.NewReader("no export"))
	wantKind(t, err, checkpoint.ErrDamaged)

	for kind, command := range map[error][]string{checkpoint.ErrRepeated: {"go", "version"}, checkpoint.ErrUnclear: {"go", "no-such-command"}} {
		effect := checkpoint.Effect{Name: command[1], Command: command}
		if _, err := task.Effect(ctx, effect); err != nil {
			t.Fatal(err)
		}
		_, err = task.Effect(ctx, effect)
		wantKind(t, err, kind)
	}

	if err := os.WriteFile(filepath.Join(dir, "claimpin.toml"), []byte("checks = 1"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err = checkpoint.Open(checkpoint.Options{Dir: dir})
	wantKind(t, err, checkpoint.ErrConfig)
}

func TestImportedRunVerifiesButIsNotRunWithoutTrust(t *testing.T) {
	author, _ := openProject(t, "")
	runGoVersion(t, author)
	var export bytes.Buffer
	if sent, err := author.Export(t.Context(), checkpoint.ExportOptions{To: &export}); err != nil || sent.Records != 1 {
		t.Fatalf("export: %+v, %v", sent, err)
	}

	reader, _ := openProject(t, "")
	if received, err := reader.Import(&export); err != nil || len(received.Tasks) != 1 || received.Tasks[0].Records != 1 {
		t.Fatalf("import: %+v, %v", received, err)
	}
	if r, err := reader.Verify(t.Context()); err != nil || !r.OK {
		t.Fatalf("verify: %+v, %v", r, err)
	}
	_, err := reader.Run(t.Context(), checkpoint.RunOptions{Checks: []string{"unit"}})
	wantKind(t, err, checkpoint.ErrUntrusted)
}

func TestSaveExportsWhereTheConfigSaysSo(t *testing.T) {
	task, dir := openProject(t, "export = true\n")
	runGoVersion(t, task)
	if _, err := task.Save(t.Context(), checkpoint.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	if exports, _ := filepath.Glob(filepath.Join(dir, ".claimpin", "*.jsonl")); len(exports) != 1 {
		t.Fatalf("the exports are %q", exports)
	}
}
