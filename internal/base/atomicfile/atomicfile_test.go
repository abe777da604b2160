package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAFailedStepLeavesTheOldContentAndNoLitter(t *testing.T) {
	full := errors.New("disk full")
	defer func() { Fault = nil }()
	for step, want := range map[Step]string{StepCreate: "old", StepWrite: "old", StepSync: "old", StepRename: "old", StepSyncDir: "new", "none": "new"} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		Fault = func(at Step, _ string) error {
			if at == step {
				return full
			}
			return nil
		}
		err := Write(path, []byte("new"), 0o644)
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(filepath.Dir(path))
		if string(got) != want || len(entries) != 1 || errors.Is(err, full) != (want == "old") {
			t.Errorf("fault at %s: content %q, %d files, error %v", step, got, len(entries), err)
		}
	}
}

func TestErrorNamesTheFileThatWasAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gone", "file")
	if err := WriteUnsynced(path, nil, 0o600); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

func TestWriteInStaysInItsRoot(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if WriteIn(root, filepath.Join("..", "file"), nil, 0o600) == nil {
		t.Error("a write above the root succeeded")
	}
	err = WriteIn(root, "file", []byte("text"), 0o600)
	if got, _ := root.ReadFile("file"); err != nil || string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAWriteOutlastsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer func() { Fault = nil }()
	Fault = func(step Step, _ string) error {
		if step == StepRename {
			time.AfterFunc(100*time.Millisecond, func() { _ = reader.Close() })
		}
		return nil
	}
	err = Write(path, []byte("new"), 0o600)
	if got, _ := os.ReadFile(path); err != nil || string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
