package split

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// project maps paths to contents. "-> TARGET" is a symlink, "(ignored)" an
// ignored file, and a text that ends in "// excluded" is no input.
type project map[string]string

func (p project) with(more project) project {
	joined := maps.Clone(p)
	maps.Copy(joined, more)
	return joined
}

func (p project) load(request Request) *Graph {
	files := fstest.MapFS{}
	request.Tree, request.Files, request.Root = &Tree{}, files, "/tree"
	for _, name := range slices.Sorted(maps.Keys(p)) {
		text, isLink := strings.CutPrefix(p[name], "-> ")
		file := File{Item: merkle.Item{Name: path.Base(name), Type: merkle.File, Sum: sha256.Sum256([]byte(text))}}
		file.Input = !strings.HasSuffix(text, "// excluded")
		files[name] = &fstest.MapFile{Data: []byte(text)}
		switch {
		case isLink:
			file.Type, files[name].Mode = merkle.Symlink, fs.ModeSymlink
		case text == "(ignored)":
			file = File{Item: merkle.Item{Name: file.Name}, Ignored: true}
		}
		request.Tree.Add(path.Dir(name), []File{file})
	}
	return Load(request)
}

func names(parts []Part) string {
	var all []string
	for _, part := range parts {
		all = append(all, part.Name)
	}
	return strings.Join(all, " ")
}

func staleParts(before, after *Graph) []Part {
	var stale []Part
	for _, part := range after.Parts {
		if old, _ := before.Part(part.Name); old.Digest != part.Digest {
			stale = append(stale, part)
		}
	}
	return stale
}

// edit says which parts an edit of a file, or a new file, makes stale.
type edit struct {
	name    string
	more    project
	request Request
	file    string
	want    string
}

func testEdits(t *testing.T, tool Tool, base project, edits []edit) {
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			e.request.Tool = tool
			files := base.with(e.more)
			before := files.load(e.request)
			after := files.with(project{e.file: files[e.file] + "\n"}).load(e.request)
			if before.Unsplit != nil {
				t.Fatal(before.Unsplit)
			}
			if got := names(staleParts(before, after)); got != e.want {
				t.Errorf("stale: got %q, want %q", got, e.want)
			}
			if got := names(after.Reached([]string{e.file})); got != e.want {
				t.Errorf("reached: got %q, want %q", got, e.want)
			}
		})
	}
}

var goProject = project{
	"go.mod":              "module example.com/m\n",
	"core/core.go":        "package core",
	"core/core_test.go":   "package core",
	"core/testdata/a.txt": "a",
	"api/api.go":          `package api; import "example.com/m/core"`,
	"cli/cli.go":          "package cli",
	"cli/cli_test.go":     "package cli",
}

func TestGoEdits(t *testing.T) {
	const all = "./api ./cli ./core"
	cliTest := func(text string) project { return project{"cli/cli_test.go": "package cli; " + text} }
	cliSource := func(text string) project { return project{"cli/cli.go": "package cli; " + text} }
	testEdits(t, Go, goProject, []edit{
		{name: "source", file: "core/core.go", want: "./api ./core"},
		{name: "importer", file: "api/api.go", want: "./api"},
		{name: "test", file: "core/core_test.go", want: "./core"},
		{name: "test data", file: "core/testdata/a.txt", want: "./core"},
		{name: "first test data", file: "cli/testdata/deep/x.go", want: "./cli"},
		{name: "file of no package", file: "schemas/a.json", want: all},
		{name: "other file in a package", file: "core/query.sql", want: all},
		{name: "go.mod", file: "go.mod", want: all},
		{name: "file that go passes over", file: "core/_old.go", want: all},
		{name: "vendored", more: project{"vendor/x.org/y/y.go": "package y"}, file: "vendor/x.org/y/y.go", want: all},
		{name: "import of a test", more: cliTest(`import "example.com/m/api"`), file: "core/core.go", want: all},
		{name: "a test's import is not passed on", more: project{"core/core_test.go": `package core; import "example.com/m/cli"`}, file: "cli/cli.go", want: "./cli ./core"},
		{name: "build tags", more: project{"cli/x.go": "//go:build never\n\npackage cli; import \"example.com/m/core\""}, file: "core/core.go", want: all},
		{name: "cycle across platforms", more: project{"core/x_plan9.go": `package core; import "example.com/m/api"`}, file: "api/api.go", want: "./api ./core"},
		{name: "cgo", more: cliSource(`import "C"`), file: "api/api.go", want: "./api ./cli"},
		{name: "syntax error", more: cliSource(`import (`), file: "api/api.go", want: "./api ./cli"},
		{name: "ignored source", more: project{"cli/gen.go": "(ignored)"}, file: "api/api.go", want: "./api ./cli"},
		{name: "ignored package", more: cliSource(`import "example.com/m/gen"`), file: "api/api.go", want: "./api ./cli"},
		{name: "through an excluded package", more: cliSource(`import "example.com/m/docs"`).with(project{"docs/d.go": `package docs; import "example.com/m/core" // excluded`}), file: "core/core.go", want: all + " ./docs"},
		{name: "test starts programs", more: cliTest(`import "os/exec"`), file: "api/api.go", want: "./api ./cli"},
		{name: "which leaves other tests out", more: cliTest(`import "os/exec"`), file: "core/core_test.go", want: "./core"},
		{name: "os.StartProcess", more: cliTest(`var _ = os.StartProcess("x")`), file: "api/api.go", want: "./api ./cli"},
		{name: "helper starts programs", more: cliTest(`import "example.com/m/help"`).with(project{"help/h.go": `package help; import "os/exec"`}), file: "api/api.go", want: "./api ./cli"},
		{name: "product starts programs", more: cliSource(`import "os/exec"`).with(project{"main.go": `package main; import "example.com/m/cli"`}), file: "api/api.go", want: "./api"},
		{name: "test runs go through the product", more: cliSource(`import "os/exec"`).with(cliTest(`var _ = run("go", "build")`)).with(project{"main.go": `package main; import "example.com/m/cli"`}), file: "api/api.go", want: "./api ./cli"},
		{name: "test imports what runs go, as a command does", more: cliTest(`import "example.com/m/help"`).with(project{"help/h.go": `package help; import "os/exec"; var _ = exec.Command("go", "build")`, "main.go": `package main; import "example.com/m/help"`}), file: "api/api.go", want: "./api ./cli"},
		{name: "embedded test data", more: project{"core/e.go": "package core\n//go:embed \"all:test*\"\nvar e embed.FS"}, file: "core/testdata/a.txt", want: "./api ./core"},
		{name: "a comment on embedding", more: project{"core/e.go": "package core // See //go:embed."}, file: "core/core_test.go", want: "./core"},
		{name: "embedded package", more: cliSource("\n//go:embed a.txt tmpl\n").with(project{"cli/tmpl/t.go": "package t"}), file: "cli/tmpl/t.go", want: "./cli ./cli/tmpl"},
		{name: "another's test data", more: cliTest(`var _ = read("name", "../core/testdata/a.txt")`), file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "joined path", more: cliTest(`var _ = filepath.Join("..", "core", "testdata", name)`), file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "path from the root", more: cliTest(`var _ = filepath.Join(root, "core/testdata")`), file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "list of paths", more: cliTest(`var _ = []string{"../api/testdata/x", "../core/testdata/a.txt"}`), file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "path before another argument", more: cliTest(`var _ = grep("../core/core.go", "word")`), file: "core/core.go", want: all},
		{name: "path over several lines", more: cliTest("var _ = filepath.Join(\n\t`..`,\n\t`core`,\n\t`testdata`,\n)"), file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "path in another letter case", more: cliTest(`var _ = read("../Core/testdata/a.txt")`), file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "another's directory", more: cliTest(`var _ = os.DirFS("../core")`), file: "core/core_test.go", want: "./cli ./core"},
		{name: "source from the root", more: cliTest(`var _ = filepath.Join(root, "api", "api.go")`), file: "api/api.go", want: "./api ./cli"},
		{name: "the root alone names no file", more: cliTest(`var _ = os.Chdir("../")`), file: "api/api.go", want: "./api"},
		{name: "test data of the root", more: cliTest(`var _ = filepath.Join(root, "testdata", name)`).with(project{"m.go": "package m", "testdata/x": ""}), file: "testdata/x", want: ". ./cli"},
		{name: "own test data comes first", more: cliTest(`var _ = read("testdata/x")`).with(project{"m.go": "package m", "testdata/x": "", "cli/testdata/x": ""}), file: "testdata/x", want: "."},
		{name: "test walks the source", more: cliTest(`var _ = filepath.WalkDir("..", visit(".go"))`), file: "core/core_test.go", want: "./cli ./core"},
		{name: "symlink on the way", more: project{"cli/testdata/l": "-> ../../core/testdata/m", "core/testdata/m": "-> ../../go.mod"}, file: "core/testdata/m", want: "./cli ./core"},
		{name: "absolute symlink", more: project{"cli/testdata/l": "-> /tree/core/testdata"}, file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "import path in the command", request: Request{Command: []string{"go run example.com/m/cli {packages}"}}, file: "cli/cli.go", want: all},
		{name: "pattern in the command", request: Request{Command: []string{"go test -coverpkg=./cli/... {packages}"}}, file: "cli/cli.go", want: all},
		{name: "directory of the command", request: Request{Command: []string{"(cd cli && go run .) && go test {packages}"}}, file: "cli/cli.go", want: all},
		{name: "file in the command", more: project{"gen.go": "package main"}, request: Request{Command: []string{"go run gen.go && go test {packages}"}}, file: "gen.go", want: ". " + all},
		{name: "a subcommand is no package", more: project{"test/t.go": "package t"}, request: Request{Command: []string{"go test {packages}"}}, file: "test/t.go", want: "./test"},
		{name: "symlink", more: project{"cli/testdata/l": "-> ../../core/testdata"}, file: "core/testdata/a.txt", want: "./cli ./core"},
		{name: "shared symlink", more: project{"l": "-> m", "m": "-> core/core_test.go"}, file: "core/core_test.go", want: all},
		{name: "endless symlink", more: project{"l": "-> l"}, file: "api/api.go", want: "./api"},
		{name: "extra input", request: Request{Shared: []string{"core/testdata"}}, file: "core/testdata/a.txt", want: all},
		{name: "package in the command", request: Request{Command: []string{"go run ./cli {packages}"}}, file: "cli/cli.go", want: all},
		{name: "other module", more: project{"sub/go.mod": "module sub", "sub/s.go": "package s"}, file: "sub/s.go", want: all},
		{name: "back from a replaced module", more: cliSource(`import "x.org/y"`).with(project{
			"go.mod": "module example.com/m\nreplace x.org/y => ./sub", "sub/go.mod": "module sub", "sub/s.go": `package s; import "example.com/m/api"`,
		}), file: "api/api.go", want: "./api ./cli"},
		{name: "go.work", more: project{
			"go.work": "use (\n.\n./sub\n)", "sub/go.mod": "module sub", "sub/s.go": `package s; import "example.com/m/api"`,
		}, file: "api/api.go", want: "./api ./sub"},
		{name: "ignore directive", more: project{"go.mod": "module example.com/m\nignore ./cli"}, file: "cli/cli.go", want: "./api ./core"},
		{name: "check in a directory", request: Request{Dir: "api"}, file: "core/core_test.go", want: "."},
	})
}

var npmProject = project{
	"package.json":              `{"workspaces": ["packages/*", "!packages/old"]}`,
	"pnpm-workspace.yaml":       "packages:\n  - ./packages/*\n  - '!**/old'\n",
	"packages/a/package.json":   `{"name": "@x/a"}`,
	"packages/a/src/index.js":   "",
	"packages/b/package.json":   `{"name": "b", "devDependencies": {"@x/a": "*"}}`,
	"packages/c/package.json":   `{"name": "c"}`,
	"packages/old/package.json": `{"name": "old"}`,
}

func TestNodeEdits(t *testing.T) {
	const all, source = "@x/a b c", "packages/a/src/index.js"
	needs := func(version string) project {
		return project{"packages/c/package.json": `{"name": "c", "dependencies": {"z": "` + version + `"}}`}
	}
	for _, tool := range []Tool{NPM, PNPM} {
		testEdits(t, tool, npmProject, []edit{
			{name: "dependency", file: source, want: "@x/a b"},
			{name: "new file", file: "packages/b/new/x.md", want: "b"},
			{name: "manifest", file: "packages/c/package.json", want: all},
			{name: "no member", file: "packages/old/x.js", want: all},
			{name: "alias", more: needs("workspace:@x/a@*"), file: source, want: all},
			{name: "directory", more: needs("file:../b"), file: source, want: all},
			{name: "directory of no member", more: needs("link:../old"), file: source, want: all},
			{name: "undeclared import", more: project{"packages/c/i.ts": `import { x } from '@x/a/sub'`}, file: source, want: all},
			{name: "relative import", more: project{"packages/c/t/i.js": `require("../../a/src")`}, file: source, want: all},
			{name: "own file named like a package", more: project{"packages/c/t/i.js": `require("../a")`, "packages/c/a.js": ""}, file: source, want: "@x/a b"},
			{name: "through a shared script", more: project{"packages/c/i.js": `require("../../lib/x")`, "lib/x.js": `require("b")`}, file: source, want: all},
			{name: "script", more: project{"packages/c/package.json": `{"name": "c", "scripts": {"test": "node ../a/src/index.js"}}`}, file: source, want: all},
			{name: "build output", more: project{"packages/c/i.js": "(ignored)"}, file: source, want: "@x/a b"},
			{name: "dependency of the root", more: project{"package.json": `{"workspaces": {"packages": ["packages/{a,b,c}"]}, "devDependencies": {"b": "*"}}`}, file: source, want: all},
			{name: "cycle", more: project{"packages/a/package.json": `{"name": "@x/a", "peerDependencies": {"b": "*"}}`}, file: "packages/b/x.js", want: "@x/a b"},
			{name: "no name", more: project{"packages/d/package.json": `{}`}, file: "packages/d/x.js", want: "./packages/d"},
			{name: "list of paths", more: project{"packages/c/i.js": `["../c/x", "../a/src/index.js"]`}, file: source, want: all},
			{name: "path over several lines", more: project{"packages/c/i.js": "join(\n  __dirname,\n  '..',\n  'a',\n)"}, file: source, want: all},
			{name: "path from the top", more: project{"packages/c/i.js": "read(`${root}/packages/a/src/index.js`)"}, file: source, want: all},
			{name: "path through node_modules", more: project{"packages/c/i.js": `read("../../node_modules/b/x")`}, file: source, want: all},
			{name: "directory of all packages", more: project{"packages/c/i.js": `readdirSync("../../packages")`}, file: source, want: all},
			{name: "scoped name anywhere", more: project{"packages/c/.babelrc": `{"presets": ["@x/a"]}`}, file: source, want: all},
			{name: "requireActual", more: project{"packages/c/i.js": `jest.requireActual("b")`}, file: source, want: all},
			{name: "through two shared scripts", more: project{"packages/c/i.js": `require("../../lib/x")`, "lib/x.js": `require("./deep/y")`, "lib/deep/y.js": `require("b")`}, file: source, want: all},
			{name: "shared script beside the named one", more: project{"packages/c/i.js": `require("../../lib/x")`, "lib/x.js": "", "lib/release.js": `require("b")`}, file: source, want: "@x/a b"},
			{name: "runner's settings", more: project{"jest.config.js": `({setupFiles: ["<rootDir>/packages/a/src/index.js"]})`}, file: source, want: all},
			{name: "runner's settings that list all", more: project{"jest.config.js": `({projects: ["<rootDir>/packages/*"]})`}, file: source, want: "@x/a b"},
			{name: "linter's settings", more: project{"eslint.config.js": `import "./packages/a"`}, request: Request{Command: []string{"npm run lint {packages}"}}, file: source, want: all},
			{name: "which tests do not read", more: project{"eslint.config.js": `import "./packages/a"`}, file: source, want: "@x/a b"},
			{name: "TypeScript alias", more: project{"tsconfig.base.json": `{"compilerOptions": {"baseUrl": "packages", "paths": {"~/*": ["a/src/*"],}}} // c`}, file: source, want: all},
			{name: "TypeScript alias that is the name", more: project{
				"tsconfig.json":            `{"compilerOptions": {"paths": {"@x/a/*": ["./packages/a/src/*"]}}, "references": [{"path": "./packages/a"}]}`,
				"packages/c/tsconfig.json": `{"extends": "../../tsconfig.json"}`,
			}, file: source, want: "@x/a b"},
			{name: "one TypeScript alias for all", more: project{"tsconfig.json": `{"compilerOptions": {"paths": {"@x/*": ["packages/*/src"]}}}`}, file: "packages/c/i.ts", want: all},
			{name: "which may be the name", more: project{"tsconfig.json": `{"compilerOptions": {"paths": {"*": ["packages/*/src"]}}}`}, file: "packages/c/i.ts", want: "c"},
			{name: "name in the command", request: Request{Command: []string{"npm run build --workspace=@x/a && npm test {packages}"}}, file: source, want: all},
			{name: "script in the command", more: project{"run.js": `require("b")`}, request: Request{Command: []string{"node run.js {packages}"}}, file: source, want: all},
		})
	}
}

var cargoProject = project{
	"Cargo.toml":            "[package]\nname = 'top'\n[workspace]\nmembers = ['crates/*']\nexclude = ['crates/old']\n[workspace.dependencies]\nalias = { path = 'crates/a', package = 'a' }",
	"src/main.rs":           "",
	"crates/a/Cargo.toml":   "[package]\nname = 'a'\nversion.workspace = true",
	"crates/a/src/lib.rs":   "",
	"crates/b/Cargo.toml":   "[package]\nname = 'b'\n[target.'cfg(unix)'.dev-dependencies]\nalias.workspace = true\nserde = '1'",
	"crates/old/Cargo.toml": "[package]\nname = 'old'",
}

func TestCargoEdits(t *testing.T) {
	const all, source = "a b top", "crates/a/src/lib.rs"
	testEdits(t, Cargo, cargoProject, []edit{
		{name: "inherited dependency", file: source, want: "a b"},
		{name: "top crate", file: "src/main.rs", want: "top"},
		{name: "lock file", file: "Cargo.lock", want: all},
		{name: "manifest", file: "crates/b/Cargo.toml", want: all},
		{name: "include_str", more: project{"src/x.rs": `include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/a/x"))`}, file: source, want: all},
		{name: "path dependency is a member", more: project{
			"crates/a/Cargo.toml": "[package]\nname = 'a'\n[build-dependencies]\nd = { path = '../../d' }", "d/Cargo.toml": "[package]\nname = 'd'",
		}, file: "d/src/lib.rs", want: "a b d"},
		{name: "patch", more: project{"Cargo.toml": cargoProject["Cargo.toml"] + "\n[patch.crates-io]\na = { path = 'crates/a' }"}, file: source, want: all},
		{name: "path from the top crate", more: project{"tests/t.rs": `read("crates/a/src/lib.rs")`}, file: source, want: all},
		{name: "build script of the top crate", more: project{"build.rs": `compile("crates/a/x.proto")`}, file: source, want: all},
		{name: "own path that the top has too", more: project{source: `read("src/main.rs")`}, file: "src/main.rs", want: "top"},
		{name: "test starts cargo", more: project{"tests/t.rs": `Command::new(env!("CARGO"))`}, file: source, want: all},
		{name: "crate in the command", request: Request{Command: []string{"cargo run -p a && cargo test {packages}"}}, file: source, want: all},
		{name: "a member by name is not excluded", more: project{"Cargo.toml": "[workspace]\nmembers = ['crates/old']\nexclude = ['crates']"}, file: "crates/old/x.rs", want: "old"},
	})
}

func TestOnePartStandsForAllWhereNoGraphCanBeRead(t *testing.T) {
	for _, c := range []struct {
		tool       Tool
		files      project
		part, text string
	}{
		{Go, project{"a/a.go": "package a"}, "./...", "no go.mod"},
		{Go, goProject.with(project{"go.mod": "modul"}), "./...", "go.mod could not be parsed"},
		{Go, goProject.with(project{"go.work": "use ("}), "./...", "go.work could not be parsed"},
		{NPM, npmProject.with(project{"packages/c/package.json": "{"}), "--workspaces", "packages/c/package.json"},
		{NPM, project{"package.json": "{}"}, "--workspaces", "no npm package"},
		{PNPM, npmProject.with(project{"pnpm-workspace.yaml": "packages: [../x]"}), "--recursive", "outside"},
		{Cargo, cargoProject.with(project{"crates/b/Cargo.toml": "["}), "--workspace", "crates/b/Cargo.toml"},
	} {
		graph := c.files.load(Request{Tool: c.tool})
		if names(graph.Parts) != c.part || graph.Unsplit == nil || !strings.Contains(graph.Unsplit.Error(), c.text) {
			t.Fatalf("%s: got %q and %v, want %q and %q", c.tool, names(graph.Parts), graph.Unsplit, c.part, c.text)
		}
		if got := slices.Collect(graph.Inputs(graph.Parts[0])); len(got) != len(c.files) {
			t.Errorf("%s: the part has only %q", c.tool, got)
		}
	}
}

func TestArguments(t *testing.T) {
	graph := goProject.with(project{
		"e2e/e_test.go": "//go:build e2e\n\npackage e2e", "e2e/lib/l.go": "package lib", "win/w_windows.go": "package win", "my dir/m.go": "package m",
	}).load(Request{Tool: Go})
	for wanted, want := range map[string]string{
		"./core":   "go test ./core",
		"./my dir": "go test './my dir'",
		"./e2e":    "go test ./e2e/... ./e2e/lib",
		"./win":    "go test ./api ./win/...",
	} {
		part, _ := graph.Part(wanted)
		words, selected := graph.Arguments([]Part{part})
		if got := Expand([]string{"go test {packages}"}, true, words); got[0] != want || len(selected) != len(words) {
			t.Errorf("%s: got %q for %q, want %q", wanted, got, names(selected), want)
		}
	}
	got := Expand([]string{"env", "P={packages}", "go", "{packages}"}, false, []string{"a b", "c"})
	if want := []string{"env", "P='a b' c", "go", "a b", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAListTooLongForACommandLineSelectsAll(t *testing.T) {
	files := project{"go.mod": "module m"}
	for i := range 500 {
		files[strings.Repeat("d", 200+i)+"/x.go"] = "package x"
	}
	graph := files.load(Request{Tool: Go})
	if words, selected := graph.Arguments(graph.Parts[1:]); !slices.Equal(words, []string{"./..."}) || len(selected) != 500 {
		t.Errorf("got %d words for %d parts", len(words), len(selected))
	}
}

func TestAllPackagesOfAGoWorkspaceTakeAPatternForEachModule(t *testing.T) {
	files := project{"go.work": "use (\n.\n./sub\n)", "go.mod": "module m", "m.go": "package m", "sub/go.mod": "module sub"}
	for i := range 500 {
		files["sub/"+strings.Repeat("d", 200+i)+"/x.go"] = "package x"
	}
	graph := files.load(Request{Tool: Go})
	if words, _ := graph.Arguments(graph.Parts); !slices.Equal(words, []string{"./...", "./sub/..."}) {
		t.Errorf("got %q", words)
	}
}

func TestTheCacheSparesReadingAndChangesNothing(t *testing.T) {
	request := Request{Tool: Go, Cache: cachefile.File{Path: filepath.Join(t.TempDir(), "cache")}}
	goProject.load(request)
	edited := goProject.with(project{"cli/cli.go": `package cli; import "example.com/m/api"`})
	fresh := edited.load(Request{Tool: Go})
	if stale := staleParts(fresh, edited.load(request)); len(stale) > 0 {
		t.Errorf("the cache changed %s", names(stale))
	}
	r := newReader(fstest.MapFS{}, request.Cache)
	found := r.read(fresh.root.lookup("cli"), parser{id: "go sources", reads: isGoSource})
	if !found.has(factImport, "example.com/m/api") {
		t.Errorf("the cache holds %q", found)
	}
}

func TestAFileThatChangesWhileItIsReadIsInDoubt(t *testing.T) {
	d := &dir{files: []File{{Item: merkle.Item{Name: "a.go", Type: merkle.File}}}}
	r := newReader(fstest.MapFS{"a.go": {Data: []byte("package a")}}, cachefile.File{})
	if found := r.read(d, parser{reads: isGoSource, parse: parseGo}); found.first(factDoubt) == "" || len(r.used) > 0 {
		t.Errorf("got %q, and cached %d", found, len(r.used))
	}
}

// FuzzLoad puts a text in the place of one file of a project.
func FuzzLoad(f *testing.F) {
	type place struct {
		tool  Tool
		files project
		name  string
	}
	var places []place
	add := func(tool Tool, files project) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			f.Add(uint8(len(places)), files[name])
			places = append(places, place{tool, files, name})
		}
	}
	add(Go, goProject.with(project{
		"go.work":         "use .\nreplace x.org/y => ./cli",
		"cli/cli_test.go": "package p\n//go:embed `a b` c\nvar _ = Join(\"..\", \"testdata\")",
	}))
	add(NPM, npmProject.with(project{
		"jest.config.js":  `require("./packages/a")`,
		"tsconfig.json":   `{"compilerOptions": {"baseUrl": ".", "paths": {"~/*": ["packages/*/src"]}}}`,
		"packages/c/i.js": `import "@x/a/b"; read("../../jest.config.js", "packages/b")`,
		"packages/c/link": "-> ../a/src",
	}))
	add(PNPM, npmProject)
	add(Cargo, cargoProject)
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		at := places[int(which)%len(places)]
		graph := at.files.with(project{at.name: text}).load(Request{Tool: at.tool})
		if len(graph.Reached([]string{"docs/x.md"})) != max(len(graph.Parts), 1) {
			t.Fatalf("%s with this in %s: a file of no package does not reach every part", at.tool, at.name)
		}
	})
}
