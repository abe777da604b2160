package exchange

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"testing"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// nodes is a manifest in memory.
type nodes map[gitstate.Digest][]byte

func (n nodes) load(name gitstate.Digest) ([]byte, error) {
	if n[name] == nil {
		return nil, fs.ErrNotExist
	}
	return n[name], nil
}

// dir adds a directory with some files, which no other has, and subdirectories.
func (n nodes) dir(files int, below ...merkle.Sum) merkle.Sum {
	node := []byte(merkle.Header)
	for i, sum := range below {
		node = merkle.Append(node, merkle.Item{Name: fmt.Sprintf("d%05d", i), Type: merkle.Directory, Sum: sum})
	}
	for i := range files {
		node = merkle.Append(node, merkle.Item{Name: fmt.Sprintf("f%05d", i), Type: merkle.File, Sum: sha256.Sum256(fmt.Append(nil, len(n), i))})
	}
	sum := merkle.Sum(sha256.Sum256(node))
	n[digest(sum)] = node
	return sum
}

func digest(sum merkle.Sum) gitstate.Digest { return gitstate.Digest(sum.String()) }

func TestASmallManifestTravelsWhole(t *testing.T) {
	n := nodes{}
	root := n.dir(5, n.dir(500, n.dir(500)), n.dir(500))
	if got := (nodeBudget{bytes: nodesInFile}).choose([]gitstate.Digest{digest(root)}, nil, n.load); len(got) != len(n) {
		t.Errorf("%d of %d nodes", len(got), len(n))
	}
}

func TestALargeManifestSendsItsUpperLevels(t *testing.T) {
	n := nodes{}
	huge := n.dir(10_000)
	upper := []merkle.Sum{huge}
	for range 20 {
		var leaves []merkle.Sum
		for range 20 {
			leaves = append(leaves, n.dir(50))
		}
		upper = append(upper, n.dir(2, leaves...))
	}
	root := n.dir(1, upper...)
	got, size := nodeBudget{bytes: nodesInFile}.choose([]gitstate.Digest{digest(root)}, nil, n.load), 0
	for _, packed := range got {
		size += len(packed)
	}
	if size > nodesInFile || size < nodesInFile*8/10 || got[digest(huge)] != nil {
		t.Errorf("%d bytes in %d of %d nodes", size, len(got), len(n))
	}
	for _, sum := range append(upper[1:], root) {
		if got[digest(sum)] == nil {
			t.Fatalf("%s stayed behind, though deeper nodes went", sum)
		}
	}
}

func TestACommittedExportSendsWhereTheWorkWasAndNothingTwice(t *testing.T) {
	n := nodes{}
	var upper []merkle.Sum
	for range 100 {
		upper = append(upper, n.dir(20))
	}
	deep := n.dir(20)
	root := n.dir(1, append(upper, n.dir(1, deep))...)
	worked := workedIn([]*record.Record{{Header: record.Header{Dirty: []gitstate.DirtyFile{{Path: "d00100/d00000/f00001"}}}}})
	budget := nodeBudget{bytes: nodesInCommit, elsewhere: func(node gitstate.Digest) bool { return node == digest(root) }}
	got := budget.choose([]gitstate.Digest{digest(root)}, worked, n.load)
	if got[digest(deep)] == nil || got[digest(root)] != nil || len(got) > len(upper)/2 {
		t.Errorf("%d nodes; the edited directory: %t; the root: %t", len(got), got[digest(deep)] != nil, got[digest(root)] != nil)
	}
}
