package crosscheck

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/tree/treecopy"
)

// layout is what a project's tools need in order to work on the copy, and on
// nothing else. Its paths are relative to the root.
type layout struct {
	// nodeModules are copied, since a workspace's links in them must lead into the copy.
	nodeModules []string
	// virtualEnvs are linked, since one cannot be moved.
	virtualEnvs []string
	// importRoots hold Python packages. They must come before an editable install.
	importRoots []string
	// cargoTarget is the copy's own build directory, if there is a crate.
	cargoTarget string
	usesNode    bool
}

// findLayout looks at the manifests among a work tree's unignored files. dir is the check's.
func findLayout(root, dir string, files treecopy.Files) layout {
	manifestDirs := map[string][]string{}
	hasFiles, hasPython := map[string]bool{}, map[string]bool{}
	for file := range files {
		switch name := path.Base(file); name {
		case "package.json", "Cargo.toml", "pyproject.toml", "setup.py", "setup.cfg":
			manifestDirs[name] = append(manifestDirs[name], path.Dir(file))
		}
		markParents(hasFiles, file)
		if path.Ext(file) == ".py" {
			markParents(hasPython, path.Dir(file))
		}
	}
	isIgnoredWith := func(dir, file string) bool {
		_, err := os.Stat(filepath.Join(root, filepath.FromSlash(dir), file))
		return err == nil && !hasFiles[dir]
	}
	l := layout{usesNode: len(manifestDirs["package.json"]) > 0}
	for _, project := range sortedSet(append(manifestDirs["package.json"], ".", dir)) {
		if modules := path.Join(project, "node_modules"); isIgnoredWith(modules, ".") {
			l.nodeModules = append(l.nodeModules, modules)
		}
	}
	pythonProjects := sortedSet(slices.Concat(manifestDirs["pyproject.toml"], manifestDirs["setup.py"], manifestDirs["setup.cfg"]))
	for _, project := range sortedSet(append([]string{".", dir}, pythonProjects...)) {
		entries, _ := os.ReadDir(filepath.Join(root, filepath.FromSlash(project))) // the check will say what it lacks
		for _, entry := range entries {
			if env := path.Join(project, entry.Name()); isIgnoredWith(env, "pyvenv.cfg") {
				l.virtualEnvs = append(l.virtualEnvs, env)
			}
		}
	}
	for _, project := range pythonProjects {
		if hasPython[project] && !(cross.Patterns{}).IsTest(project+"/pyproject.toml") {
			l.importRoots = append(l.importRoots, importRoot(project, files, hasPython))
		}
	}
	if crates := manifestDirs["Cargo.toml"]; len(crates) > 0 {
		top := slices.MinFunc(sortedSet(crates), func(a, b string) int { return len(a) - len(b) })
		l.cargoTarget = path.Join(top, "target")
		if hasFiles[l.cargoTarget] {
			l.cargoTarget += ".claimpin"
		}
	}
	return l
}

// markParents marks a path and each directory above it.
func markParents(marked map[string]bool, name string) {
	for ; !marked[name]; name = path.Dir(name) {
		marked[name] = true
	}
}

// importRoot returns the directory that holds a Python project's packages.
func importRoot(project string, files treecopy.Files, hasPython map[string]bool) string {
	for _, name := range []string{"src", "lib", "python"} {
		dir := path.Join(project, name)
		if _, isPackage := files[dir+"/__init__.py"]; hasPython[dir] && !isPackage {
			return dir
		}
	}
	return project
}

func sortedSet(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }

// install puts the installed dependencies into an empty copy.
func (l layout) install(ctx context.Context, tree *treecopy.Copy) error {
	var errs []error
	for _, dir := range l.nodeModules {
		errs = append(errs, tree.CopyOnce(ctx, dir, ".cache", ".vite", ".vite-temp"))
	}
	for _, dir := range l.virtualEnvs {
		errs = append(errs, tree.Link(dir))
	}
	if l.cargoTarget != "" {
		tree.Keep(l.cargoTarget) // else each tree would compile every dependency again
	}
	return errors.Join(errs...)
}

// environment returns the variables for a command in the copy of the work tree at root.
func (l layout) environment(inherited []string, root string, tree *treecopy.Copy) []string {
	values := map[string]string{}
	var env []string
	for _, entry := range inherited {
		name, value, _ := strings.Cut(entry, "=")
		switch name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX":
			// A git hook inherits these, and they lead to the repository.
		default:
			values[name] = pathsInCopy(value, root, tree.Root)
			env = append(env, name+"="+values[name])
		}
	}
	// Of equal names, the last counts.
	env = append(env,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(tree.Root),
		"PYTHONDONTWRITEBYTECODE=1",
		// One file that does not import must not hide the other tests.
		"PYTEST_ADDOPTS="+strings.TrimSpace(values["PYTEST_ADDOPTS"]+" --continue-on-collection-errors --maxfail=0"),
		"UV_NO_SYNC=1", // uv would point the user's environment at the copy
	)
	if len(l.importRoots) > 0 {
		var dirs []string
		for _, dir := range l.importRoots {
			dirs = append(dirs, tree.Path(dir))
		}
		// The user's own entries come first, unless they lead to another checkout.
		own := list.Filter(filepath.SplitList(values["PYTHONPATH"]), func(dir string) bool {
			_, inCopy := treecopy.Within(tree.Root, dir)
			return inCopy || !filepath.IsAbs(dir)
		})
		dirs = list.Distinct(slices.Concat(own, dirs, filepath.SplitList(values["PYTHONPATH"])))
		env = append(env, "PYTHONPATH="+strings.Join(dirs, string(filepath.ListSeparator)))
	}
	if l.usesNode {
		// With CI set, a missing snapshot fails instead of being written.
		env = append(env, "CI=1", "npm_config_verify_deps_before_run=false", "pnpm_config_verify_deps_before_run=false")
	}
	if l.cargoTarget != "" {
		env = append(env, "CARGO_TARGET_DIR="+tree.Path(l.cargoTarget), "CARGO_BUILD_BUILD_DIR="+tree.Path(l.cargoTarget))
	}
	return env
}

// pathsInCopy makes the paths in a variable lead into the copy, where it has them.
func pathsInCopy(value, root, copyRoot string) string {
	if !strings.Contains(value, root) {
		return value
	}
	paths := strings.Split(value, string(filepath.ListSeparator))
	for i, path := range paths {
		relative, inside := treecopy.Within(root, path)
		if _, err := os.Lstat(filepath.Join(copyRoot, relative)); inside && err == nil {
			paths[i] = filepath.Join(copyRoot, relative)
		}
	}
	return strings.Join(paths, string(filepath.ListSeparator))
}

// commandInCopy makes a command's arguments lead into the copy, and keeps cargo
// from stopping at the first test program that fails.
func commandInCopy(command []string, root, copyRoot string) []string {
	const keepGoing = "--no-fail-fast"
	command = slices.Clone(command)
	for i, word := range command {
		command[i] = pathsInCopy(word, root, copyRoot)
	}
	switch whole := strings.Join(command, " "); {
	case strings.Contains(whole, keepGoing):
	case len(command) == 1:
		command[0] = strings.ReplaceAll(command[0]+" ", "cargo test ", "cargo test "+keepGoing+" ")
		command[0] = strings.TrimSuffix(command[0], " ")
	case command[0] == "cargo" && command[1] == "test":
		command = slices.Insert(command, 2, keepGoing)
	}
	return command
}
