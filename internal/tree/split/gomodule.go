package split

import (
	"errors"
	"path"
	"strings"

	"golang.org/x/mod/modfile"
)

const (
	goModFile  = "go.mod"
	goWorkFile = "go.work"
)

// goModule is a directory with a go.mod.
type goModule struct {
	dir  *dir
	path string
	// ignored are the paths of its ignore directives.
	ignored []string
	// tested says that the check's command can name the module's packages.
	tested bool
}

// importRoot says that the import paths at and below prefix are found in dir.
// That is nil for a directory outside the work tree.
type importRoot struct {
	prefix string
	dir    *dir
}

// findGoModules reads every go.mod in the tree, and the go.work that applies in start.
func (b *builder) findGoModules(start *dir) (map[*dir]*goModule, []importRoot, error) {
	modules := map[*dir]*goModule{}
	var roots []importRoot
	problems := map[*dir]string{}
	for d := range b.root.all() {
		if !d.has(goModFile) {
			continue
		}
		found := b.reader.read(d, fileParser(goModFile, parseGoMod))
		modules[d] = &goModule{dir: d, path: found.first(factName), ignored: found.texts(factNotMember)}
		problems[d] = found.first(factDoubt)
		if modules[d].path != "" {
			roots = append(roots, importRoot{modules[d].path, d})
		}
		roots = append(roots, replacements(d, found)...)
	}
	tested := []*dir{start.above(goModFile)}
	if work := start.above(goWorkFile); work != nil {
		found, err := b.readStrictly(work, fileParser(goWorkFile, parseGoWork))
		if err != nil {
			return nil, nil, err
		}
		roots = append(roots, replacements(work, found)...)
		for _, used := range found.texts(factMember) {
			tested = append(tested, work.lookup(used))
		}
	}
	for _, d := range tested {
		if problems[d] != "" {
			return nil, nil, errors.New(d.join(problems[d]))
		}
		if module := modules[d]; module != nil {
			module.tested = true
		}
	}
	return modules, roots, nil
}

// modulePatterns returns the patterns for all tested packages at and below start.
// The go command stops at the edge of a module, so each has its own.
func modulePatterns(modules map[*dir]*goModule, start *dir) []string {
	var patterns []string
	if start.above(goModFile) != nil {
		patterns = append(patterns, "./...")
	}
	for d := range start.all() {
		if module := modules[d]; module != nil && module.tested && d != start {
			patterns = append(patterns, "./"+d.relativeTo(start)+"/...")
		}
	}
	return patterns
}

func replacements(d *dir, found facts) []importRoot {
	var roots []importRoot
	for _, alias := range found.texts(factAlias) {
		prefix, target, _ := strings.Cut(alias, " ")
		root := importRoot{prefix: prefix}
		if !path.IsAbs(target) {
			root.dir = d.lookup(target)
		}
		roots = append(roots, root)
	}
	return roots
}

// ignores reports whether an ignore directive keeps a directory out of ./... .
func (m *goModule) ignores(d *dir) bool {
	below := "/" + d.relativeTo(m.dir) + "/"
	for _, ignored := range m.ignored {
		name := "/" + path.Clean(ignored) + "/"
		anchored := strings.HasPrefix(ignored, "./")
		if strings.HasPrefix(below, name) || !anchored && strings.Contains(below, name) {
			return true
		}
	}
	return false
}

func parseGoMod(text []byte) (facts, error) {
	file, err := modfile.Parse(goModFile, text, func(_, version string) (string, error) { return version, nil })
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, errors.New("it has no module line")
	}
	found := replaceFacts(file.Replace)
	found.add(factName, file.Module.Mod.Path)
	for _, ignore := range file.Ignore {
		found.add(factNotMember, ignore.Path)
	}
	return found, nil
}

func parseGoWork(text []byte) (facts, error) {
	file, err := modfile.ParseWork(goWorkFile, text, nil)
	if err != nil {
		return nil, err
	}
	found := replaceFacts(file.Replace)
	for _, use := range file.Use {
		found.add(factMember, strings.ReplaceAll(use.Path, `\`, "/"))
	}
	return found, nil
}

func replaceFacts(replaces []*modfile.Replace) facts {
	var found facts
	for _, replace := range replaces {
		if replace.New.Version == "" {
			found.add(factAlias, replace.Old.Path+" "+strings.ReplaceAll(replace.New.Path, `\`, "/"))
		}
	}
	return found
}
