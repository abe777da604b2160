package baseline

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Bounds on how far back a Commit looks for another, and on how many others it
// is compared with.
const (
	maxAncestors = 5000
	maxCompared  = 10
)

// Commit compares a commit with the states that records describe: a commit and
// some dirty files. It starts git only for what it is asked. Where git fails,
// as in a shallow clone, the answer is no.
type Commit struct {
	id        string
	objects   *objectReader
	tree      func() (*Tree, error)
	ancestors func() map[string]int
	digests   memo.Map[string, gitstate.Digest]
	changed   memo.Map[string, map[string]bool]
}

// OpenCommit returns the commit with that full ID. Close the result.
func OpenCommit(ctx context.Context, root, id string) *Commit {
	c := &Commit{id: id, objects: &objectReader{ctx: ctx, root: root}}
	c.tree = sync.OnceValues(func() (*Tree, error) { return readTree(id, c.objects) })
	c.ancestors = sync.OnceValue(func() map[string]int {
		listing, _ := gitLine(ctx, root, "rev-list", "--date-order", "--max-count="+strconv.Itoa(maxAncestors), id, "--")
		places := map[string]int{}
		for place, commit := range strings.Fields(listing) {
			places[commit] = place
		}
		return places
	})
	return c
}

// Close ends the git process that reads files.
func (c *Commit) Close() { c.objects.close() }

// Distance says how far back in this commit's history the other one is. It
// reports false if that is neither this commit nor an ancestor.
func (c *Commit) Distance(other string) (int, bool) {
	if other == c.id {
		return 0, true
	}
	distance, ok := c.ancestors()[other]
	return distance, ok
}

// AddedSince reports whether an earlier commit lacks a file that this one has.
func (c *Commit) AddedSince(earlier, path string) bool {
	tree, treeErr := c.tree()
	then, err := readTree(earlier, c.objects)
	return treeErr == nil && err == nil && tree.Has(path) && !then.Has(path)
}

// Has reports whether a file is in the commit as it was when it was dirty.
func (c *Commit) Has(file gitstate.DirtyFile) bool {
	committed, err := c.digests.Get(file.Path, func(path string) (gitstate.Digest, error) {
		tree, err := c.tree()
		if err != nil {
			return "", err
		}
		data, err := tree.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return "", nil
		}
		return gitstate.Digest(digest.Hex(data)), err
	})
	return err == nil && committed == file.Digest
}

// Equals reports whether another commit with some dirty files has this one's
// content, in the paths that count.
func (c *Commit) Equals(other string, dirty []gitstate.DirtyFile, counts func(path string) bool) bool {
	changed, err := c.changed.Get(other, c.pathsChangedSince)
	if err != nil {
		return false
	}
	// A dirty file differs from the other commit, so it can equal this one
	// only where the two commits differ.
	differing := map[string]bool{}
	for path := range changed {
		if counts(path) {
			differing[path] = true
		}
	}
	dirty = list.Filter(dirty, func(file gitstate.DirtyFile) bool { return counts(file.Path) })
	return len(dirty) == len(differing) &&
		!slices.ContainsFunc(dirty, func(file gitstate.DirtyFile) bool { return !differing[file.Path] || !c.Has(file) })
}

func (c *Commit) pathsChangedSince(other string) (map[string]bool, error) {
	if other == c.id {
		return nil, nil
	}
	if !git.IsObjectID(other) || len(c.changed) > maxCompared {
		return nil, errors.New("the commit is not compared")
	}
	tree, treeErr := c.tree()
	earlier, err := readTree(other, c.objects)
	if err := errors.Join(treeErr, err); err != nil {
		return nil, err
	}
	paths := map[string]bool{}
	tree.differingFiles(".", earlier.root, tree.root, paths)
	return paths, tree.Err()
}
