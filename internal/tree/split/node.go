package split

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	nodeManifest = "package.json"
	pnpmManifest = "pnpm-workspace.yaml"
)

func (b *builder) findNodePackages() error {
	manifests := fileParser(nodeManifest, parsePackageJSON)
	lister, flag := manifests, "--workspace="
	if b.Tool == PNPM {
		lister, flag = fileParser(pnpmManifest, parsePnpmWorkspace), "--filter="
	}
	top := b.root.lookup(b.request.Dir)
	if top == nil || !top.has(lister.id) {
		return fmt.Errorf("found no %s in %q", lister.id, b.request.Dir)
	}
	patterns, err := b.readStrictly(top, lister)
	if err != nil {
		return err
	}
	rootManifest, err := b.readStrictly(top, manifests)
	if err != nil {
		return err
	}
	w := b.newWorkspace(top, manifests, language{name: "node", isSource: isNodeSource, parse: parseNodeSource})
	if err := w.addListed(patterns); err != nil {
		return err
	}
	w.link()
	// What the root depends on, such as a lint preset, serves every package.
	w.useDeclared(b.shared, top, rootManifest)
	w.useTopSettings()
	w.useAliases()
	for _, m := range w.members {
		name := m.name
		if len(w.byName[name]) > 1 || !isPlainNodeName(name) {
			name = "./" + m.dir.relativeTo(top)
		}
		b.addPart(Part{Name: name, Dir: m.dir.path, argument: flag + name, group: m.group})
	}
	return nil
}

// isPlainNodeName is false for a name that npm or pnpm could take for a path or a pattern.
func isPlainNodeName(name string) bool {
	return name != "" && wordEnd([]byte(name)) == len(name) && name[0] != '.' && !strings.HasSuffix(name, "...")
}

// memberList is the workspaces field: a list, or an object with one under "packages".
type memberList []string

func (l *memberList) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*[]string)(l))
	}
	var object struct{ Packages []string }
	err := json.Unmarshal(data, &object)
	*l = object.Packages
	return err
}

func parsePackageJSON(text []byte) (facts, error) {
	var manifest struct {
		Name                                                                  string
		Workspaces                                                            memberList
		Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &manifest); err != nil {
		return nil, err
	}
	found := memberFacts(manifest.Workspaces)
	found.add(factName, manifest.Name)
	for _, dependencies := range []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.PeerDependencies, manifest.OptionalDependencies} {
		for name, version := range dependencies {
			found.add(factImport, name)
			addNodeVersion(&found, version)
		}
	}
	return append(found, outwardPaths(text)...), nil
}

// addNodeVersion notes a version that names another package or a directory, as
// "workspace:other@*" and "file:../other" do.
func addNodeVersion(found *facts, version string) {
	protocol, rest, ok := strings.Cut(version, ":")
	switch {
	case strings.HasSuffix(version, ".tgz"):
	case !ok && strings.HasPrefix(version, "."):
		found.add(factDependencyDir, version)
	case protocol == "file" || protocol == "link" || protocol == "workspace" && strings.HasPrefix(rest, "."):
		found.add(factDependencyDir, rest)
	case protocol == "workspace" || protocol == "npm":
		if at := strings.LastIndex(rest, "@"); at > 0 {
			rest = rest[:at]
		}
		found.add(factImport, rest)
	}
}

func parsePnpmWorkspace(text []byte) (facts, error) {
	var manifest struct{ Packages []string }
	err := yaml.Unmarshal(text, &manifest)
	return memberFacts(manifest.Packages), err
}

func memberFacts(patterns []string) facts {
	var found facts
	for _, pattern := range patterns {
		if refused, ok := strings.CutPrefix(pattern, "!"); ok {
			found.add(factNotMember, refused)
		} else {
			found.add(factMember, pattern)
		}
	}
	return found
}
