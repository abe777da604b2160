package limit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadAllTakesExactlyTheLimit(t *testing.T) {
	text := strings.Repeat("x", 2048)
	if data, err := ReadAll(strings.NewReader(text), 2048); err != nil || string(data) != text {
		t.Errorf("at the limit: %d bytes, %v", len(data), err)
	}
	if _, err := ReadAll(strings.NewReader(text+"x"), 2048); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "2 KiB") {
		t.Errorf("over the limit: %v", err)
	}
}

func TestOnlyARegularFileWithinTheLimitIsRead(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "file"), []byte("four"), 0o600); err != nil {
		t.Fatal(err)
	}
	for way, read := range map[string]func(name string, size int64) ([]byte, error){
		"ReadFile": func(name string, size int64) ([]byte, error) { return ReadFile(filepath.Join(dir, name), size) },
		"ReadFS":   func(name string, size int64) ([]byte, error) { return ReadFS(os.DirFS(dir), name, size) },
	} {
		if data, err := read("file", 4); err != nil || string(data) != "four" {
			t.Errorf("%s at the limit: %q, %v", way, data, err)
		}
		if _, err := read("file", 3); err == nil || !strings.Contains(err.Error(), "at most 3 bytes") {
			t.Errorf("%s over the limit: %v", way, err)
		}
		if _, err := read(".", 1<<20); err == nil || !strings.Contains(err.Error(), "not a regular file") {
			t.Errorf("%s of a directory: %v", way, err)
		}
		if _, err := read("absent", 4); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s of no file: %v", way, err)
		}
	}
}
