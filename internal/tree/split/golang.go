package split

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// goPackage is a directory with Go files.
type goPackage struct {
	dir    *dir
	module *goModule
	// Importers depend on sources. Only the package's own part depends on tests
	// and testdata, unless another package embeds, links to or mentions them.
	sources, tests, testdata *group
	// testRun has no files. It depends on all that running the tests takes.
	testRun *group
	// ownsFiles is false where the package's files count for every part. Its
	// groups are then empty, and only lead on to what it imports.
	ownsFiles bool

	sourceFacts, testFacts facts
	// imports and testImports are the packages of this tree that its files import.
	imports, testImports []*goPackage
}

func (p *goPackage) has(flag string) bool {
	return p.sourceFacts.has(factFlag, flag) || p.testFacts.has(factFlag, flag)
}

func (b *builder) findGoPackages() error {
	start := b.root.lookup(b.request.Dir)
	if start == nil {
		return nil
	}
	modules, roots, err := b.findGoModules(start)
	if err != nil {
		return err
	}
	packages := b.listGoPackages(b.root, nil, modules)
	for _, p := range packages {
		b.addGoPart(p, start)
	}
	if len(b.Parts) == 0 && start.above(goModFile) == nil {
		return fmt.Errorf("found no %s in or above %q", goModFile, b.request.Dir)
	}
	resolver := &goImports{roots: roots, anyPackage: b.anyPackage, known: map[string]goImport{}}
	for _, p := range packages {
		p.imports = b.useGoFacts(p, p.sources, p.sourceFacts, resolver)
		p.testImports = b.useGoFacts(p, p.testRun, p.testFacts, resolver)
	}
	b.useAllForListers(packages)
	for _, p := range testsThatStartPrograms(packages) {
		p.testRun.use(b.anyPackage)
	}
	b.useLinkTargets()
	b.useGoCommand(resolver)
	b.everyPackage = modulePatterns(modules, start)
	return nil
}

// useAllForListers makes the tests that look through the source tree, such as
// those of an architecture's rules, depend on the files of all packages.
func (b *builder) useAllForListers(packages []*goPackage) {
	allFiles := b.newGroup()
	for _, p := range packages {
		allFiles.use(p.sources)
		allFiles.use(p.tests)
		allFiles.use(p.testdata)
		if p.testFacts.has(factFlag, flagListsSources) {
			p.testRun.use(allFiles)
		}
	}
}

// useGoCommand makes every part depend on the packages that the command names,
// as in `go run ./tools/runner {packages}`.
func (b *builder) useGoCommand(resolver *goImports) {
	paths := b.commandPaths()
	if slices.Contains(b.commandValues("run"), ".") {
		paths = append(paths, b.request.Dir)
	}
	for _, named := range paths {
		switch d, rest := b.root.nearest(named); {
		case rest == "...":
			for below := range d.all() {
				b.shared.use(below.sources())
			}
		case rest == "":
			b.shared.use(d.sources())
		case d.has(rest):
			b.shared.use(b.ownerOf(named))
		}
	}
	for _, word := range b.commandWords() {
		if !strings.Contains(word, "/") {
			continue
		}
		for _, p := range resolver.resolve(word).packages {
			b.shared.use(p.sources)
		}
	}
}

// sources returns the group of the Go package in d or, without one, d's owner.
func (d *dir) sources() *group {
	if d.goPackage == nil {
		return d.owner
	}
	return d.goPackage.sources
}

// listGoPackages returns the packages at and below d that ./... would find in
// their module.
func (b *builder) listGoPackages(d *dir, module *goModule, modules map[*dir]*goModule) []*goPackage {
	if own := modules[d]; own != nil {
		module = own
	}
	var packages []*goPackage
	hasGoFiles := slices.ContainsFunc(d.files, func(file File) bool { return isGoFile(file.Name) && !file.Ignored })
	if module != nil && hasGoFiles {
		d.goPackage = b.newGoPackage(d, module)
		packages = append(packages, d.goPackage)
	}
	for _, sub := range d.subs {
		inner := module
		if hiddenFromGo(sub.name) || sub.name == "testdata" || d.name == "vendor" && modules[d] == nil {
			inner = nil
		}
		packages = append(packages, b.listGoPackages(sub, inner, modules)...)
	}
	return packages
}

func (b *builder) newGoPackage(d *dir, module *goModule) *goPackage {
	p := &goPackage{
		dir: d, module: module, sources: b.newGroup(), tests: b.newGroup(), testdata: b.newGroup(), testRun: b.newGroup(),
		sourceFacts: b.reader.read(d, parser{id: "go sources", reads: isGoSource, parse: parseGo}),
		testFacts:   b.reader.read(d, parser{id: "go tests", reads: isGoTest, parse: parseGo}),
	}
	p.testRun.use(p.sources)
	p.testRun.use(p.tests)
	p.testRun.use(p.testdata)
	return p
}

// addGoPart makes a package a part, if the check covers it.
func (b *builder) addGoPart(p *goPackage, start *dir) {
	if !p.module.tested || !p.dir.within(start) || p.module.ignores(p.dir) {
		return
	}
	b.anyPackage.use(p.sources)
	p.ownsFiles = true
	if testdata := p.dir.byName["testdata"]; testdata != nil {
		for d := range testdata.all() {
			d.owner = p.testdata
		}
	}
	name := "."
	if p.dir != start {
		name = "./" + p.dir.relativeTo(start)
	}
	b.addPart(Part{
		Name: name, Dir: p.dir.relativeTo(b.root), ImportPath: path.Join(p.module.path, p.dir.relativeTo(p.module.dir)),
		argument: name, group: p.testRun, mayBeEmpty: !p.has(flagAlwaysBuilt),
	})
}

// useGoFacts makes a package's sources or tests depend on what they import,
// embed and mention. It returns the packages that they import.
func (b *builder) useGoFacts(p *goPackage, user *group, found facts, resolver *goImports) (imports []*goPackage) {
	for _, one := range found {
		switch text := one.text(); one.kind() {
		case factDoubt:
			user.use(b.anyPackage)
		case factImport:
			imported := resolver.resolve(text)
			imports = append(imports, imported.packages...)
			for _, used := range imported.groups {
				user.use(used)
			}
		case factEmbed:
			if patterns, err := pathglob.Compile([]string{text}); err == nil {
				b.useMatches(user, p.dir, patterns)
			}
		case factPath:
			b.useGoPath(p, user, text)
		}
	}
	return imports
}

// useGoPath uses a path that a package's file mentions. It may start at the
// package or at its module. Test data that the package lacks may lie above it.
func (b *builder) useGoPath(p *goPackage, user *group, mentioned string) {
	b.usePath(user, path.Join(p.dir.path, mentioned))
	switch {
	case pathglob.Within(mentioned, "testdata"):
		owner := p.dir
		for owner != nil && !owner.exists(mentioned) {
			owner = owner.parent
		}
		if owner != nil && owner != p.dir {
			b.usePath(user, owner.join(mentioned))
		}
	case !pathglob.Within(mentioned, ".."):
		b.usePath(user, path.Join(p.module.dir.path, mentioned))
	}
}

// goImport is what an import path leads to.
type goImport struct {
	packages []*goPackage
	groups   []*group
}

// goImports resolves import paths, each only once.
type goImports struct {
	roots      []importRoot
	anyPackage *group
	known      map[string]goImport
}

// resolve finds every directory that an import path may mean.
func (g *goImports) resolve(importPath string) goImport {
	found, ok := g.known[importPath]
	if ok {
		return found
	}
	inDoubt := false
	for _, root := range g.roots {
		if !pathglob.Within(importPath, root.prefix) {
			continue
		}
		switch d := root.dir.lookup("." + importPath[len(root.prefix):]); {
		case d == nil:
			inDoubt = true
		case d.goPackage != nil:
			found.packages = append(found.packages, d.goPackage)
			found.groups = append(found.groups, d.goPackage.sources, d.owner) // it has an owner if it lies in testdata
		default:
			found.groups = append(found.groups, g.anyPackage, d.owner)
		}
	}
	if inDoubt && len(found.packages) == 0 {
		// The package is generated and ignored, outside the tree, or gone. It may import any other.
		found.groups = append(found.groups, g.anyPackage)
	}
	g.known[importPath] = found
	return found
}
