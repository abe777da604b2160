package split

import (
	"cmp"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxLinks bounds the symlinks that are followed in one path.
const maxLinks = 40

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
	shared := g.isShared
	for segment := range strings.SplitSeq(parent, "/") {
		if segment != "" {
			shared = shared.Enter(segment)
		}
	}
	if shared.File(name) {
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
		Graph:   &Graph{Tool: request.Tool, root: &request.Tree.root},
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
	b.addPart(Part{Name: all, Dir: b.request.Dir, argument: all, group: b.newGroup()})
}

// usePath makes user depend on the file at a path, or on all in the directory there.
func (b *builder) usePath(user *group, filePath string) {
	if !fs.ValidPath(filePath) {
		return
	}
	d, rest := b.root.nearest(filePath)
	if rest != "" {
		user.use(b.ownerOf(filePath))
		return
	}
	b.useMatches(user, d, pathglob.State{All: true})
}

// useMatches makes user depend on the files at or below d that the patterns match.
func (b *builder) useMatches(user *group, d *dir, patterns pathglob.State) {
	d.matching(patterns, func(in *dir, file File) { user.use(b.owner(in, file.Name)) })
}

// useLinkTargets makes the group of each symlink depend on what it leads to.
func (b *builder) useLinkTargets() {
	for d := range b.root.all() {
		for _, file := range d.files {
			if file.Type != merkle.Symlink {
				continue
			}
			link := d.join(file.Name)
			if target, ok := b.resolve(link); ok {
				b.usePath(b.ownerOf(link), target)
			}
		}
	}
}

// resolve returns the path that remains when all symlinks in it are followed.
// It reports false for one that leaves the work tree or has no end.
func (b *builder) resolve(link string) (string, bool) {
	resolved, links := ".", 0
	for todo := strings.Split(link, "/"); len(todo) > 0; {
		next := path.Join(resolved, todo[0])
		todo = todo[1:]
		target, err := fs.ReadLink(b.request.Files, next)
		if err != nil {
			resolved = next
			continue
		}
		links++
		if links > maxLinks || path.IsAbs(target) {
			return "", false
		}
		todo = append(strings.Split(strings.ReplaceAll(target, `\`, "/"), "/"), todo...)
	}
	return resolved, fs.ValidPath(resolved)
}

// useCommandPaths makes every part depend on the packages that the command
// names, as in `go run ./tools/runner {packages}`.
func (b *builder) useCommandPaths() {
	for _, word := range commandWords(b.request.Command) {
		if !strings.Contains(word, "/") {
			continue
		}
		named := path.Join(b.request.Dir, word)
		switch d, rest := b.root.nearest(named); {
		case rest == "" && d.goPackage != nil:
			b.shared.use(d.goPackage.sources)
		case rest == "":
			b.shared.use(d.owner)
		case d.has(rest):
			b.shared.use(b.ownerOf(named))
		}
	}
}

// commandWords cuts a command at spaces, quotes, operators and equals signs.
func commandWords(command []string) []string {
	return strings.FieldsFunc(strings.Join(command, " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`"'=;&|<>()`, r)
	})
}
