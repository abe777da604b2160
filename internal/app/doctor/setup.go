package doctor

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
)

func (e *examination) git(ctx context.Context) {
	tree := e.project.Tree
	if tree.GitDir == "" {
		e.add(Git, Warning, "git init", "%s is in no git repository: checks work, but the gate, push and pull do not", tree.Root)
		return
	}
	version, err := git.Output(ctx, tree.Root, "version")
	if err != nil {
		e.fail(Git, err, "install a current git")
		return
	}
	// This reads the config and the index, as a scan does, and prints next to nothing.
	if _, err = git.Output(ctx, tree.Root, "ls-files", "--unmerged"); err == nil {
		_, err = tree.Head()
	}
	if err != nil {
		e.fail(Git, err, "repair the repository until `git status` works")
	}
	e.otherwise(Git, "%s reads the repository at %s", strings.TrimSpace(string(version)), tree.Root)
}

func (e *examination) config() {
	configured, err := project.Open(e.options)
	if err != nil {
		e.fail(Config, err, "correct "+config.FileName)
		return
	}
	e.project = configured
	loaded := configured.Config
	if !loaded.Exists {
		e.add(Config, OK, "", "there is no %s, and none is needed; `claimpin init` writes one", config.FileName)
		return
	}
	if _, err := e.project.ListedSigners(); err != nil {
		e.fail(Config, err, "correct the [[signers]] block; `claimpin key show` prints one")
	}
	if _, err := task.LoadTemplate(e.project, ""); err != nil {
		e.fail(Config, err, "correct the template that [resume] names")
	}
	for _, name := range slices.Sorted(maps.Keys(loaded.Checks)) {
		e.check(name, loaded.Checks[name])
	}
	e.requirements(loaded.Gate.Require)
	e.otherwise(Config, "%s is valid, with %s", config.FileName, plain.Count(len(loaded.Checks), "check"))
}

// check only warns: a build step may yet make the directory or the program.
func (e *examination) check(name string, check config.Check) {
	dir := filepath.Join(e.project.Tree.Root, filepath.FromSlash(check.Dir))
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		e.add(Config, Warning, "create it, or correct the check's dir", "check %s runs in %s, which is no directory", name, check.Dir)
	} else if len(check.Argv) > 0 {
		if _, err := process.LookPath(check.Argv[0], dir); err != nil {
			e.add(Config, Warning, "install it, or correct the check's command", "check %s runs %s, which cannot be found or run", name, check.Argv[0])
		}
	}
}

func (e *examination) requirements(refs []string) {
	root, err := os.OpenRoot(e.project.Tree.Root)
	if err != nil {
		e.fail(Config, err, "check the work tree's permissions")
		return
	}
	defer root.Close()
	reader := spec.NewReader(root.FS())
	for _, text := range refs {
		if ref := spec.Ref(text); !ref.Remote() {
			if _, err := reader.List(ref); err != nil {
				cause, _, _ := strings.Cut(err.Error(), "\n")
				e.add(Config, Warning, "correct [gate] require", "the gate requires %s: %s", ref, cause)
			}
		}
	}
}

func (e *examination) key() {
	key, err := e.project.Key()
	switch {
	case err != nil:
		e.fail(Key, err, "restore the key, or move it away to get a new one")
		return
	case key == nil:
		e.add(Key, OK, "", "this machine has no key yet; `claimpin init` or the first record makes one")
		return
	}
	e.add(Key, OK, "", "%s in %s", key.ID(), key.Path())
	if info, err := os.Stat(key.Path()); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		e.add(Key, Warning, report.Command{"chmod", "600", key.Path()}.String(), "other users may read the key, and so sign as this machine")
	}
	if filepath.Dir(key.Path()) == e.project.Store.Home() {
		e.add(Key, Warning, "make the user's config directory writable, and move the key to claimpin/ in it",
			"the key lies in the store, so it serves this repository alone and travels with any copy of it")
	}
	for _, dir := range e.project.Store.Dirs {
		second := filepath.Join(dir, keys.MachineFile)
		if _, err := os.Stat(second); err == nil && second != key.Path() {
			e.add(Key, Warning, "delete it, and run those checks again",
				"%s is a second key, as a sandbox makes one before `claimpin init` has run; what it signed counts as foreign", second)
		}
	}
}
