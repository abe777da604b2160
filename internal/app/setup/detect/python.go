package detect

import (
	"cmp"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/report"
)

// sampledTests is how many test files are read to tell unittest from pytest.
const sampledTests = 50

func detectPython(t *Tree, dir string) (Check, bool) {
	source := t.first(dir, "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "manage.py", "requirements.txt", "Pipfile")
	// Without a build file, only tests in the usual places make it a Python project.
	if source == "" && dir == "." {
		source = cmp.Or(t.glob(dir, "{,test/,tests/}{test_*,*_test}.py")...)
	}
	if source == "" {
		return Check{}, false
	}
	tests := t.glob(dir, "**/{test_*,*_test,tests}.py")
	if len(tests) == 0 && (dir != "." || path.Ext(source) == ".txt" || source == "setup.cfg") {
		return Check{}, false
	}
	settings := ""
	for _, file := range t.glob(dir, "{pyproject.toml,setup.py,setup.cfg,tox.ini,pytest.ini,Pipfile,*requirements*.txt,requirements/*.txt}") {
		settings += file + "\n" + t.text(".", file)
	}
	check := Check{Source: source, Required: len(tests) > 0, outputs: []string{"**/__pycache__/**"}}
	pytest := strings.Contains(settings, "pytest") || len(t.glob(dir, "**/conftest.py")) > 0
	python := t.python(dir)
	switch {
	case !pytest && t.has(dir, "manage.py"):
		check.Command = python + " manage.py test -v 2"
	case !pytest && t.onlyUnittest(tests):
		check.Command = python + " -m unittest" + t.discovery(dir, tests) + " -v"
	default:
		check.Command = python + " -m pytest -v"
		if strings.Contains(settings, "addopts") && words(strings.FieldsFunc(settings, isSeparator)).has("-q", "-qq", "--quiet") {
			check.Command = python + " -m pytest --verbosity=1" // -v would only undo one -q
		}
	}
	check.tools, check.installed = t.pythonPins(dir)
	if strings.Contains(settings, "--cov") {
		check.outputs = append(check.outputs, path.Join(dir, ".coverage"), path.Join(dir, "coverage.xml"), path.Join(dir, "htmlcov/**"))
	}
	return check, true
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t\r\n\"',[]=", r) }

// pythonPins returns the probe of the interpreter, and the files that describe
// the packages in the project's virtual environment.
func (t *Tree) pythonPins(dir string) (tools, installed []string) {
	python := t.python(dir)
	venv, inProject := strings.CutSuffix(python, "/bin/python")
	if !inProject {
		venv = ".venv"
	}
	installed = []string{path.Join(dir, venv, "{lib/*,Lib}/site-packages/*.dist-info/METADATA")}
	if !inProject && !strings.Contains(python, " run ") {
		return []string{python + " --version"}, installed
	}
	// A fresh clone has no environment, and a probe must not make one.
	return []string{venv + "/bin/python --version 2>/dev/null || " + systemPython() + " --version"}, installed
}

// onlyUnittest reports whether unittest would run all the tests. It silently
// passes over a test that is a plain function.
func (t *Tree) onlyUnittest(tests []string) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests[:min(len(tests), sampledTests)], func(file string) bool {
		text := "\n" + t.text(".", file)
		return !strings.Contains(text, "unittest") || strings.Contains(text, "\ndef test") || strings.Contains(text, "import pytest")
	})
}

// discovery returns the arguments without which unittest would find no tests.
func (t *Tree) discovery(dir string, tests []string) string {
	args := report.Command{}
	if home := path.Dir(tests[0]); home != dir && !t.has(home, "__init__.py") {
		args = append(args, "-s", strings.TrimPrefix(home, dir+"/"))
	}
	if slices.ContainsFunc(tests, func(file string) bool { return !strings.HasPrefix(path.Base(file), "test") }) {
		args = append(args, "-p", "*test*.py")
	}
	if len(args) == 0 {
		return ""
	}
	return " discover " + args.String()
}

// python returns the call of the interpreter that has the project's packages.
func (t *Tree) python(dir string) string {
	for _, manager := range [][2]string{{"uv.lock", "uv"}, {"poetry.lock", "poetry"}, {"pdm.lock", "pdm"}, {"Pipfile.lock", "pipenv"}} {
		if t.has(dir, manager[0]) {
			return manager[1] + " run python"
		}
	}
	for _, python := range []string{".venv/bin/python", "venv/bin/python"} {
		if t.has(dir, python) {
			return python
		}
	}
	return systemPython()
}

func systemPython() string {
	if _, err := exec.LookPath("python"); runtime.GOOS == "windows" && err == nil {
		return "python"
	}
	return "python3"
}
