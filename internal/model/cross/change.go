// Package cross holds the rules of a crosscheck: which changed files are tests,
// which mixes of old and new files to run, and what their results mean. It does
// no I/O. docs/crosscheck.md explains the words.
package cross

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Patterns correct the built-in split of files into tests and code. A glob that
// matches a directory matches all below it.
type Patterns struct {
	TestFiles []string `json:"test_files,omitempty"`
	// CodeFiles win over TestFiles.
	CodeFiles []string `json:"code_files,omitempty"`
}

// IsTest reports whether a file belongs to the tests. A file that configures
// both, such as package.json, is code.
func (p Patterns) IsTest(file string) bool {
	if matchesAny(p.CodeFiles, file) {
		return false
	}
	return matchesAny(p.TestFiles, file) || isTestName(path.Base(file)) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isTestDir)
}

func matchesAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return glob == "." || doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

func isTestDir(name string) bool {
	switch name {
	case "test", "tests", "Tests", "__tests__", "testdata", "__snapshots__", "__mocks__", "__fixtures__":
		return true
	}
	return strings.HasSuffix(name, ".Tests")
}

var testNames = []string{
	"*.test.*", "*.test-d.*", "*.spec.*", "*.snap", "*.golden",
	"*_test.{go,py,js,mjs,cjs,ts,tsx,rb,c,cc,cpp}", "{test,tests}.{py,js,mjs,cjs,ts}", "test_*.py", "*_spec.rb",
	"conftest.py", "pytest.ini", "spec_helper.rb", ".rspec", ".mocharc.*", "phpunit.xml*", "playwright.config.*",
	"jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.setup.*", "vitest.workspace.*",
}

func isTestName(name string) bool {
	return slices.ContainsFunc(testNames, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// File is a file that differs from the base.
type File struct {
	Path    string
	Added   bool
	Deleted bool
	// Submodule is set for a nested repository, whose old files are not at hand.
	Submodule bool
}

// Change is the files that differ from the base, by side.
type Change struct{ Tests, Code []File }

// Split sorts changed files into tests and code.
func (p Patterns) Split(files []File) Change {
	var change Change
	for _, file := range files {
		if p.IsTest(file.Path) {
			change.Tests = append(change.Tests, file)
		} else {
			change.Code = append(change.Code, file)
		}
	}
	return change
}

// Files returns both sides.
func (c Change) Files() []File { return slices.Concat(c.Tests, c.Code) }

// Sources returns the changed code that is program text, and still exists.
func (c Change) Sources() []string {
	var sources []string
	for _, file := range c.Code {
		if !file.Deleted && isSource(file.Path) {
			sources = append(sources, file.Path)
		}
	}
	return sources
}

func isSource(file string) bool {
	switch path.Ext(file) {
	case ".go", ".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".rs",
		".java", ".kt", ".scala", ".cs", ".c", ".cc", ".cpp", ".h", ".hpp", ".swift", ".rb", ".php", ".ex", ".dart", ".lua", ".pl", ".sh":
		return true
	}
	return false
}

// changesSettings reports whether the code side has a file that could tell a
// runner which tests to collect.
func (c Change) changesSettings() bool {
	return slices.ContainsFunc(c.Code, func(file File) bool {
		switch name := path.Base(file.Path); path.Ext(name) {
		case ".md", ".rst":
			return false
		case ".sh":
			return true
		default:
			return strings.Contains(name, ".config.") || !isSource(name)
		}
	})
}

// changedDependencies returns a changed file that says what is installed, or "".
func (c Change) changedDependencies() string {
	for _, file := range c.Files() {
		if file.Submodule || ListsDependencies(file.Path) {
			return file.Path
		}
	}
	return ""
}

// ListsDependencies reports whether a file is a manifest or a lock file.
func ListsDependencies(file string) bool {
	name := path.Base(file)
	switch name {
	case "go.mod", "go.sum", "go.work", "package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "pnpm-workspace.yaml",
		"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json":
		return true
	}
	return path.Ext(name) == ".lock" || strings.HasPrefix(name, "requirements") && path.Ext(name) == ".txt"
}
