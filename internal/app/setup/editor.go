package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
)

// maxFileBytes bounds a settings or instructions file.
const maxFileBytes = 4 << 20

// Action is what became of a file.
type Action string

// The actions.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Deleted   Action = "deleted"
	Unchanged Action = "unchanged"
)

// Change says what was done to one file, or would be in a dry run.
type Change struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	Detail string `json:"detail,omitempty"`
}

// editor edits the files under one root and lists what it did.
type editor struct {
	// root is absolute, with links resolved.
	root string
	// dryRun lists the changes and makes none.
	dryRun bool
	// allowRules are added to Claude Code's settings with its hooks.
	allowRules []string
	changes    []Change
}

// keep lists a file that stays as it is.
func (e *editor) keep(path, why string) {
	e.changes = append(e.changes, Change{Path: path, Action: Unchanged, Detail: why})
}

// create writes a file that does not exist yet. One that does is the user's, and is kept.
func (e *editor) create(path string, data []byte, detail string) error {
	old, err := e.read(path)
	if err != nil {
		return err
	}
	if old != nil && !bytes.Equal(old, data) {
		e.keep(path, "it exists, so it is kept as it is")
		return nil
	}
	return e.write(path, old, data, detail)
}

// read returns nil for a file that is absent, and never for one that is empty.
func (e *editor) read(path string) ([]byte, error) {
	data, err := readFile(filepath.Join(e.root, filepath.FromSlash(path)))
	if err != nil {
		return nil, fmt.Errorf("%s is left alone: %w", path, err)
	}
	return data, nil
}

func readFile(name string) ([]byte, error) {
	data, err := limit.ReadFile(name, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// write replaces old by data; nil stands for no file.
func (e *editor) write(path string, old, data []byte, detail string) error {
	change := Change{Path: path, Action: Updated, Detail: detail}
	switch {
	case old == nil && data == nil:
		return nil
	case old == nil:
		change.Action = Created
	case data == nil:
		change.Action = Deleted
	case bytes.Equal(old, data):
		e.keep(path, detail)
		return nil
	}
	name := filepath.Join(e.root, filepath.FromSlash(path))
	target, err := e.resolve(name)
	if err != nil {
		return fmt.Errorf("%s is left alone: %w", path, err)
	}
	if data == nil && isLink(name) {
		// Deleting the target would leave the link dangling.
		change.Action, data = Updated, emptied(path)
	}
	if !e.dryRun {
		if err := e.replace(target, data); err != nil {
			return fmt.Errorf("write %s: %w", path, err)
		}
	}
	e.changes = append(e.changes, change)
	return nil
}

func isLink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func emptied(path string) []byte {
	if strings.HasSuffix(path, ".json") {
		return []byte("{}\n")
	}
	return []byte{}
}

// resolve follows links, as from AGENTS.md to CLAUDE.md, so that a write keeps
// them. It refuses to leave the project: a checkout could link to any file.
func (e *editor) resolve(name string) (string, error) {
	existing, rest := name, ""
	for existing != e.root {
		if _, err := os.Lstat(existing); err == nil {
			break
		}
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	target, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return "", hint.Wrap(fmt.Errorf("it is behind a broken link: %w", err), "repair or remove the link")
	}
	if _, inside := fsdir.Within(e.root, target); !inside {
		return "", hint.Wrap(fmt.Errorf("it links to %s, outside the project", target),
			"replace the link by a copy, or edit that file yourself")
	}
	return filepath.Join(target, rest), nil
}

func (e *editor) replace(name string, data []byte) error {
	if data == nil {
		if err := os.Remove(name); err != nil {
			return err
		}
		// Remove fails at the first directory that holds something else.
		for dir := filepath.Dir(name); dir != e.root && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return nil
	}
	perm := fs.FileMode(0o644)
	if info, err := os.Stat(name); err == nil {
		perm = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(name, data, perm)
}
