package crosscheck

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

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
	var l layout
	for _, project := range list.SortedSet(append(manifestDirs["package.json"], ".", dir)) {
		if modules := path.Join(project, "node_modules"); isIgnoredWith(modules, ".") {
			l.nodeModules = append(l.nodeModules, modules)
		}
	}
	pythonProjects := list.SortedSet(slices.Concat(manifestDirs["pyproject.toml"], manifestDirs["setup.py"], manifestDirs["setup.cfg"]))
	for _, project := range list.SortedSet(append([]string{".", dir}, pythonProjects...)) {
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
		top := slices.MinFunc(list.SortedSet(crates), func(a, b string) int { return len(a) - len(b) })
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
