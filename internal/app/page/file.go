package page

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/observe"
)

// File is where a page is to be written.
type File struct{ typed, path string }

// NewFile checks a name, which may be relative to dir, before any work is done.
// It refuses to replace a file that is no page: "requirements --html SPEC.md"
// is an easy mistake.
func NewFile(dir, name string) (File, error) {
	const example = "name the page's file, as in --html ../claimpin.html"
	if name == "" || strings.HasPrefix(name, "-") {
		return File{}, hint.Wrap(fmt.Errorf("--html needs a file, and got %q", name), example)
	}
	f := File{typed: name, path: name}
	if !filepath.IsAbs(name) {
		f.path = filepath.Join(dir, name)
	}
	info, err := os.Stat(f.path)
	isPage := slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(name)))
	switch {
	case errors.Is(err, os.ErrNotExist):
		return f, nil
	case err != nil:
		return File{}, f.unwritable(err)
	case !info.Mode().IsRegular():
		return File{}, hint.Wrap(fmt.Errorf("--html: %s is not a regular file", name), example)
	case info.Size() > 0 && !isPage:
		return File{}, hint.Wrap(fmt.Errorf("--html would replace %s, whose name does not end in .html", name), example)
	default:
		return f, nil
	}
}

// write does not follow a link that a change may have put in the file's place.
func (f File) write(content []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return f.unwritable(err)
	}
	if err := atomicfile.WriteUnsynced(f.path, content, 0o644); err != nil {
		return f.unwritable(err)
	}
	return nil
}

func (f File) unwritable(err error) error {
	return hint.Wrap(fmt.Errorf("--html: %s cannot be written: %w", f.typed, err), "name a file in a directory that you may write to")
}

// within returns the written file's path from root, or false if it lies outside.
func (f File) within(root string) (string, bool) {
	path, err := filepath.Abs(f.path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", false
	}
	relative, inside := fsdir.Within(root, path)
	return filepath.ToSlash(relative), inside
}

// staleWarnings names the checks that have the written file among their inputs.
func (p Page) staleWarnings(ctx context.Context, file File, runs []*record.Record) []string {
	project := p.present.Project
	path, inTree := file.within(project.Tree.Root)
	if !inTree {
		return nil
	}
	current := project.Store.Task(p.task)
	for _, name := range current.Items(record.KindRun) {
		runs = append(runs, current.LatestRuns(name)...)
	}
	checks := map[string]evidence.Definition{}
	for _, r := range runs {
		checks[r.Run.Check] = r.Run.Definition
	}
	for name, check := range project.Config.Checks {
		checks[name] = check.Definition()
	}
	now, scopes := p.present.Later(ctx), inputs.NewProject(project.Config)
	readers := list.Filter(slices.Sorted(maps.Keys(checks)), func(name string) bool { return isInput(now, scopes.Of(checks[name]), path) })
	if len(readers) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s makes these checks stale, since it is among their inputs: %s. Delete it, and write the page outside the work tree or to a path that git ignores",
		file.typed, strings.Join(readers, ", "))}
}

// isInput reports whether a file that exists is in a scope.
func isInput(now *observe.Present, scope gitstate.Scope, file string) bool {
	manifest, err := now.Manifest(scope)
	if err != nil {
		return false // the check's own verdict says what is wrong with its inputs
	}
	for input := range manifest.Files() {
		if input.Path == file {
			return true
		}
	}
	return false
}
