package gitstate_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/claimpin/claimpin/gitstate"
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			os.Unsetenv(name)
		}
	}
	home, err := os.MkdirTemp("", "gitstate-home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	const config = "[user]\nname=t\nemail=t@example.com\n[init]\ndefaultBranch=main\n[protocol \"file\"]\nallow=always\n[maintenance]\nauto=false\n[gc]\nauto=0\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600); err != nil {
		panic(err)
	}
	os.Setenv("HOME", home)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_CEILING_DIRECTORIES", os.TempDir())
	m.Run()
}

// prelude gives every script a small repository to start from.
const prelude = `
files() { mkdir -p d e; echo aaaa >a.txt; echo bbbb >d/b.txt; echo cccc >e/c.txt; }
commit() { git add -A; git commit -qm change; }
repo() { git init -q "$@"; files; commit; }
beside() { mkdir "../$1"; (cd "../$1"; repo); }
`

// tree is a scratch work tree with a cache beside it.
type tree struct {
	t           *testing.T
	root, cache string
}

func newTree(t *testing.T, script string) *tree {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the trees are built by a POSIX shell")
	}
	top := must(filepath.EvalSymlinks(t.TempDir()))
	w := &tree{t: t, root: filepath.Join(top, "w"), cache: filepath.Join(top, "cache", "stat")}
	if err := os.Mkdir(w.root, 0o755); err != nil {
		t.Fatal(err)
	}
	w.sh(script)
	return w
}

// sh runs a script in the root. Status 77 skips the test.
func (w *tree) sh(script string) string {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", prelude+script)
	cmd.Dir = w.root
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 77 {
		w.t.Skipf("this git or file system cannot build the tree: %s", out)
	}
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w *tree) open() *gitstate.Worktree { return must(gitstate.Open(w.root)) }

func (w *tree) scan() *gitstate.Snapshot {
	return must(w.open().Scan(w.t.Context(), gitstate.ScanOptions{CacheFile: w.cache}))
}

func (w *tree) scanUncached() *gitstate.Snapshot {
	return must(w.open().Scan(w.t.Context(), gitstate.ScanOptions{}))
}

// settle waits until the cache trusts the files that exist now.
func settle() { time.Sleep(130 * time.Millisecond) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func all(s *gitstate.Snapshot) *gitstate.Manifest { return must(s.Select(gitstate.Scope{})) }

// nodes is a store of manifests in memory.
type nodes map[gitstate.Digest][]byte

func (n nodes) keep(m *gitstate.Manifest) gitstate.Digest {
	err := m.Store(func(d gitstate.Digest) bool { return n[d] != nil }, func(d gitstate.Digest, node []byte) error {
		n[d] = node
		return nil
	})
	return must(m.Root(), err)
}

func (n nodes) load(d gitstate.Digest) ([]byte, error) {
	if n[d] == nil {
		return nil, os.ErrNotExist
	}
	return n[d], nil
}

// changes spells out how after differs from before.
func changes(before, after *gitstate.Manifest) string {
	store := nodes{}
	return spell(after.Diff(store.keep(before), store.load))
}

func spell(list []gitstate.Change) string {
	var parts []string
	for _, c := range list {
		if c.Dir {
			c.Path += "/"
		}
		parts = append(parts, string(c.Op)+" "+c.Path)
	}
	return strings.Join(parts, ", ")
}

const emptyRoot = "36c78ea81e6612400cb2aa7c9e1bca351526dc7bee58871bd5491dc472a7e6d1"

// paths lists the files of a manifest.
func paths(m *gitstate.Manifest) []string {
	var list []string
	for _, c := range m.Diff(emptyRoot, nodes{emptyRoot: []byte("claimpin tree 1\n")}.load) {
		list = append(list, c.Path)
	}
	return list
}
