package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pathsPerCommand is how many paths go on one command line.
const pathsPerCommand = 200

// SameAsIn says for each of the files that a commit has whether the work tree
// has the same content there. Files that the commit lacks are not in the result.
func (l Location) SameAsIn(ctx context.Context, commit string, files []string) (map[string]bool, error) {
	if !IsObjectID(commit) {
		return nil, errors.New("compare with a commit: there is no commit")
	}
	same := map[string]bool{}
	for batch := range slices.Chunk(files, pathsPerCommand) {
		listing, err := l.list(ctx, batch, "ls-tree", "-z", "--full-tree", commit)
		if err != nil {
			return nil, err
		}
		var regular, objects []string
		for line := range strings.SplitSeq(listing, "\x00") {
			about, path, _ := strings.Cut(line, "\t")
			switch fields := strings.Fields(about); { // mode, type, object
			case len(fields) != 3:
			case fields[0] == "120000":
				then, err := Output(ctx, l.Root, "cat-file", "blob", fields[2])
				now, _ := os.Readlink(filepath.Join(l.Root, path))
				same[path] = err == nil && filepath.ToSlash(now) == string(then)
			default:
				regular, objects = append(regular, path), append(objects, fields[2])
			}
		}
		if len(regular) == 0 {
			continue
		}
		// If a file cannot be read, it and the rest of its batch count as different.
		hashed, _ := l.list(ctx, regular, "hash-object")
		now := strings.Fields(hashed)
		for i, path := range regular {
			same[path] = i < len(now) && now[i] == objects[i]
		}
	}
	return same, nil
}
