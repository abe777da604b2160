package filetree

import (
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/sandbox"
)

// On Linux, an agent's sandbox hides a file by mounting /dev/null on it, and a
// directory by mounting an empty one. To protect a name that does not exist,
// such as .bashrc, it first makes a placeholder: an empty, read-only file, which
// processes outside the sandbox see for as long as a command runs inside.
//
// Scans on both sides must agree. So a placeholder is no input on either side,
// and what is hidden is unreadable, which is not the same as deleted.

// markMasks corrects the findings that are a sandbox's doing. Only git's index
// tells a hidden file from a placeholder. The tree is nil where no rules apply.
func (t *workTree) markMasks(prefix string, d *Dir, findings []finding) []finding {
	if t == nil {
		return findings
	}
	for n := range findings {
		f := &findings[n]
		name := d.nameOf(&d.entries[f.index])
		placeholder := f.info.Kind == fsdir.File && f.info.ReadOnly && f.info.Size == 0 &&
			(strings.HasPrefix(name, ".") || strings.HasSuffix("/"+prefix, "/.claude/"))
		if f.err != nil || !placeholder && !f.info.Device {
			continue
		}
		tracked, err := t.Tracked(prefix[len(t.prefix):]+name, false)
		switch {
		case err != nil:
			f.err = err
		case tracked && f.info.Device:
			f.err = sandbox.ErrHidden
		case !tracked:
			f.info.Kind = fsdir.Other
		}
	}
	return findings
}

// hidesDir reports whether the empty directory at prefix is a mount that covers
// tracked files.
func (t *workTree) hidesDir(root, prefix string) bool {
	if prefix == t.prefix || !sandbox.Covered(filepath.Join(root, prefix)) {
		return false
	}
	tracked, err := t.Tracked(strings.TrimSuffix(prefix[len(t.prefix):], "/"), true)
	return tracked || err != nil
}
