package project

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Path turns a path as typed in p.Dir into one relative to the root.
func (p *Project) Path(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", hint.Wrap(errors.New("a path is empty"), "check the variable or the quotes that it came from")
	}
	if !utf8.ValidString(typed) {
		return "", hint.Wrap(fmt.Errorf("the path %q is not UTF-8, so a record cannot hold it", typed), "name its directory, or use a glob")
	}
	full := p.Abs(typed)
	if _, err := os.Lstat(full); err != nil && strings.Contains(typed, `\`) && !strings.Contains(typed, "/") {
		full = p.Abs(strings.ReplaceAll(typed, `\`, "/")) // as typed on Windows
	}
	for _, candidate := range []string{full, filepath.Join(fsdir.Resolve(filepath.Dir(full)), filepath.Base(full))} {
		if rel, inside := fsdir.Within(p.Tree.Root, candidate); inside {
			return filepath.ToSlash(rel), nil
		}
	}
	return "", hint.Wrap(fmt.Errorf("%s is outside the work tree %s", typed, p.Tree.Root), "only what lies inside it can be pinned")
}

// InTree returns the absolute form of a slash path that is relative to the root.
func (p *Project) InTree(path string) string {
	return filepath.Join(p.Tree.Root, filepath.FromSlash(path))
}

// Abs returns the absolute form of a path as typed in p.Dir, wherever it leads.
func (p *Project) Abs(typed string) string {
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(p.Dir, typed)
}

// Glob is Path for a pattern. Special characters in the name of p.Dir stay literal.
func (p *Project) Glob(typed string) (string, error) {
	pattern, err := p.Path(typed)
	if err != nil {
		return "", err
	}
	here, _ := p.Path(".")
	if rest, below := strings.CutPrefix(pattern, here+"/"); below && strings.ContainsAny(here, "*?[]{}") && strings.ContainsAny(rest, "*?[{") {
		pattern = pathglob.Escape(here) + "/" + rest
	}
	if pattern == "." {
		return "**", nil
	}
	return config.CleanGlob(path.Clean(pattern))
}

// Ref is Path for a requirement's REF.
func (p *Project) Ref(typed string) (spec.Ref, error) {
	ref := spec.Ref(strings.TrimSpace(typed))
	if ref.Remote() {
		return ref, nil
	}
	file, err := p.Path(ref.Path())
	return spec.NewRef(file, ref.Fragment()), err
}
