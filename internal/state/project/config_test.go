package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/claimpin/claimpin/internal/model/config"
)

func TestLoadConfig(t *testing.T) {
	root := t.TempDir()
	if got, err := LoadConfig(root); err != nil || got.Exists || got.Hooks.Stop != config.StopBlock {
		t.Errorf("no file: got %+v, %v", got, err)
	}
	name := filepath.Join(root, config.FileName)
	if err := os.Symlink("shared.toml", name); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	if _, err := LoadConfig(root); err == nil {
		t.Error("a dangling link passed for no config")
	}
	if err := os.WriteFile(filepath.Join(root, "shared.toml"), []byte("[checks.unit]\ncommand = 'true'"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := LoadConfig(root); err != nil || got.Checks["unit"].Script != "true" {
		t.Errorf("got %+v, %v", got, err)
	}
}
