// Package split divides the inputs of a check into parts, one for each package
// of a Go module, an npm or pnpm workspace, or a Cargo workspace. A part's inputs
// are the check's, less what belongs to packages that it does not depend on.
//
// The package reads manifests and source text, and starts no toolchain. Where it
// cannot tell whether a package depends on something, it says that it does.
package split

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Tool says what kind of packages a check is split into.
type Tool string

// The values of a check's split key.
const (
	Go    Tool = "go"
	NPM   Tool = "npm"
	PNPM  Tool = "pnpm"
	Cargo Tool = "cargo"
)

// Request describes a split check and its work tree.
type Request struct {
	Tool Tool
	// Dir is the check's directory, where the module or workspace is looked for.
	Dir string
	// Command is the check's. Every part depends on the packages that it names.
	Command []string
	// Shared are patterns for files that count for every part, wherever they lie.
	Shared []string
	// Tree lists the files, and Files reads them.
	Tree  *Tree
	Files fs.FS
	// Root is the absolute path of the work tree, by which a symlink may lead into it.
	Root string
	// Cache keeps what was read from files. The zero value keeps nothing.
	Cache cachefile.File
}

// Part is one package of a split check.
type Part struct {
	// Name is "./dir" for Go, and the package's name for the other tools.
	Name string
	// Dir is the package's directory, relative to the root of the work tree.
	Dir string
	// ImportPath is set for a Go package.
	ImportPath string
	// Digest identifies the part's inputs. It is a SHA-256 in hex.
	Digest string

	// argument names the package on the tool's command line.
	argument string
	// mayBeEmpty marks a Go package whose files all have build constraints.
	mayBeEmpty bool
	// group is where the part's dependencies start.
	group *group
}

// Graph is the parts of a check at one moment. It is not safe for concurrent use.
type Graph struct {
	Tool Tool
	// Parts are sorted by name. There is at least one.
	Parts []Part
	// SharedDigest identifies the inputs that belong to no package, so that runs
	// which may still count can be looked up by it. It leaves out Request.Shared,
	// such as the marker of installed dependencies, which a fresh clone lacks.
	SharedDigest string
	// Unsplit says why the packages could not be told apart. There is then one
	// part, which stands for all of them and has all the check's inputs.
	Unsplit error

	root     *dir
	groups   []*group
	shared   *group
	isShared pathglob.State
	// everyPackage are the few words that select all parts on a command line.
	everyPackage []string
}

// Load finds the parts of a check. It takes over the request's Tree.
func Load(request Request) *Graph {
	b := newBuilder(request)
	err := b.findPackages()
	if err == nil && len(b.Parts) == 0 {
		err = fmt.Errorf("found no %s package in %q", request.Tool, b.request.Dir)
	}
	if err != nil {
		b.unsplit(err)
	}
	b.reader.save()
	slices.SortFunc(b.Parts, func(x, y Part) int { return cmp.Compare(x.Name, y.Name) })
	b.digestParts()
	return b.Graph
}

func (b *builder) findPackages() error {
	switch b.Tool {
	case Go:
		return b.findGoPackages()
	case NPM, PNPM:
		return b.findNodePackages()
	case Cargo:
		return b.findCrates()
	default:
		return errors.New("this release cannot split for " + string(b.Tool))
	}
}

// Part returns the part with that name.
func (g *Graph) Part(name string) (Part, bool) {
	i, ok := slices.BinarySearchFunc(g.Parts, name, func(p Part, name string) int { return cmp.Compare(p.Name, name) })
	if !ok {
		return Part{}, false
	}
	return g.Parts[i], true
}

// Reaches reports whether an input of the check, present or deleted, is an
// input of any of the parts.
func (g *Graph) Reaches(path string, parts ...Part) bool {
	dependents := g.dependents(g.ownerOf(path))
	return slices.ContainsFunc(parts, func(part Part) bool { return dependents[part.group.id] })
}

// Reached returns the parts that any of these inputs of the check reaches.
func (g *Graph) Reached(paths []string) []Part {
	owners := map[*group]bool{}
	for _, path := range paths {
		owners[g.ownerOf(path)] = true
	}
	var reached []Part
	for _, part := range g.Parts {
		for owner := range owners {
			if g.dependents(owner)[part.group.id] {
				reached = append(reached, part)
				break
			}
		}
	}
	return reached
}

// Inputs yields the paths of a part's input files.
func (g *Graph) Inputs(part Part) iter.Seq[string] {
	return func(yield func(string) bool) {
		for d := range g.root.all() {
			for _, file := range d.files {
				path := d.join(file.Name)
				if file.Input && g.Reaches(path, part) && !yield(path) {
					return
				}
			}
		}
	}
}

// Holder returns the workspace package or crate in whose directory a path lies.
// A Go package holds no directory.
func (g *Graph) Holder(path string) (Part, bool) {
	d, _ := g.root.nearest(path)
	for _, part := range g.Parts {
		if part.group == d.owner {
			return part, true
		}
	}
	return Part{}, false
}
