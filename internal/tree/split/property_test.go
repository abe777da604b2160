package split

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// modelFile is a Go file, with what it makes a test binary read.
type modelFile struct {
	imports []string
	// reads names a package whose test data it opens.
	reads string
	// builds says that it runs `go build` on any package.
	builds  bool
	version int
}

// model maps the paths of a module's files to what they do.
type model map[string]modelFile

var modelPackages = []string{"a", "b", "c", "c/d", "e"}

func (m model) project() project {
	files := project{"go.mod": "module m"}
	for name, file := range m {
		text := "package p\n"
		for _, imported := range file.imports {
			text += fmt.Sprintf("import _ %q\n", "m/"+imported)
		}
		if file.builds {
			text += "import \"os/exec\"\n"
		}
		if file.reads != "" {
			text += fmt.Sprintf("var _ = open(%q)\n", strings.Repeat("../", strings.Count(name, "/"))+file.reads+"/testdata/x")
		}
		files[name] = text + fmt.Sprintln("// version", file.version)
	}
	return files
}

// seenBy returns the content of all that a package's tests can observe.
func (m model) seenBy(pkg string) map[string]string {
	texts, seen := m.project(), map[string]string{}
	var open func(name string)
	build := func(pkg string) {
		open(pkg + "/a.go")
		open(pkg + "/b_linux.go")
	}
	open = func(name string) {
		file, exists := m[name]
		if _, done := seen[name]; done || !exists {
			return
		}
		seen[name] = texts[name]
		for _, imported := range file.imports {
			build(imported)
		}
		if file.reads != "" {
			open(file.reads + "/testdata/x")
		}
		for _, other := range modelPackages {
			if file.builds {
				build(other)
			}
		}
	}
	build(pkg)
	for _, name := range []string{pkg + "/a_test.go", pkg + "/testdata/x", "docs/x"} {
		open(name)
	}
	return seen
}

func (m model) editAtRandom(t *rapid.T) {
	somePackage := rapid.SampledFrom(modelPackages)
	name := somePackage.Draw(t, "package") + rapid.SampledFrom([]string{"/a.go", "/b_linux.go", "/a_test.go", "/testdata/x"}).Draw(t, "file")
	file := modelFile{version: rapid.IntRange(0, 2).Draw(t, "version")}
	switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
	case kind == 0:
		name = "docs/x"
	case kind == 1:
		delete(m, name)
		return
	case kind == 2 && isGoTest(name):
		file.builds = true
	case kind == 3 && isGoFile(name):
		file.reads = somePackage.Draw(t, "reads")
	case isGoFile(name):
		file.imports = rapid.SliceOfN(somePackage, 0, 2).Draw(t, "imports")
	}
	m[name] = file
}

func TestAPartWithTheSameDigestSeesTheSameFiles(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		m := model{}
		type state struct{ part, digest string }
		earlier := map[state]map[string]string{}
		for range rapid.IntRange(10, 60).Draw(t, "edits") {
			m.editAtRandom(t)
			graph := m.project().load(Request{Tool: Go})
			for _, part := range graph.Parts {
				seen, inputs := m.seenBy(part.Dir), slices.Collect(graph.Inputs(part))
				if then, ok := earlier[state{part.Name, part.Digest}]; ok && !maps.Equal(then, seen) {
					t.Fatalf("%s has the same digest, but saw %q and now sees %q", part.Name, then, seen)
				}
				earlier[state{part.Name, part.Digest}] = seen
				for name := range seen {
					if !slices.Contains(inputs, name) {
						t.Fatalf("%s sees %s, which is not among its inputs", part.Name, name)
					}
				}
			}
		}
	})
}
