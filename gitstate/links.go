package gitstate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxLinks bounds a chain of symlinks, as Linux does.
const maxLinks = 40

// follow returns every symlink on the way to name, and then the path that it
// comes to, which need not exist. That last path is missing where the way
// leaves the work tree or loops.
func (w *Worktree) follow(name string) []string {
	var way []string
	at, rest := ".", strings.Split(name, "/")
	for len(rest) > 0 {
		at, rest = path.Join(at, rest[0]), rest[1:]
		if at == ".." || len(way) > maxLinks {
			return way
		}
		target, err := os.Readlink(filepath.Join(w.Root, at))
		if err != nil {
			continue
		}
		way, at = append(way, at), path.Dir(at)
		if filepath.IsAbs(target) {
			inside, err := filepath.Rel(w.Root, filepath.Join(fsdir.Resolve(filepath.Dir(target)), filepath.Base(target)))
			if err != nil {
				return way
			}
			at, target = ".", inside
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	return append(way, at)
}

// withLinkTargets returns the rules, and what the symlinks that they choose
// lead to. A target counts as a literal input does, but not if it is ignored.
func (s *Snapshot) withLinkTargets(base rules) (rules, error) {
	links, _ := s.links.get("", func() ([]string, error) { return s.tree.Links(), nil })
	unchosen, result := slices.Clone(links), base
	targets := rules{exclude: base.exclude, generated: base.generated, tracked: base.tracked}
	// A target may hold further links.
	for len(unchosen) > 0 {
		chosen, err := result.compile()
		if err != nil || chosen.all() {
			return result, err
		}
		var found, rest []string
		for _, link := range unchosen {
			if chosen.chooses(link) {
				found = append(found, s.worktree.follow(link)...)
			} else {
				rest = append(rest, link)
			}
		}
		found = slices.DeleteFunc(found, chosen.chooses)
		if len(found) == 0 {
			break
		}
		for _, target := range slices.Compact(slices.Sorted(slices.Values(found))) {
			targets.include = append(targets.include, pathglob.Escape(target))
			if target != "." {
				targets.literal = append(targets.literal, pathglob.Escape(target))
			}
		}
		unchosen, result.also = rest, append(slices.Clip(base.also), targets)
	}
	return result, nil
}
