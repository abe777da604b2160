package split

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxLinks bounds the symlinks that are followed in one path.
const maxLinks = 40

// builder fills a Graph.
type builder struct {
	*Graph
	request Request
	reader  *reader
	// anyPackage depends on the sources of all packages. A package whose
	// dependencies are in doubt depends on it.
	anyPackage *group
}

func newBuilder(request Request) *builder {
	request.Dir = path.Clean(request.Dir)
	b := &builder{
		Graph:   &Graph{Tool: request.Tool, root: &request.Tree.root, everyPackage: []string{request.Tool.allPackages()}},
		request: request,
		reader:  newReader(request.Files, request.Cache),
	}
	b.shared, b.anyPackage = b.newGroup(), b.newGroup()
	shared, err := pathglob.Compile(request.Shared)
	b.isShared = shared
	if err != nil {
		b.isShared.All = true
	}
	return b
}

func (b *builder) newGroup() *group {
	g := &group{id: len(b.groups)}
	b.groups = append(b.groups, g)
	return g
}

func (b *builder) addPart(part Part) {
	part.group.use(b.shared)
	b.Parts = append(b.Parts, part)
}

// unsplit replaces all parts with one that has every input.
func (b *builder) unsplit(why error) {
	b.Unsplit, b.Parts = why, nil
	b.isShared.All = true
	all := b.Tool.allPackages()
	b.everyPackage = []string{all}
	b.addPart(Part{Name: all, Dir: b.request.Dir, argument: all, group: b.newGroup()})
}

// readStrictly fails for a manifest whose facts may be incomplete.
func (b *builder) readStrictly(d *dir, p parser) (facts, error) {
	found := b.reader.read(d, p)
	if problem := found.first(factDoubt); problem != "" {
		return nil, errors.New(d.join(problem))
	}
	return found, nil
}

// usePath makes user depend on the file at a path, or on all in the directory there.
func (b *builder) usePath(user *group, filePath string) {
	if !fs.ValidPath(filePath) {
		return
	}
	filePath = b.root.spell(filePath)
	d, rest := b.root.nearest(filePath)
	name, _, _ := strings.Cut(rest, "/")
	switch {
	case rest == "":
		b.useMatches(user, d, pathglob.State{All: true})
	case d.has(name): // what follows a file's name is another argument
		user.use(b.ownerOf(d.join(name)))
	default:
		user.use(b.ownerOf(filePath))
	}
}

// useMatches makes user depend on the files at or below d that the patterns match.
func (b *builder) useMatches(user *group, d *dir, patterns pathglob.State) {
	d.matching(patterns, func(in *dir, file File) { user.use(b.owner(in, file.Name)) })
}

// useLinkTargets makes the group of each symlink depend on what it leads to.
func (b *builder) useLinkTargets() {
	for d := range b.root.all() {
		for _, file := range d.files {
			if file.Type == merkle.Symlink {
				b.useLinkTarget(d.join(file.Name))
			}
		}
	}
}

// useLinkTarget uses each link on the way too. It stops where the way leaves the
// work tree or has no end.
func (b *builder) useLinkTarget(link string) {
	user := b.ownerOf(link)
	resolved, links := ".", 0
	for todo := strings.Split(link, "/"); len(todo) > 0; {
		next := path.Join(resolved, todo[0])
		todo = todo[1:]
		target, err := fs.ReadLink(b.request.Files, next)
		if err != nil {
			resolved = next
			continue
		}
		user.use(b.ownerOf(next))
		links++
		if filepath.IsAbs(target) || path.IsAbs(target) {
			resolved = "."
			target, err = filepath.Rel(b.request.Root, target)
		}
		if err != nil || links > maxLinks {
			return
		}
		todo = append(strings.Split(strings.ReplaceAll(target, `\`, "/"), "/"), todo...)
	}
	b.usePath(user, resolved)
}
