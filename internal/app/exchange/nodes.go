package exchange

import (
	"path"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// How many bytes of manifest nodes one export holds. A committed export stays in
// the repository for good, so it gets far fewer.
const (
	nodesInCommit = 16 << 10
	nodesInFile   = 256 << 10
	// nodeOverhead is about what a node's line costs beside the node.
	nodeOverhead = 64
	// maxSkipped ends the search for nodes that still fit.
	maxSkipped = 64
)

// nodeBudget chooses the manifest nodes that travel. No verdict needs them:
// where one stays behind, a report names its directory in place of the files.
type nodeBudget struct {
	bytes int
	// elsewhere, if set, reports whether the reader has a node already.
	elsewhere func(gitstate.Digest) bool
}

// directory is a manifest's node, with its path.
type directory struct {
	path string
	node gitstate.Digest
}

// choose returns nodes of the manifests, compressed. The directories in first go
// before all others, one manifest after another. Of the rest, the upper levels go first.
func (b nodeBudget) choose(roots []gitstate.Digest, first map[string]bool, load gitstate.NodeLoader) map[gitstate.Digest][]byte {
	var urgent, rest []directory
	for _, root := range roots {
		urgent = append(urgent, directory{".", root})
	}
	chosen, seen := map[gitstate.Digest][]byte{}, map[gitstate.Digest]bool{}
	for skipped := 0; len(urgent)+len(rest) > 0 && skipped < maxSkipped; {
		queue := &urgent
		if len(urgent) == 0 {
			queue = &rest
		}
		dir := (*queue)[0]
		*queue = (*queue)[1:]
		if seen[dir.node] {
			continue
		}
		seen[dir.node] = true
		node, err := load(dir.node)
		if err != nil {
			continue
		}
		if b.elsewhere == nil || !b.elsewhere(dir.node) {
			packed := store.Compress(node)
			if len(packed)+nodeOverhead > b.bytes {
				skipped++
				continue
			}
			chosen[dir.node], b.bytes = packed, b.bytes-len(packed)-nodeOverhead
		}
		for _, below := range subdirectories(dir, node) {
			if first[below.path] {
				urgent = append([]directory{below}, urgent...)
			} else {
				rest = append(rest, below)
			}
		}
	}
	return chosen
}

func subdirectories(dir directory, node []byte) []directory {
	var below []directory
	items, _ := merkle.Parse(node) // a node that is not valid has none
	for _, item := range items {
		if item.Type == merkle.Directory {
			below = append(below, directory{path.Join(dir.path, item.Name), gitstate.Digest(item.Sum.String())})
		}
	}
	return below
}

// workedIn returns the directories on the way to any file that the records saw
// uncommitted. Those files are the likeliest to be edited again.
func workedIn(records []*record.Record) map[string]bool {
	dirs := map[string]bool{}
	for _, r := range records {
		for _, file := range r.Dirty {
			for dir := path.Dir(file.Path); !dirs[dir]; dir = path.Dir(dir) {
				dirs[dir] = true
			}
		}
	}
	return dirs
}
