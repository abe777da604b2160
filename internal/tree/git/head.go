package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const branchPrefix = "refs/heads/"

// Head returns the commit that is checked out ("" before the first) and its
// branch ("" when detached). It starts git only where refs are not plain files.
func (l Location) Head() (commit, branch string, err error) {
	head := readPointer(filepath.Join(l.GitDir, "HEAD"))
	if IsObjectID(head) {
		return head, "", nil
	}
	// A reftable repository keeps a HEAD that names the branch ".invalid".
	branch, ok := strings.CutPrefix(head, "ref: "+branchPrefix)
	if ok && branch != ".invalid" && filepath.IsLocal(branch) {
		if commit, ok := l.readRef(branchPrefix + branch); ok {
			return commit, branch, nil
		}
	}
	if commit, err = l.ask("rev-parse", "--quiet", "--verify", "HEAD"); err != nil {
		return "", "", err
	}
	ref, err := l.ask("symbolic-ref", "--quiet", "HEAD")
	return commit, strings.TrimPrefix(ref, branchPrefix), err
}

// readRef returns "" for a ref that does not exist, and false if only git can tell.
func (l Location) readRef(ref string) (string, bool) {
	loose := filepath.Join(l.CommonDir, ref)
	if _, err := os.Lstat(loose); !errors.Is(err, fs.ErrNotExist) {
		id := readPointer(loose)
		return id, IsObjectID(id)
	}
	packed, err := os.Open(filepath.Join(l.CommonDir, "packed-refs"))
	if err != nil {
		return "", errors.Is(err, fs.ErrNotExist)
	}
	defer packed.Close()
	lines, suffix := bufio.NewScanner(packed), []byte(" "+ref)
	for lines.Scan() {
		if id, ok := bytes.CutSuffix(lines.Bytes(), suffix); ok {
			return string(id), IsObjectID(string(id))
		}
	}
	return "", lines.Err() == nil
}

// ask returns git's one-line answer, or "" for its quiet "there is none".
func (l Location) ask(args ...string) (string, error) {
	out, err := Output(context.Background(), l.Root, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// IsObjectID reports whether s is the full name of a git object.
func IsObjectID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}
