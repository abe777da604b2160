package split

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// member is a package of an npm, pnpm or Cargo workspace. It owns its directory.
type member struct {
	dir      *dir
	name     string
	manifest facts
	group    *group
}

// workspace links members by their manifests and by their source text.
type workspace struct {
	*builder
	top     *dir
	members []*member
	byDir   map[*dir]*member
	byName  map[string][]*member
	// manifests reads a member's manifest, and sources the other files that are looked into.
	manifests, sources parser
}

func (b *builder) newWorkspace(top *dir, manifests, sources parser) *workspace {
	return &workspace{builder: b, top: top, manifests: manifests, sources: sources, byDir: map[*dir]*member{}, byName: map[string][]*member{}}
}

// readStrictly fails for a manifest whose facts may be incomplete.
func (b *builder) readStrictly(d *dir, p parser) (facts, error) {
	found := b.reader.read(d, p)
	if problem := found.first(factDoubt); problem != "" {
		return nil, errors.New(d.join(problem))
	}
	return found, nil
}

// addListed adds the directories with a manifest that the workspace's patterns choose.
func (w *workspace) addListed(patterns facts) error {
	chosen, refused := patterns.texts(factMember), patterns.texts(factNotMember)
	for _, pattern := range chosen {
		if hasPathPrefix(path.Clean(pattern), "..") {
			return errors.New("the workspace has members outside its directory: " + pattern)
		}
	}
	for d := range w.top.all() {
		if d == w.top || !d.has(w.manifests.id) || strings.Contains("/"+d.path+"/", "/node_modules/") {
			continue
		}
		relative := d.relativeTo(w.top)
		if !matchesAny(chosen, relative) || matchesAny(refused, relative) {
			continue
		}
		if err := w.add(d); err != nil {
			return err
		}
	}
	return nil
}

func matchesAny(patterns []string, dirPath string) bool {
	for _, pattern := range patterns {
		if match, _ := doublestar.Match(path.Clean(pattern), dirPath); match {
			return true
		}
	}
	return false
}

func (w *workspace) add(d *dir) error {
	manifest, err := w.readStrictly(d, w.manifests)
	if err != nil {
		return err
	}
	m := &member{dir: d, name: manifest.first(factName), manifest: manifest, group: w.newGroup()}
	w.members = append(w.members, m)
	w.byDir[d] = m
	w.byName[m.name] = append(w.byName[m.name], m)
	w.anyPackage.use(m.group)
	return nil
}

// link gives each member its directory and its dependencies.
func (w *workspace) link() {
	for d := range w.top.all() {
		switch m := w.byDir[d]; {
		case d == w.top, d.owner != nil && m == nil: // a crate at the top owns only some directories
		case m == nil:
			d.owner = d.parent.owner
		default:
			d.owner = m.group
			// Tools look for tests below a package, and for settings above it.
			if outer := d.parent.owner; outer != nil {
				outer.use(m.group)
				m.group.use(outer)
			}
		}
	}
	owned := map[*group][]*dir{}
	for d := range w.top.all() {
		owned[d.owner] = append(owned[d.owner], d)
	}
	for _, m := range w.members {
		w.useDeclared(m.group, m.dir, m.manifest)
		w.useMentioned(m, owned[m.group])
	}
	w.useLinkTargets()
	w.useCommandPaths()
}

// useDeclared makes user depend on the members that the manifest in d names.
func (w *workspace) useDeclared(user *group, d *dir, manifest facts) {
	w.useNamed(user, manifest)
	for _, relative := range manifest.texts(factDependencyDir) {
		if m := w.byDir[d.lookup(relative)]; m != nil {
			user.use(m.group)
		} else {
			user.use(w.anyPackage) // a package outside the workspace may use any member
		}
	}
}

func (w *workspace) useNamed(user *group, found facts) {
	for _, name := range found.texts(factImport) {
		for _, m := range w.byName[name] {
			user.use(m.group)
		}
	}
}

// useMentioned makes a member depend on those that its files import or name by
// a relative path, whether or not its manifest says so. It follows such paths
// through directories that belong to no member.
func (w *workspace) useMentioned(m *member, owned []*dir) {
	followed := map[*dir]bool{}
	usePaths := func(from *dir, found facts) {
		for _, mentioned := range found.texts(factPath) {
			// A path starts at its file or, failing that, at the package, where tests are run.
			for _, base := range []*dir{from, m.dir} {
				d, rest := w.root.nearest(path.Join(base.path, mentioned))
				m.group.use(d.owner)
				if rest != "" && !d.hasStem(rest) {
					continue
				}
				if d.owner == nil && !followed[d] {
					followed[d] = true
					owned = append(owned, d)
				}
				break
			}
		}
	}
	usePaths(m.dir, m.manifest)
	for i := 0; i < len(owned); i++ {
		found := w.reader.read(owned[i], w.sources)
		if found.first(factDoubt) != "" {
			m.group.use(w.anyPackage)
		}
		w.useNamed(m.group, found)
		usePaths(owned[i], found)
	}
}

// outwardPaths adds the paths in a text that lead to a parent directory and on from there.
func outwardPaths(found *facts, text []byte) {
	for _, mentioned := range mentionedPaths(text, "..") {
		clean := path.Clean(mentioned)
		if strings.HasPrefix(clean, "../") && path.Base(clean) != ".." {
			found.add(factPath, clean)
		}
	}
}
