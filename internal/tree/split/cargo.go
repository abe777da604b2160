package split

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/BurntSushi/toml"
)

const cargoManifest = "Cargo.toml"

// rootCrateDirs are what a crate at the top of its workspace owns. The rest
// there, such as Cargo.lock and docs/, counts for every part.
var rootCrateDirs = [...]string{"src", "tests", "benches", "examples"}

func (b *builder) findCrates() error {
	manifests := fileParser(cargoManifest, parseCargoManifest)
	top := b.root.lookup(b.request.Dir)
	if top == nil || !top.has(cargoManifest) {
		return fmt.Errorf("found no %s in %q", cargoManifest, b.request.Dir)
	}
	root, err := b.readStrictly(top, manifests)
	if err != nil {
		return err
	}
	if !root.has(factFlag, flagWorkspace) && top.parent.above(cargoManifest) != nil {
		return fmt.Errorf("%q is not the top of its workspace", b.request.Dir)
	}
	isRust := func(name string) bool { return strings.HasSuffix(name, ".rs") }
	w := b.newWorkspace(top, manifests, language{name: "rust", isSource: isRust, parse: parseRust})
	if err := errors.Join(w.addRootCrate(root), w.addListed(root)); err != nil {
		return err
	}
	if err := w.addPathDependencies(root); err != nil {
		return err
	}
	w.link()
	if rootCrate := w.byDir[top]; rootCrate != nil {
		w.newTracer(rootCrate.group, top).follow(top.join("build.rs"))
	}
	for _, m := range w.members {
		if m.name == "" || len(w.byName[m.name]) > 1 {
			return errors.New(m.dir.join(cargoManifest) + " has no package name of its own")
		}
		b.addPart(Part{Name: m.name, Dir: m.dir.relativeTo(b.root), argument: "--package=" + m.name, group: m.group})
	}
	// A patch applies to crates from the registry too, and any member may use those.
	for _, patched := range root.texts(factPatchDir) {
		if m := w.byDir[top.lookup(patched)]; m != nil {
			b.shared.use(m.group)
		}
	}
	return nil
}

func (w *workspace) addRootCrate(root facts) error {
	if root.first(factName) == "" {
		return nil
	}
	if err := w.add(w.top); err != nil {
		return err
	}
	for _, name := range rootCrateDirs {
		if d := w.top.byName[name]; d != nil {
			d.owner = w.byDir[w.top].group
		}
	}
	return nil
}

// addPathDependencies resolves the dependencies that members inherit from the
// workspace. As in Cargo, one that lies in the workspace's directory is a member.
func (w *workspace) addPathDependencies(root facts) error {
	inherited := map[string]string{}
	for _, alias := range root.texts(factAlias) {
		name, target, _ := strings.Cut(alias, " ")
		inherited[name] = target
	}
	for i := 0; i < len(w.members); i++ {
		m := w.members[i]
		toTop := ""
		for d := m.dir; d != w.top; d = d.parent {
			toTop += "../"
		}
		for _, name := range m.manifest.texts(factImport) {
			if target, ok := inherited[name]; ok {
				m.manifest.add(factDependencyDir, toTop+target)
			}
		}
		for _, relative := range m.manifest.texts(factDependencyDir) {
			d := m.dir.lookup(relative)
			if !root.has(factFlag, flagWorkspace) || !d.within(w.top) || w.byDir[d] != nil || !d.has(cargoManifest) {
				continue
			}
			if matchesAny(root.texts(factNotMember), d.relativeTo(w.top)) {
				continue
			}
			if err := w.add(d); err != nil {
				return err
			}
		}
	}
	return nil
}

// flagWorkspace marks a manifest with a [workspace] table.
const flagWorkspace = "workspace"

// cargoDependency is a version, or a table that may rename the crate or give its directory.
type cargoDependency struct{ crate, dir string }

// UnmarshalTOML implements toml.Unmarshaler.
func (d *cargoDependency) UnmarshalTOML(value any) error {
	table, _ := value.(map[string]any)
	d.crate, _ = table["package"].(string)
	d.dir, _ = table["path"].(string)
	d.dir = strings.ReplaceAll(d.dir, `\`, "/")
	return nil
}

type cargoDependencies map[string]cargoDependency

// cargoTables are the dependencies of a crate, or of one of its targets.
type cargoTables struct {
	Normal   cargoDependencies `toml:"dependencies"`
	Dev      cargoDependencies `toml:"dev-dependencies"`
	Build    cargoDependencies `toml:"build-dependencies"`
	OldDev   cargoDependencies `toml:"dev_dependencies"`
	OldBuild cargoDependencies `toml:"build_dependencies"`
}

func (t cargoTables) addTo(found *facts) {
	for _, dependencies := range []cargoDependencies{t.Normal, t.Dev, t.Build, t.OldDev, t.OldBuild} {
		for name, dependency := range dependencies {
			found.add(factImport, name)
			if dependency.crate != "" {
				found.add(factImport, dependency.crate)
			}
			if dependency.dir != "" {
				found.add(factDependencyDir, dependency.dir)
			}
		}
	}
}

func parseCargoManifest(text []byte) (facts, error) {
	var manifest struct {
		cargoTables
		Package   struct{ Name string }
		Target    map[string]cargoTables
		Patch     map[string]cargoDependencies
		Replace   cargoDependencies
		Workspace *struct {
			Members, Exclude []string
			Dependencies     cargoDependencies
		}
	}
	if err := toml.Unmarshal(text, &manifest); err != nil {
		return nil, err
	}
	var found facts
	found.add(factName, manifest.Package.Name)
	manifest.addTo(&found)
	for _, target := range manifest.Target {
		target.addTo(&found)
	}
	patches := []cargoDependencies{manifest.Replace}
	for _, patch := range manifest.Patch {
		patches = append(patches, patch)
	}
	for _, patch := range patches {
		for _, dependency := range patch {
			if dependency.dir != "" {
				found.add(factPatchDir, dependency.dir)
			}
		}
	}
	if workspace := manifest.Workspace; workspace != nil {
		found.add(factFlag, flagWorkspace)
		for _, member := range workspace.Members {
			found.add(factMember, member)
		}
		for _, excluded := range workspace.Exclude {
			found.add(factNotMember, path.Join(excluded, "**"))
		}
		for name, dependency := range workspace.Dependencies {
			if dependency.dir != "" {
				found.add(factAlias, name+" "+dependency.dir)
			}
		}
	}
	return append(found, outwardPaths(text)...), nil
}

// parseRust doubts a file that starts cargo, which may build any crate.
func parseRust(_ string, text []byte) facts {
	var found facts
	if containsAny(text, `new("cargo")`, `("CARGO")`, "escargot::") {
		found.add(factDoubt, "it starts cargo")
	}
	return found
}
