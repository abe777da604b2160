package detect

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/internal/model/config"
)

type files map[string]string

func (f files) tree() *Tree {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
		if strings.HasPrefix(text, "#!") {
			fsys[name].Mode = 0o755
		}
	}
	return walk(fsys)
}

func script(body string) string { return fmt.Sprintf(`{"scripts":{"test":%q}}`, body) }

func TestFind(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands below are those for Unix")
	}
	const unittest = "import unittest\n"
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"nothing":       {files{"README.md": ""}, ""},
		"go":            {files{"go.mod": "", "a_test.go": "", "Makefile": "test:\n"}, "unit .: go test -v ./..."},
		"go, no tests":  {files{"go.mod": ""}, "unit .: go test -v ./... (optional)"},
		"go workspace":  {files{"go.work": "use (\r\n\t./a // x\r\n\t\"./b c\"\r\n\t../out\r\n)\r\nuse .\r\n", "a/go.mod": "", "a/a_test.go": ""}, "unit .: go test -v ./a/... './b c/...' ./..."},
		"go modules":    {files{"go.mod": "", "a_test.go": "", "api/go.mod": "", "api/a_test.go": "", "tools/go.mod": ""}, "go .: go test -v ./...; api api: go test -v ./..."},
		"npm with BOM":  {files{"package.json": "\ufeff" + script("node --test")}, "unit .: npm test"},
		"npm init":      {files{"package.json": script(`echo "Error: no test specified" && exit 1`)}, ""},
		"vitest":        {files{"package.json": script("tsc && vitest")}, "unit .: npm test -- --run --reporter=verbose"},
		"vitest run":    {files{"package.json": script("vitest run"), "yarn.lock": ""}, "unit .: yarn test --reporter=verbose"},
		"watching":      {files{"package.json": `{"scripts":{"test":"jest --watch","test:ci":"jest"}}`}, "unit .: npm run test:ci -- --verbose"},
		"bun":           {files{"package.json": script("jest"), "bun.lock": ""}, "unit .: bun run test --verbose"},
		"pnpm package":  {files{"package.json": `{"packageManager":"pnpm@9"}`, "apps/web/package.json": script("react-scripts test")}, "unit apps/web: pnpm test --watchAll=false --verbose"},
		"pytest":        {files{"pyproject.toml": "[tool.pytest.ini_options]", "tests/test_a.py": unittest}, "unit .: python3 -m pytest -v"},
		"uv":            {files{"pyproject.toml": "", "uv.lock": "", "tests/test_a.py": "def test_a(): pass"}, "unit .: uv run python -m pytest -v"},
		"venv":          {files{"setup.py": "", ".venv/bin/python": "", "test_a.py": unittest}, "unit .: .venv/bin/python -m unittest -v"},
		"unittest":      {files{"tests/test_a.py": unittest}, "unit .: python3 -m unittest discover -s tests -v"},
		"mixed styles":  {files{"tests/test_a.py": unittest + "def test_b(): pass"}, "unit .: python3 -m pytest -v"},
		"django":        {files{"manage.py": "", "shop/tests.py": ""}, "unit .: python3 manage.py test -v 2"},
		"prose":         {files{"requirements.txt": "Retry twice."}, ""},
		"cargo":         {files{"Cargo.toml": "[workspace]\n", "crates/a/Cargo.toml": ""}, "unit .: cargo test --workspace"},
		"maven":         {files{"pom.xml": "", "core/pom.xml": ""}, "unit .: mvn -B test"},
		"maven wrapper": {files{"pom.xml": "", "mvnw": "#!/bin/sh"}, "unit .: ./mvnw -B test"},
		"gradle":        {files{"settings.gradle.kts": "", "app/build.gradle.kts": "", "gradlew": "no mode"}, "unit .: sh gradlew test --rerun-tasks"},
		"make":          {files{"Makefile": "test := 1\n# test: no\nall check:: a\n\techo test: x\n"}, "unit .: make check"},
		"quiet pytest":  {files{"pyproject.toml": "[tool.pytest.ini_options]\naddopts = \"-q\"", "test_a.py": ""}, "unit .: python3 -m pytest --verbosity=1"},
		"npm workspace": {
			files{"package.json": `{"workspaces":["p/*"]}`, "p/a/package.json": script("jest"), "p/b/package.json": script("jest")},
			"unit .: npm test --workspaces --if-present -- --verbose",
		},
		"npm workspace with a script": {
			files{"package.json": `{"workspaces":["p/*"],"scripts":{"test":"npm test -ws"}}`, "p/a/package.json": script("jest"), "p/b/package.json": script("jest")},
			"unit .: npm test -- -- --verbose",
		},
		"pnpm workspace with a script": {
			files{"package.json": script("pnpm -r test"), "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "", "a/package.json": script("vitest run"), "b/package.json": script("vitest run")},
			"unit .: pnpm test --reporter=verbose",
		},
		"lerna": {
			files{"package.json": `{"workspaces":["p/*"],"scripts":{"test":"lerna run test"}}`, "p/a/package.json": script("jest"), "p/b/package.json": script("jest")},
			"unit .: npm test",
		},
		"monorepo": {
			files{"api/go.mod": "", "api/a_test.go": "", "Web App/package.json": script("jest"), "examples/x/Cargo.toml": ""},
			"api api: go test -v ./...; web-app Web App: npm test -- --verbose",
		},
	} {
		t.Run(name, func(t *testing.T) {
			project := Find(test.files.tree())
			parsed, err := config.Parse(config.FileName, project.Config())
			if err != nil {
				t.Fatalf("%v\n%s", err, project.Config())
			}
			var got []string
			for _, found := range project.Checks {
				if found.purpose != "" {
					continue
				}
				check := parsed.Checks[found.Name]
				line := fmt.Sprintf("%s %s: %s", found.Name, check.Dir, check.Script)
				if check.Required != config.Always {
					line += " (optional)"
				}
				got = append(got, line)
			}
			if diff := cmp.Diff(test.want, strings.Join(got, "; ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTheFirstReleasesCommandsCanBeSplit(t *testing.T) {
	for command, project := range map[string]files{
		"go test ./...": {"go.mod": "", "a_test.go": ""},
		"npm test":      {"package.json": `{"workspaces":["*"],"scripts":{"test":"npm test -ws"}}`, "a/package.json": script("jest"), "b/package.json": script("jest")},
	} {
		if _, name := WithSplit("[checks.unit]\ncommand = "+quote(command), Find(project.tree()).Checks[0]); name != "unit" {
			t.Errorf("%s was not split", command)
		}
	}
}

func TestChecksBesideTheTests(t *testing.T) {
	for want, project := range map[string]files{
		"vet build lint":     {"go.mod": "", "a_test.go": "", ".golangci.yml": ""},
		"types build":        {"package.json": `{"scripts":{"test":"jest","lint":"npm run a","a":"eslint --fix","typecheck":"tsc","build":"tsc"}}`},
		"lint types":         {"pyproject.toml": "[tool.ruff]\n[tool.mypy]\n", "test_a.py": ""},
		"api-lint api-build": {"api/Cargo.toml": "", "web/package.json": script("jest")},
	} {
		var got []string
		for _, check := range Find(project.tree()).Checks {
			if !check.Required {
				got = append(got, check.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("found %v, want %s", got, want)
		}
	}
}

func TestOnlyWhatNoCheckReadsIsExcluded(t *testing.T) {
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"plain":        {files{"LICENSE-MIT": "", "README.md": "", "docs/a.md": "", "docs/b/c.rst": "", "docs/conf.py": "", "api/README.md": ""}, "LICENSE-MIT README.md api/README.md docs/*.md docs/b/*.rst"},
		"among code":   {files{"src/prompt.md": "", "testdata/README.md": "", "docs/fixtures/a.md": "", "docs/a.go": "", "docs/a.md": ""}, "docs/a.md"},
		"embedded":     {files{"m.go": "//go:embed \"read me.md\" all:docs\n", "read me.md": "", "docs/a/b.md": "", "NEWS.md": ""}, "NEWS.md"},
		"included":     {files{"src/lib.rs": `#![doc = include_str!("../README.md")]`, "README.md": "", "a.ts": `import x from "./docs/a.md?raw"`, "docs/a.md": "", "docs/b.md": ""}, "docs/b.md"},
		"doctests":     {files{"pyproject.toml": "[project]\nreadme = \"README.md\"\n[tool.pytest.ini_options]\naddopts = \"--doctest-glob=*.rst\"", "README.md": "", "docs/a.rst": ""}, "README.md"},
		"read by test": {files{"a/a_test.go": "// see README.md\nos.ReadDir(filepath.Join(\"..\", \"docs\"))", "README.md": "", "docs/a.md": ""}, "README.md"},
		"walked":       {files{"conftest.py": `Sybil(patterns=["*.rst"])`, "a_test.go": `filepath.WalkDir(".", only(".adoc"))`, "docs/a.rst": "", "docs/b.adoc": "", "README.md": ""}, "README.md"},
		"in a script":  {files{"package.json": `{"scripts":{"test":"npm run doc","doc":"node try.js README.md","release":"git add NEWS.md"}}`, "README.md": "", "NEWS.md": ""}, "NEWS.md"},
		"read by code": {files{"help.py": `open(os.path.join(here, "docs", "usage.md"))`, "docs/usage.md": "", "docs/other.md": ""}, "docs/other.md"},
	} {
		if got := strings.Join(Find(test.files.tree()).Excluded.Patterns(), " "); got != test.want {
			t.Errorf("%s: excluded %q, want %q", name, got, test.want)
		}
	}
}

func TestAFormatterKeepsTheExcludedFiles(t *testing.T) {
	project := Find(files{"README.md": "", "package.json": `{"scripts":{"test":"jest","lint":"run-s lint:*","lint:md":"prettier -c ."}}`}.tree())
	parsed, err := config.Parse(config.FileName, project.Config())
	if err != nil {
		t.Fatal(err)
	}
	pins := []string{".env*", "node_modules/.package-lock.json"}
	if diff := cmp.Diff([][]string{pins, append(pins, "README.md")}, [][]string{parsed.Checks["unit"].ExtraInputs, parsed.Checks["lint"].ExtraInputs}); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyOutputsThatGitWouldSeeAreExcluded(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	for name, text := range (files{
		".gitignore": "/build/\n", "settings.gradle": "", "app/src/main/A.java": "", "lib/build.gradle": "", "lib/build/Source.java": "",
	}) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, verb := range []string{"init", "add"} {
		if out, err := exec.Command("git", "-C", root, verb, ".").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	if diff := cmp.Diff([]string{"**/.gradle/**", "app/build/**"}, Find(Open(t.Context(), root)).outputs); diff != "" {
		t.Error(diff)
	}
}

// FuzzConfig holds that whatever the build files say, the starter file parses.
func FuzzConfig(f *testing.F) {
	f.Add("api", "use (\n./a\n)\ntest: all\n")
	f.Add("a [b]\n\"", script("vitest"))
	f.Fuzz(func(t *testing.T, dir, text string) {
		if !filepath.IsLocal(dir) || strings.ContainsAny(dir, `/\`) || dir == "." {
			return
		}
		project := Find(files{
			"go.work": text, "a_test.go": "", "Makefile": text, dir + "/package.json": text, dir + "/Cargo.toml": text,
			"pytest.ini": text, "a.go": text, "docs/" + dir + "/a.md": "", dir + ".md": "",
		}.tree())
		if _, err := config.Parse(config.FileName, project.Config()); err != nil {
			t.Fatalf("%v\n%s", err, project.Config())
		}
	})
}
