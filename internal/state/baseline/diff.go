package baseline

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// Difference is a path at which the work tree is not the base.
type Difference struct {
	Path string
	// How goes from the base to the work tree.
	How gitstate.Op
	// Submodule means anything under Path may differ.
	Submodule bool
	// Behind means the change left the path alone, and the base has moved on.
	Behind bool
}

// Among reports whether the path is or was one of a check's inputs.
func (d Difference) Among(inputs *gitstate.Manifest) bool {
	return inputs.Covers(d.Path) || d.Submodule && (*selection.Selection)(inputs).CoversBelow(d.Path)
}

// Differences compares the work tree with the base's tip, sorted by path. dirty
// lists the files at which the work tree is not HEAD.
//
// Committed content is compared as git stores it, so converted line ends and
// large-file pointers raise no false alarm. The exception is under a
// .gitattributes that the change edits: that can alter a file's checked-out
// bytes while its object stays the same, so the bytes are compared.
func (b *Base) Differences(dirty []gitstate.DirtyFile) []Difference {
	names, onDisk := map[string]bool{}, map[string]entry{}
	b.Tip.differingFiles(".", b.Tip.root, b.Head.root, names)
	for _, file := range dirty {
		names[file.Path], onDisk[file.Path] = true, b.onDisk(file.Path)
	}
	here := func(name string) entry {
		if e, isDirty := onDisk[name]; isDirty {
			return e
		}
		return b.Head.file(name)
	}
	candidates := maps.Clone(names)
	b.Tip.differingFiles(".", b.Fork.root, b.Head.root, candidates)
	var reattributed []string
	for name := range candidates {
		if path.Base(name) == ".gitattributes" && here(name) != b.Fork.file(name) {
			reattributed = append(reattributed, strings.TrimSuffix(name, ".gitattributes"))
			b.Head.differingFiles(path.Dir(name), entry{}, b.Head.entry(path.Dir(name)), names)
		}
	}

	var differences []Difference
	for name := range names {
		now, then := here(name), b.Tip.file(name)
		if now.mode != modeSubmodule && slices.ContainsFunc(reattributed, func(dir string) bool { return strings.HasPrefix(name, dir) }) {
			now = b.onDisk(name)
		}
		if now == then {
			continue
		}
		d := Difference{Path: name, How: gitstate.Edited, Submodule: now.mode == modeSubmodule || then.mode == modeSubmodule, Behind: now == b.Fork.file(name)}
		switch (entry{}) {
		case now:
			d.How = gitstate.Deleted
		case then:
			d.How = gitstate.Added
		}
		differences = append(differences, d)
	}
	slices.SortFunc(differences, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	return differences
}

// Has reports whether the commit has a file at name.
func (t *Tree) Has(name string) bool { return t.file(name) != entry{} }

// Differs reports whether another commit has something else at name, which may
// be a directory.
func (t *Tree) Differs(other *Tree, name string) bool {
	return t.entry(name) != other.entry(name)
}

// file is the entry at name, or the zero entry for a directory.
func (t *Tree) file(name string) entry { return t.entry(name).asFile() }

// unreadable equals no entry of any commit.
var unreadable = entry{mode: "unreadable"}

// onDisk is the entry that git would store for the bytes now at name.
func (b *Base) onDisk(name string) entry {
	full := filepath.Join(b.root, filepath.FromSlash(name))
	stat, err := os.Lstat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return entry{}
	case err != nil:
		return unreadable
	case stat.IsDir() && b.Head.entry(name).mode == modeSubmodule:
		return entry{mode: modeSubmodule}
	case stat.IsDir():
		return entry{}
	case stat.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(full)
		if err != nil {
			return unreadable
		}
		return b.hashed(modeLink, int64(len(target)), strings.NewReader(target))
	case !stat.Mode().IsRegular():
		return unreadable
	}
	content, err := os.Open(full)
	if err != nil {
		return unreadable
	}
	defer content.Close()
	if stat.Mode()&0o100 != 0 || runtime.GOOS == "windows" && b.Head.entry(name).mode == modeExecutable {
		return b.hashed(modeExecutable, stat.Size(), content)
	}
	return b.hashed(modeFile, stat.Size(), content)
}

func (b *Base) hashed(mode string, size int64, content io.Reader) entry {
	h := sha1.New()
	if len(b.Tip.Commit) == hex.EncodedLen(sha256.Size) {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", size)
	if _, err := io.Copy(h, content); err != nil {
		return unreadable
	}
	return entry{mode: mode, object: hex.EncodeToString(h.Sum(nil))}
}
