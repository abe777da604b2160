package installed

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Link is a way by which a command may load code from another worktree of its repository.
type Link struct {
	// From is a variable's name, or the path of a file.
	From string
	// To is the root of that worktree.
	To string
}

// OtherCheckouts finds the links for a command that runs program in dir, both absolute.
func OtherCheckouts(here git.Location, dir, program string) []Link {
	if others, _ := os.ReadDir(filepath.Join(here.CommonDir, "worktrees")); here.CommonDir == "" || len(others) == 0 {
		return nil
	}
	f := finder{here: here}
	// PYTHONPATH comes before what is installed, so one that leads here hides an editable install.
	if !f.variable("PYTHONPATH", dir) {
		for _, prefix := range pythonPrefixes(here.Root, dir, program) {
			f.editableInstalls(prefix)
		}
	}
	f.variable("NODE_PATH", dir)
	f.workspaceLinks(dir)
	return f.links
}

type finder struct {
	here  git.Location
	links []Link
}

// note adds a link if target is source code of another worktree, and reports
// whether it lies in this one.
func (f *finder) note(from, target string) (isHere bool) {
	target = fsdir.Resolve(target)
	found, ok := git.Find(target)
	if !ok || found.CommonDir != f.here.CommonDir {
		return false
	}
	inside := filepath.ToSlash(strings.TrimPrefix(target, found.Root))
	isDependency := Dir(inside) != "" || strings.Contains(inside, "/site-packages")
	if link := (Link{from, found.Root}); found.Root != f.here.Root && !isDependency && !slices.Contains(f.links, link) {
		f.links = append(f.links, link)
	}
	return found.Root == f.here.Root
}

// variable follows a search path, up to its first entry in this worktree.
func (f *finder) variable(name, dir string) (leadsHere bool) {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv(name)), func(entry string) bool {
		if !filepath.IsAbs(entry) {
			entry = filepath.Join(dir, entry)
		}
		return f.note(name, entry)
	})
}

// pythonPrefixes returns the installations whose packages the command may load.
func pythonPrefixes(root, dir, program string) []string {
	prefix := filepath.Dir(filepath.Dir(program))
	if _, err := os.Stat(filepath.Join(prefix, "pyvenv.cfg")); err == nil {
		return []string{prefix}
	}
	home, _ := os.UserHomeDir()
	return []string{
		prefix, os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), filepath.Join(home, ".local"),
		filepath.Join(dir, ".venv"), filepath.Join(root, ".venv"),
	}
}

// editableInstalls reads the absolute paths in the files by which pip, uv and
// Poetry point at a project's source.
func (f *finder) editableInstalls(prefix string) {
	if !filepath.IsAbs(prefix) {
		return
	}
	files := os.DirFS(prefix)
	for _, pattern := range []string{"*.pth", "*.egg-link", "__editable__*finder.py"} {
		for _, name := range inSitePackages(files, ".", pattern) {
			for text := range strings.FieldsFuncSeq(string(read(files, name)), func(r rune) bool { return strings.ContainsRune("'\"\r\n", r) }) {
				if filepath.IsAbs(text) {
					f.note(filepath.Join(prefix, name), text)
				}
			}
		}
	}
}

// workspaceLinks looks where Node does: in each node_modules from dir upwards.
// A worktree inside another one, with nothing installed, gets the outer one's.
func (f *finder) workspaceLinks(dir string) {
	seen, isNode := map[string]bool{}, false
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "package.json")); err == nil {
			isNode = true
		}
		modules := filepath.Join(dir, "node_modules")
		plain, _ := fs.Glob(os.DirFS(modules), "[^.@]*")
		scoped, _ := fs.Glob(os.DirFS(modules), "@*/*")
		for _, name := range append(plain, scoped...) {
			link := filepath.Join(modules, name)
			if _, err := os.Readlink(link); err == nil && !seen[name] {
				f.note(link, link)
			}
			seen[name] = true
		}
		if dir == f.here.Root && !isNode {
			return
		}
	}
}
