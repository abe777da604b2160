package crosscheck

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/treecopy"
)

// environment returns the variables for a command in the copy of the work tree at root.
func (l layout) environment(command []string, root string, tree *treecopy.Copy) []string {
	values := map[string]string{}
	var env []string
	for _, entry := range os.Environ() {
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
			_, inCopy := fsdir.Within(tree.Root, dir)
			return inCopy || !filepath.IsAbs(dir)
		})
		dirs = list.Distinct(slices.Concat(own, dirs, filepath.SplitList(values["PYTHONPATH"])))
		env = append(env, "PYTHONPATH="+strings.Join(dirs, string(filepath.ListSeparator)))
	}
	if runsNode(command) {
		env = append(env, "CI=1") // a missing snapshot then fails, instead of being written
		// pnpm must install nothing, and go on after a package that fails.
		for _, prefix := range []string{"npm_config_", "pnpm_config_"} {
			env = append(env, prefix+"verify_deps_before_run=false", prefix+"bail=false")
		}
	}
	if l.cargoTarget != "" {
		env = append(env, "CARGO_TARGET_DIR="+tree.Path(l.cargoTarget), "CARGO_BUILD_BUILD_DIR="+tree.Path(l.cargoTarget))
	}
	return env
}

// runsNode reports whether a command starts a JavaScript test runner or package manager.
func runsNode(command []string) bool {
	programs := []string{"npm", "npx", "pnpm", "yarn", "bun", "bunx", "turbo", "nx", "vitest", "jest"}
	return slices.ContainsFunc(strings.Fields(strings.Join(command, " ")), func(word string) bool { return slices.Contains(programs, path.Base(word)) })
}

// pathsInCopy makes the paths in a variable lead into the copy, where it has them.
func pathsInCopy(value, root, copyRoot string) string {
	paths := strings.Split(value, string(filepath.ListSeparator))
	for i, path := range paths {
		relative, inside := fsdir.Within(root, path)
		if !inside {
			continue
		}
		if _, err := os.Lstat(filepath.Join(copyRoot, relative)); err == nil {
			paths[i] = filepath.Join(copyRoot, relative)
		}
	}
	return strings.Join(paths, string(filepath.ListSeparator))
}
