package gitstate_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/claimpin/claimpin/internal/base/sandbox"
)

func TestASandboxsPlaceholdersAreNoInputs(t *testing.T) {
	w := newTree(t, "git init -q; echo a >a; mkdir .claude; : >.keep; chmod 444 .keep; git add -A")
	before := all(w.scan())
	w.sh(": >.bashrc; : >.claude/agents; : >.mine; : >__init__.py; chmod 444 .bashrc .claude/agents __init__.py")
	settle()
	if got := changes(before, all(w.scan())); got != "added .mine, added __init__.py" {
		t.Errorf("got %s", got)
	}
	w.sh("rm -f .mine __init__.py; git add .bashrc")
	if got := changes(before, all(w.scan())); got != "added .bashrc" {
		t.Errorf("once it is tracked: got %s", got)
	}
}

func TestAMaskedFileIsUnreadableAndNotDeleted(t *testing.T) {
	w := newTree(t, "git init -q; echo a >.env.example; git add -A; rm .env.example")
	for _, name := range []string{".env.example", ".bashrc"} {
		if err := exec.Command("mknod", filepath.Join(w.root, name), "c", "1", "3").Run(); err != nil {
			t.Skip("cannot make a device here:", err)
		}
	}
	got := all(w.scan()).Unreadable()
	if len(got) != 1 || got[0].Path != ".env.example" || !errors.Is(got[0].Err, sandbox.ErrHidden) {
		t.Errorf("got %v", got)
	}
}
