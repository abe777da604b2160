package gitstate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/merkle"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// addIgnored adds to the tree what the scan left out and the scope chooses:
// literal inputs, extra inputs, and the generated files that Include matches.
func (r *resolver) addIgnored(scope Scope, literalInputs []string) error {
	for _, literal := range literalInputs {
		r.noteRealPath(literal)
		// A directory that the scan entered keeps its ignore rules.
		if child, ok := r.snapshot.tree.Lookup(literal); ok && (child.Dir == nil || !child.Dir.Ignored()) {
			continue
		}
		if err := r.addPath(literal); err != nil {
			return fmt.Errorf("input %q %w", literal, err)
		}
	}
	if len(scope.Extra) > 0 {
		extra, _ := pathglob.Compile(scope.Extra) // resolve has checked the patterns
		r.addMatches(".", extra, pathglob.State{All: true})
	}
	if len(scope.Include) == 0 || len(scope.Generated) == 0 {
		return nil
	}
	// Reading a command's own outputs would be wasted.
	others := slices.DeleteFunc(slices.Clone(scope.Generated), func(pattern string) bool { return slices.Contains(scope.Outputs, pattern) })
	generated, err := pathglob.Compile(others)
	if err != nil {
		return err
	}
	include, _ := pathglob.Compile(scope.Include)
	r.addMatches(".", generated, include)
	return nil
}

func (r *resolver) noteRealPath(name string) {
	if r.snapshot.tree.ThroughLink(name) {
		r.origin.BehindLinks = append(r.origin.BehindLinks, pathglob.EscapeAll(r.snapshot.follow(name))...)
	}
}

// addMatches adds what both wanted and limit match below dir, ignored or not.
func (r *resolver) addMatches(dir string, wanted, limit pathglob.State) {
	entries, err := candidates(filepath.Join(r.snapshot.worktree.Root, dir), wanted)
	if err != nil && !fsdir.Gone(err) && dir != "." {
		r.tree = r.tree.Graft(dir, unreadableChild(err))
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.Type().IsRegular() && !wanted.File(name) {
			continue
		}
		at, wantedBelow, limitBelow := path.Join(dir, name), wanted.Enter(name), limit.Enter(name)
		switch {
		case wantedBelow.None(), limitBelow.None(), name == ".git", pathglob.Within(at, r.snapshot.options.Omit...):
		case entry.IsDir() && r.snapshot.isOtherWorktree(at):
		case entry.Type() == fs.ModeSymlink && followsLink(wanted, wantedBelow) && r.snapshot.leadsToDirectory(at):
			r.noteRealPath(at)
			r.addMatches(at, wantedBelow, limitBelow)
		case wantedBelow.All && limitBelow.All:
			if _, scanned := r.snapshot.tree.Lookup(at); entry.IsDir() || !scanned {
				_ = r.addPath(at) // no link on the way leads outside
			}
		case entry.IsDir():
			r.addMatches(at, wantedBelow, limitBelow)
		}
	}
}

// followsLink reports whether a search goes on behind a symlink, given the patterns
// at the link and below it. A "**" and a matched directory do not, since links may loop.
func followsLink(at, below pathglob.State) bool {
	return !at.All && (at.Plain() || below.Plain() || below.All)
}

// leadsToDirectory reports whether a symlink leads to a directory below the root.
// Files outside the work tree are never read.
func (s *Snapshot) leadsToDirectory(link string) bool {
	target, err := s.worktree.resolve(link)
	if err != nil {
		return false
	}
	inside, _ := filepath.Rel(s.worktree.Root, target) // resolve has found it inside
	inside = filepath.ToSlash(inside)
	return inside != "." && !pathglob.Within(inside, s.options.Omit...) && isDir(target)
}

// candidates returns the entries of a directory that the patterns may match. It
// does not list the directory where they spell out the names.
func candidates(dir string, patterns pathglob.State) ([]fs.DirEntry, error) {
	if !patterns.Plain() {
		return os.ReadDir(dir)
	}
	var entries []fs.DirEntry
	for _, name := range patterns.Names() {
		info, err := os.Lstat(filepath.Join(dir, name))
		if err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		} else if !fsdir.Gone(err) {
			return nil, err
		}
	}
	return entries, nil
}

func (s *Snapshot) isOtherWorktree(dir string) bool {
	nested, ok := git.At(filepath.Join(s.worktree.Root, dir))
	return ok && nested.CommonDir == s.worktree.CommonDir
}

// addPath adds all at a path, ignored or not. It fails only with errOutside.
func (r *resolver) addPath(name string) error {
	s := r.snapshot
	child, err := s.extras.get(name, func() (filetree.Child, error) {
		parent, err := s.worktree.resolve(path.Dir(name))
		if err != nil {
			return filetree.Child{}, err
		}
		return s.scanPath(filepath.Join(parent, path.Base(name)))
	})
	switch {
	case errors.Is(err, errOutside):
		return err
	case fsdir.Gone(err), err == nil && child.Type == 0:
		return nil
	case err != nil:
		child = unreadableChild(err)
	}
	r.tree = r.tree.Graft(name, child)
	return nil
}

func unreadableChild(err error) filetree.Child {
	return filetree.Child{Item: merkle.Item{Type: merkle.Unreadable}, Err: err}
}
