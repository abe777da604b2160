package baseline

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"path"
	"strconv"
	"strings"
)

// Git's modes.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeDir        = "040000"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// entry is comparable: equal entries have equal content. The zero entry is an
// absent path.
type entry struct{ mode, object string }

func (e entry) isDir() bool { return e.mode == modeDir || e.mode == modeSubmodule }

// directory is the entries of one git tree object, by name.
type directory map[string]entry

// readTree reads a commit's header. Its directories are read when they are needed.
func readTree(commit string, objects *objectReader) (*Tree, error) {
	data, err := objects.read(commit)
	if err != nil {
		return nil, fmt.Errorf("reading commit %.12s: %w", commit, err)
	}
	t := &Tree{Commit: commit, objects: objects}
	// The header names the parents even where a shallow clone has cut them off.
	header, _, _ := strings.Cut(string(data), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			t.root = entry{mode: modeDir, object: value}
		case "parent":
			t.parents = append(t.parents, value)
		}
	}
	if t.root == (entry{}) {
		return nil, fmt.Errorf("%.12s is not a commit", commit)
	}
	t.list(t.root)
	return t, objects.Err()
}

// entry returns what the commit has at a slash path, without following links.
func (t *Tree) entry(name string) entry {
	e := t.root
	if name == "." {
		return e
	}
	for part := range strings.SplitSeq(name, "/") {
		e = t.list(e)[part]
	}
	return e
}

// list is empty for anything but a directory. One that cannot be read is empty
// too, and Err then says so.
func (t *Tree) list(e entry) directory {
	if e.mode != modeDir {
		return nil
	}
	return t.objects.directory(e.object)
}

// Err returns the first error in reading a directory of any commit that was
// opened with this one. After it, what the trees have answered may be incomplete.
func (t *Tree) Err() error { return t.objects.Err() }

// parseDirectory reads git's "MODE NAME\x00HASH" entries.
func parseDirectory(data []byte, hashSize int) (directory, bool) {
	dir := directory{}
	for len(data) > 0 {
		head, rest, ended := bytes.Cut(data, []byte{0})
		octal, name, _ := strings.Cut(string(head), " ")
		bits, err := strconv.ParseUint(octal, 8, 32)
		if !ended || err != nil || len(rest) < hashSize {
			return nil, false
		}
		dir[name] = entry{mode: canonicalMode(bits), object: hex.EncodeToString(rest[:hashSize])}
		data = rest[hashSize:]
	}
	return dir, true
}

// canonicalMode reads a mode as git does: old commits hold others, such as 100664.
func canonicalMode(bits uint64) string {
	switch kind := bits &^ 0o7777; {
	case kind == 0o040000:
		return modeDir
	case kind == 0o120000:
		return modeLink
	case kind != 0o100000:
		return modeSubmodule
	case bits&0o100 != 0:
		return modeExecutable
	default:
		return modeFile
	}
}

// differingFiles adds the paths below name at which two entries hold other
// files. It reads no directory that is the same in both.
func (t *Tree) differingFiles(name string, a, b entry, found map[string]bool) {
	if a == b {
		return
	}
	if a.asFile() != b.asFile() {
		found[name] = true
	}
	inA, inB := t.list(a), t.list(b)
	for child, e := range inA {
		t.differingFiles(path.Join(name, child), e, inB[child], found)
	}
	for child, e := range inB {
		if _, compared := inA[child]; !compared {
			t.differingFiles(path.Join(name, child), entry{}, e, found)
		}
	}
}

// asFile is the zero entry for a directory.
func (e entry) asFile() entry {
	if e.mode == modeDir {
		return entry{}
	}
	return e
}
