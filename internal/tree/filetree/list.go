package filetree

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/tree/ignore"
)

// list returns a directory with the present names, and all that old knew about
// those that it had too. It reads the names only if they may have changed.
func (s *scanner) list(handle fsdir.Dir, prefix string, old *Dir) (*Dir, error) {
	info, err := handle.Stat()
	if err != nil {
		return nil, err
	}
	if old.flags&listingSettled != 0 && old.key == info.Key {
		const kept = listingSettled | hasRules | hasGit
		return &Dir{Summary: old.Summary, key: old.key, flags: old.flags & kept, entries: old.entries, names: old.names}, nil
	}
	d := &Dir{key: info.Key, ownEntries: true, stale: true}
	var names []fsdir.Name
	if s.Only != "" && prefix == "" {
		only, err := handle.Lstat(s.Only + "\x00")
		if err != nil {
			return nil, err
		}
		names = []fsdir.Name{{Name: s.Only, IsDir: only.Kind == fsdir.Directory}}
	} else {
		if names, err = handle.List(filepath.Join(s.Location.Root, prefix)); err != nil {
			return nil, err
		}
		// File systems with coarse times, FAT among them, may not date a directory at all.
		if info.Key.Settled(s.start) && !info.Key.Coarse() {
			d.flags |= listingSettled
			s.spend(costOfOpen + time.Duration(len(names))*costOfName)
		}
	}
	slices.SortFunc(names, func(a, b fsdir.Name) int { return strings.Compare(a.Name, b.Name) })
	names = slices.CompactFunc(names, func(a, b fsdir.Name) bool { return a.Name == b.Name })
	s.fill(d, prefix, names, old)
	return d, nil
}

func (s *scanner) fill(d *Dir, prefix string, names []fsdir.Name, old *Dir) {
	var text []byte
	d.entries = make([]entry, len(names))
	for i, name := range names {
		e := &d.entries[i]
		if at, ok := old.search(name.Name); ok && (old.entries[at].kind == fsdir.Directory) == name.IsDir {
			*e = old.entries[at]
		} else if name.IsDir {
			e.kind = fsdir.Directory
		}
		e.nameAt, e.nameLen = uint32(len(text)), uint16(len(name.Name))
		text = append(append(text, name.Name...), 0)
		switch {
		case name.Name == ".git":
			d.flags |= hasGit
			e.flags = omitted
		case s.omits(prefix, name.Name):
			e.flags = omitted
		}
		if strings.EqualFold(name.Name, ignore.FileName) {
			d.flags |= hasRules
		}
	}
	d.names = string(text)
}

func (s *scanner) omits(prefix, name string) bool {
	return slices.ContainsFunc(s.Omit, func(path string) bool {
		rest, ok := strings.CutPrefix(path, prefix)
		return ok && rest == name
	})
}

// workTreeAt reports whether a work tree, with rules of its own, starts at d.
func (s *scanner) workTreeAt(prefix string, d *Dir) (git.Location, bool) {
	switch {
	case prefix == "":
		return s.Location, true
	case d.flags&hasGit != 0:
		return git.At(filepath.Join(s.Location.Root, prefix))
	}
	return git.Location{}, false
}

// rulesChanged notes in d what the ignore rules below it depend on, and reports
// whether that differs from old. An ignore file counts even if it is ignored.
func (s *scanner) rulesChanged(handle fsdir.Dir, d, old *Dir, at inherited) bool {
	d.flags |= rulesSettled
	if at.ignored {
		d.flags |= ignoredDir
	}
	if d.flags&hasRules != 0 {
		if info, err := handle.Lstat(ignore.FileName + "\x00"); err == nil {
			d.ruleKey = info.Key
			if !info.Key.Settled(s.start) {
				d.flags &^= rulesSettled
			}
		}
	}
	return old.flags&rulesSettled == 0 || d.ruleKey != old.ruleKey || d.Ignored() != old.Ignored() || d.IsWorkTree() != old.IsWorkTree()
}

// classify finds out which entries of d are ignored, and which of those are
// tracked all the same. It asks only where earlier answers no longer hold.
func (s *scanner) classify(handle fsdir.Dir, prefix string, d *Dir, at inherited) error {
	var open []int
	var names []fsdir.Name
	for i := range d.entries {
		switch e := &d.entries[i]; {
		case e.flags&omitted != 0:
		case at.reclassify || e.flags&classified == 0:
			open = append(open, i)
			names = append(names, fsdir.Name{Name: d.nameOf(e), IsDir: e.kind == fsdir.Directory})
		case at.retrack && e.flags&ignored != 0:
			if err := d.track(i, prefix, at.tree); err != nil {
				return err
			}
		}
	}
	if len(open) == 0 {
		return nil
	}
	s.spend(costOfGit)
	var answers []bool
	if !at.ignored {
		var err error
		if answers, err = at.tree.Ignored(prefix[len(at.tree.prefix):], names); err != nil {
			return err
		}
	}
	// Git looks for itself whether a name is a directory, so its answers are
	// kept only if no name came or went meanwhile.
	after, err := handle.Stat()
	if err != nil {
		return err
	}
	for n, i := range open {
		e := d.edit(i)
		e.flags &^= classified | ignored | tracked
		if after.Key == d.key {
			e.flags |= classified
		}
		if at.ignored || answers[n] {
			e.flags |= ignored
			if err := d.track(i, prefix, at.tree); err != nil {
				return err
			}
		}
	}
	return nil
}

// track asks every repository around entry i: an outer one may track files in
// a directory that has since become a repository of its own.
func (d *Dir) track(i int, prefix string, tree *workTree) error {
	e, found := &d.entries[i], false
	for ; tree != nil && !found; tree = tree.outer {
		var err error
		if found, err = tree.Tracked(prefix[len(tree.prefix):]+d.nameOf(e), e.kind == fsdir.Directory); err != nil {
			return err
		}
	}
	if found != (e.flags&tracked != 0) {
		d.edit(i).flags ^= tracked
	}
	return nil
}
