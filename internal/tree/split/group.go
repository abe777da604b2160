package split

import (
	"cmp"
	"path"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// group is a set of files that count for the same parts. Every input belongs
// to one group, and a part's inputs are those of the groups that it depends on.
type group struct {
	id     int
	uses   []*group
	usedBy []*group
	// dependents is filled by Graph.dependents.
	dependents []bool
}

// use makes g depend on other, which may be nil.
func (g *group) use(other *group) {
	repeated := len(g.uses) > 0 && g.uses[len(g.uses)-1] == other
	if other != nil && other != g && !repeated {
		g.uses = append(g.uses, other)
		other.usedBy = append(other.usedBy, g)
	}
}

// dependents says for the ID of each group whether that depends on target.
func (g *Graph) dependents(target *group) []bool {
	if target.dependents != nil {
		return target.dependents
	}
	found := make([]bool, len(g.groups))
	found[target.id] = true
	for queue := []*group{target}; len(queue) > 0; queue = queue[1:] {
		for _, user := range queue[0].usedBy {
			if !found[user.id] {
				found[user.id] = true
				queue = append(queue, user)
			}
		}
	}
	target.dependents = found
	return found
}

// ownerOf returns the group of the file at a path, which need not exist.
func (g *Graph) ownerOf(filePath string) *group {
	parent, name := path.Split(filePath)
	if pathglob.Matches(g.isShared, filePath) {
		return g.shared
	}
	d, missing := g.root.nearest(strings.TrimSuffix(parent, "/"))
	if missing == "" {
		return g.owner(d, name)
	}
	top, _, _ := strings.Cut(missing, "/")
	if top == "testdata" && d.goPackage != nil && d.goPackage.ownsFiles {
		return d.goPackage.testdata
	}
	return g.owner(&dir{owner: d.owner}, name)
}

// owner returns the group of a file that Request.Shared does not match.
func (g *Graph) owner(d *dir, name string) *group {
	switch p := d.goPackage; {
	case p != nil && p.ownsFiles && isGoTest(name):
		return p.tests
	case p != nil && p.ownsFiles && isGoFile(name):
		return p.sources
	case g.Tool != Go && (name == nodeManifest || name == cargoManifest):
		// One package's manifest can change how another is installed or built.
		return g.shared
	default:
		return cmp.Or(d.owner, g.shared)
	}
}
