package gitstate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// maxLinks bounds a chain of symlinks, as Linux does.
const maxLinks = 40

// follow returns every symlink on the way to name, and then the path that it
// comes to, which need not exist. That last path is missing where the way
// leaves the work tree or loops.
func (s *Snapshot) follow(name string) []string {
	root := s.worktree.Root
	var way []string
	at, rest := ".", strings.Split(name, "/")
	for len(rest) > 0 {
		at, rest = s.tree.Spell(path.Join(at, rest[0])), rest[1:]
		if at == ".." || len(way) > maxLinks {
			return way
		}
		target, err := os.Readlink(filepath.Join(root, at))
		if err != nil {
			continue
		}
		way, at = append(way, at), path.Dir(at)
		if filepath.IsAbs(target) {
			inside, err := filepath.Rel(root, filepath.Join(fsdir.Resolve(filepath.Dir(target)), filepath.Base(target)))
			if err != nil {
				return way
			}
			at, target = ".", inside
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	return append(way, at)
}

func (r *resolver) links() []string {
	links, _ := r.snapshot.links.get(r.tree.Sum.String(), func() ([]string, error) { return r.tree.Links(), nil })
	return links
}

// addIgnoredTargets adds the files that symlinks lead to, where the patterns ask for
// those links even if they are ignored, as for .env. It returns patterns for them.
func (r *resolver) addIgnoredTargets(patterns []string) []string {
	if len(patterns) == 0 {
		return nil
	}
	asked, _ := pathglob.Compile(patterns) // resolve has checked them
	isOmitted := func(name string) bool { return pathglob.Within(name, r.snapshot.options.Omit...) }
	var added []string
	for _, link := range r.links() {
		if !pathglob.MatchesFile(asked, link) {
			continue
		}
		way := r.snapshot.follow(link)
		if len(way) < 2 { // it leaves the work tree at once
			continue
		}
		target, err := os.Lstat(filepath.Join(r.snapshot.worktree.Root, way[len(way)-1]))
		if err != nil || !target.Mode().IsRegular() || slices.ContainsFunc(way, isOmitted) {
			continue
		}
		for _, step := range way {
			if _, isKnown := r.tree.Lookup(step); !isKnown {
				_ = r.addPath(step) // the way stays in the work tree
			}
		}
		added = append(added, way[1:]...)
	}
	return pathglob.EscapeAll(added)
}

// withLinkTargets returns the rules, and what the symlinks that they choose
// lead to. A target counts as a literal input does, but not if it is ignored.
func (r *resolver) withLinkTargets(base selection.Rules) (selection.Rules, error) {
	unchosen, result := r.links(), base
	targets := selection.Rules{Exclude: base.Exclude, Generated: base.Generated, Tracked: base.Tracked}
	// A target may hold further links.
	for len(unchosen) > 0 {
		chosen, err := result.Compile()
		if err != nil || chosen.All() {
			return result, err
		}
		var found, rest []string
		for _, link := range unchosen {
			if chosen.Chooses(link) {
				found = append(found, r.snapshot.follow(link)...)
			} else {
				rest = append(rest, link)
			}
		}
		found = slices.DeleteFunc(found, chosen.Chooses)
		if len(found) == 0 {
			break
		}
		for _, target := range list.SortedSet(found) {
			targets.Include = append(targets.Include, pathglob.Escape(target))
			if target != "." {
				targets.Literal = append(targets.Literal, pathglob.Escape(target))
			}
		}
		unchosen, result.Also = rest, append(slices.Clip(base.Also), targets)
	}
	return result, nil
}
