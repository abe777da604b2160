package detect

import (
	"os"
	"path"
	"slices"
	"strings"
)

// The functions here find the checks of a project beside its tests. None is
// required, since a project may not keep them passing.

func furtherGo(t *Tree, tests Check) []Check {
	packages := strings.TrimPrefix(tests.Command, goTest)
	checks := []Check{tests.further("vet", "go vet "+packages), tests.further("build", "go build -o "+os.DevNull+" "+packages)}
	if settings := t.first(tests.Dir, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"); settings != "" {
		lint := tests.further("lint", "golangci-lint run")
		lint.Source = settings
		checks = append(checks, lint)
	}
	return checks
}

func furtherNode(t *Tree, tests Check) []Check {
	scripts := t.packageJSON(tests.Dir).Scripts
	var checks []Check
	for _, kind := range []struct{ name, scripts string }{
		{"lint", "lint:check lint"}, {"types", "typecheck type-check check-types check:types test:types"}, {"build", "build"},
	} {
		for script := range strings.FieldsSeq(kind.scripts) {
			// A script that rewrites files or watches them is no check.
			body := withCalledScripts(scripts, script)
			if body != "" && !slices.ContainsFunc([]string{"--fix", "--write", "--watch"}, func(flag string) bool { return strings.Contains(body, flag) }) {
				check := tests.further(kind.name, t.packageManager(tests.Dir)+" run "+script)
				check.readsProse = readsProse(body) || kind.name == "build" // which may render a site
				checks = append(checks, check)
				break
			}
		}
	}
	return checks
}

func furtherPython(t *Tree, tests Check) []Check {
	settings := t.text(tests.Dir, "pyproject.toml") + t.text(tests.Dir, "setup.cfg") + t.text(tests.Dir, "tox.ini")
	uses := func(tool string, files ...string) bool {
		return strings.Contains(settings, "[tool."+tool) || strings.Contains(settings, "["+tool+"]") || t.has(tests.Dir, files...)
	}
	var checks []Check
	python := t.python(tests.Dir)
	switch {
	case uses("ruff", "ruff.toml", ".ruff.toml"):
		checks = append(checks, tests.further("lint", python+" -m ruff check"))
	case uses("flake8", ".flake8"):
		checks = append(checks, tests.further("lint", python+" -m flake8"))
	}
	switch {
	case uses("mypy", "mypy.ini", ".mypy.ini"):
		command := python + " -m mypy"
		if !strings.Contains(settings+t.text(tests.Dir, "mypy.ini"), "\nfiles") {
			command += " ."
		}
		checks = append(checks, tests.further("types", command))
	case uses("pyright", "pyrightconfig.json"):
		checks = append(checks, tests.further("types", python+" -m pyright"))
	}
	return checks
}

func furtherRust(_ *Tree, tests Check) []Check {
	scope := strings.TrimPrefix(tests.Command, "cargo test")
	return []Check{tests.further("lint", "cargo clippy"+scope+" --all-targets"), tests.further("build", "cargo build"+scope)}
}

func furtherMake(t *Tree, tests Check) []Check {
	targets := makeTargets(t.text(".", path.Base(tests.Source)))
	var checks []Check
	for _, target := range []string{"lint", "typecheck", "build"} {
		if slices.Contains(targets, target) {
			checks = append(checks, tests.further(target, "make "+target))
		}
	}
	return checks
}

// further returns another check of the project whose tests c runs.
func (c Check) further(purpose, command string) Check {
	return Check{
		Command: command, Dir: c.Dir, Source: c.Source, purpose: purpose, ecosystem: c.ecosystem,
		tools: c.tools, installed: c.installed, readsProse: c.readsProse, lockfile: c.lockfile,
	}
}
