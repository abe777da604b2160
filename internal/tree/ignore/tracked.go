package ignore

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"
	"golang.org/x/text/unicode/norm"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// pathList is a sorted list of paths, each ended by a NUL. It is searched as it
// is: splitting it would cost more than all the searches of a usual scan.
type pathList struct {
	data []byte
	fold bool
}

// newPathList takes the output of `git ls-files -z`, which is sorted.
func newPathList(data []byte, fold bool) pathList {
	if fold {
		paths := strings.SplitAfter(foldName(string(data)), "\x00")
		slices.Sort(paths)
		data = []byte(strings.Join(paths, ""))
	}
	return pathList{data: data, fold: fold}
}

// foldName equates the spellings that the file systems of macOS and Windows do.
func foldName(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// holds reports whether the list has path or, for a directory, anything below it.
func (l pathList) holds(path string, isDir bool) bool {
	if l.fold {
		path = foldName(path)
	}
	return l.hasPrefix(path+"\x00") || isDir && l.hasPrefix(path+"/")
}

func (l pathList) hasPrefix(prefix string) bool {
	for rest := l.data; len(rest) > 0; {
		start := bytes.LastIndexByte(rest[:len(rest)/2], 0) + 1
		head := rest[start:min(start+len(prefix), len(rest))]
		switch {
		case string(head) == prefix:
			return true
		case string(head) > prefix:
			rest = rest[:start]
		default:
			_, rest, _ = bytes.Cut(rest[start:], []byte{0})
		}
	}
	return false
}

func (r *Rules) readIndex(fold bool) (pathList, error) {
	if r.loc.GitDir == "" {
		return pathList{}, nil
	}
	if r.git != "" {
		out, err := git.Run(r.command("ls-files", "-z", "--cached"))
		return newPathList(bytes.Clone(out), fold), err // out has up to twice the room
	}
	file, err := os.Open(filepath.Join(r.loc.GitDir, "index"))
	if fsdir.Gone(err) {
		return pathList{}, nil
	}
	var decoded index.Index
	if err == nil {
		defer file.Close()
		err = index.NewDecoder(bufio.NewReader(file)).Decode(&decoded)
	}
	if err != nil {
		return pathList{}, hint.Wrap(fmt.Errorf("read git's index without the git program: %w", err), "install git, or add it to PATH")
	}
	var data []byte
	for _, entry := range decoded.Entries {
		data = append(append(data, entry.Name...), 0)
	}
	return newPathList(data, fold), nil
}
