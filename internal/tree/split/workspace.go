package split

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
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
	// manifests reads a member's manifest, sources its other files, and
	// sharedSources those of no member.
	manifests, sources, sharedSources parser
}

func (b *builder) newWorkspace(top *dir, manifests parser, l language) *workspace {
	return &workspace{
		builder: b, top: top, byDir: map[*dir]*member{}, byName: map[string][]*member{},
		manifests: manifests, sources: sourceParser(l, top, false), sharedSources: sourceParser(l, top, true),
	}
}

// addListed adds the directories with a manifest that the workspace's patterns choose.
func (w *workspace) addListed(patterns facts) error {
	chosen, refused := patterns.texts(factMember), patterns.texts(factNotMember)
	for _, pattern := range chosen {
		if pathglob.Within(path.Clean(pattern), "..") {
			return errors.New("the workspace has members outside its directory: " + pattern)
		}
	}
	for d := range w.top.all() {
		if d == w.top || !d.has(w.manifests.id) || strings.Contains("/"+d.path+"/", "/node_modules/") {
			continue
		}
		relative := d.relativeTo(w.top)
		// Cargo excludes no member that is listed without a wildcard.
		isListed := w.Tool == Cargo && slices.ContainsFunc(chosen, func(pattern string) bool { return path.Clean(pattern) == relative })
		if !matchesAny(chosen, relative) || matchesAny(refused, relative) && !isListed {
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
	tracers := map[*group]*tracer{}
	for _, m := range w.members {
		w.useDeclared(m.group, m.dir, m.manifest)
		tracers[m.group] = w.newTracer(m.group, m.dir)
		tracers[m.group].useFacts(m.dir, m.manifest)
	}
	for d := range w.top.all() {
		if d.owner != nil {
			tracers[d.owner].useFacts(d, w.reader.read(d, w.sources))
		}
	}
	w.useLinkTargets()
	w.useCommand()
}

// useCommand makes every part depend on the members that the command names, as
// in `cargo run -p xtask`, and on those that its scripts use.
func (w *workspace) useCommand() {
	w.useNamed(w.shared, w.commandValues("--workspace", "-w", "--filter", "-F", "--package", "-p"))
	shared := w.newTracer(w.shared, w.top)
	for _, named := range w.commandPaths() {
		d, rest := w.root.nearest(named)
		if rest == "" {
			w.shared.use(d.owner)
		} else if d.has(rest) {
			shared.follow(named)
		}
	}
}

// useDeclared makes user depend on the members that the manifest in d names.
func (w *workspace) useDeclared(user *group, d *dir, manifest facts) {
	w.useNamed(user, manifest.texts(factImport))
	for _, relative := range manifest.texts(factDependencyDir) {
		if m := w.byDir[d.lookup(relative)]; m != nil {
			user.use(m.group)
		} else {
			user.use(w.anyPackage) // a package outside the workspace may use any member
		}
	}
}

func (w *workspace) useNamed(user *group, names []string) {
	for _, name := range names {
		for _, m := range w.byName[name] {
			user.use(m.group)
		}
	}
}
