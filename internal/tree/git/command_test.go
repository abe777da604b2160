package git_test

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/tree/git"
)

func TestErrorsCarryGitsMessage(t *testing.T) {
	_, err := git.Output(t.Context(), t.TempDir(), "hash-object", "no-such-file")
	if _, ok := errors.AsType[*exec.ExitError](err); !ok || !strings.HasPrefix(err.Error(), "git hash-object: ") || !strings.Contains(err.Error(), "no-such-file") {
		t.Errorf("got %v", err)
	}
}

func TestMissingGitSaysWhatToDo(t *testing.T) {
	t.Setenv("PATH", "")
	if _, err := git.Output(t.Context(), t.TempDir(), "version"); !errors.Is(err, exec.ErrNotFound) || !strings.Contains(err.Error(), "install git") {
		t.Errorf("got %v", err)
	}
}
