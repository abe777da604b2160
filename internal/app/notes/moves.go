package notes

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// move is a source that now has another path.
type move struct{ from, to string }

// followMoves returns a clone of the note whose pins name the new paths of the
// sources that moved.
func followMoves(p *present, stored *Note) (n *Note, moves []move) {
	follow := func(old string, holds func(path string) bool) string {
		_, err := os.Lstat(filepath.Join(p.root, filepath.FromSlash(old)))
		if !fsdir.Gone(err) {
			return old
		}
		to := p.moves.find(old, holds)
		if to == "" {
			return old
		}
		moves = appendNew(moves, move{old, to})
		return to
	}
	n = stored.clone()
	for at, file := range n.Files {
		n.Files[at].Path = follow(file.Path, func(path string) bool {
			now, err := p.Digest(path)
			return err == nil && now == file.Digest
		})
	}
	for at, quote := range n.Quotes {
		n.Quotes[at].Source = follow(quote.Source, func(path string) bool {
			found, _ := p.hasQuote(Quote{path, quote.Text})
			return found
		})
	}
	for at, requirement := range n.Requirements {
		ref := requirement.Ref
		if ref.Remote() {
			continue
		}
		to := follow(ref.Path(), func(path string) bool {
			now, err := p.Requirement(spec.NewRef(path, ref.Fragment()))
			return err == nil && now.Text == requirement.Text
		})
		if to != ref.Path() {
			n.Requirements[at].Ref = spec.NewRef(to, ref.Fragment())
		}
	}
	return n, moves
}

// moveFinder finds out where files went. Outside a repository it finds nothing.
type moveFinder struct {
	repo
	untracked func() []string
	changes   memo.Map[string, treeChange]  // by commit
	targets   memo.Map[string, moveTargets] // by old path
}

// treeChange is how the work tree differs from a commit.
type treeChange struct {
	renamed map[string]string
	added   []string
}

// moveTargets are the new paths that a file or directory which is gone may have.
type moveTargets struct {
	// alike have most of its content, and sameName only its name.
	alike, sameName []string
}

func newMoveFinder(r repo) *moveFinder {
	untracked := sync.OnceValue(func() []string { return r.fields("ls-files", "-z", "--others", "--exclude-standard") })
	return &moveFinder{repo: r, untracked: untracked}
}

// find returns the new path of a file or directory that is gone, or "". That is
// the only target in which the pin holds or, failing that, the only one that is alike.
func (m *moveFinder) find(old string, holds func(path string) bool) string {
	targets, _ := m.targets.Get(old, m.targetsOf)
	holding := list.Filter(list.Distinct(slices.Concat(targets.alike, targets.sameName)), holds)
	switch {
	case len(holding) == 1:
		return holding[0]
	case len(targets.alike) == 1:
		return targets.alike[0]
	default:
		return ""
	}
}

// targetsOf takes git's word for a rename. Git sees none while the new path is
// untracked, so then the new files are searched.
func (m *moveFinder) targetsOf(old string) (targets moveTargets, _ error) {
	commit := m.lastCommitWith(old)
	change, _ := m.changes.Get(commit, m.changeSince)
	if to := change.newPathOf(old); to != "" {
		return moveTargets{alike: []string{to}}, nil
	}
	newFiles := slices.Concat(change.added, m.untracked())
	members := m.fields("ls-tree", "-r", "--name-only", "-z", commit, "--", old+"/")
	if len(members) > 0 { // it was a directory, so look for its first file
		for _, file := range newFiles {
			if dir, found := strings.CutSuffix(file, strings.TrimPrefix(members[0], old)); found {
				targets.sameName = append(targets.sameName, dir)
			}
		}
		return targets, nil
	}
	content, _ := m.blob(commit, old)
	targets.alike = list.Filter(newFiles, func(file string) bool { return m.resembles(file, old, content) })
	targets.sameName = list.Filter(newFiles, func(file string) bool { return path.Base(file) == path.Base(old) })
	return targets, nil
}

// lastCommitWith names the last commit that had a path that is now gone, or HEAD.
func (m *moveFinder) lastCommitWith(old string) string {
	last := m.fields("log", "-1", "--format=%H", "--name-status", "--no-renames", "--no-show-signature", "-z", "--", ":(literal)"+old)
	deletesIt := len(last) > 1 && strings.TrimSpace(last[1]) == "D"
	if deletesIt && len(m.fields("ls-tree", "-z", "HEAD", "--", old)) == 0 {
		return last[0] + "^"
	}
	return "HEAD"
}

func (m *moveFinder) changeSince(commit string) (treeChange, error) {
	change := treeChange{renamed: map[string]string{}}
	fields := m.fields("diff-index", "-M", "--name-status", "--diff-filter=AR", "-z", commit, "--")
	for len(fields) >= 2 {
		if fields[0][0] == 'R' && len(fields) >= 3 {
			change.renamed[fields[1]], fields = fields[2], fields[3:]
		} else {
			change.added, fields = append(change.added, fields[1]), fields[2:]
		}
	}
	return change, nil
}

// newPathOf returns the new path of a renamed file, or of a directory whose
// renamed files all went to one place. Otherwise it returns "".
func (c treeChange) newPathOf(old string) string {
	var dirs []string
	for from, to := range c.renamed {
		below, inside := strings.CutPrefix(from, old+"/")
		if inside && strings.HasSuffix(to, "/"+below) {
			dirs = appendNew(dirs, strings.TrimSuffix(to, "/"+below))
		}
	}
	if len(dirs) == 1 {
		return dirs[0]
	}
	return c.renamed[old]
}

// resembles reports whether a file has the old one's bytes or, if both have one
// extension, most of its lines. Empty files are all alike, so they never do.
func (m *moveFinder) resembles(file, old string, content []byte) bool {
	name, sameType := filepath.Join(m.root, filepath.FromSlash(file)), path.Ext(file) == path.Ext(old)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || len(content) == 0 {
		return false
	}
	size, oldSize := info.Size(), int64(len(content))
	mayShareLines := sameType && size < 2*oldSize && oldSize < 2*size
	if size != oldSize && !mayShareLines {
		return false
	}
	data, err := os.ReadFile(name)
	return err == nil && (slices.Equal(data, content) || mayShareLines && shareMostLines(content, data))
}

// shareMostLines reports whether the lines that two texts have in common make
// up more than half of the longer one, which is about how git tells a rename.
func shareMostLines(a, b []byte) bool {
	textA, _ := textfile.Decode(a) // what is not text has no lines
	textB, _ := textfile.Decode(b)
	unmatched, shared := map[string]int{}, 0
	for line := range strings.Lines(textA) {
		unmatched[line]++
	}
	for line := range strings.Lines(textB) {
		if unmatched[line] > 0 {
			unmatched[line]--
			shared += len(line)
		}
	}
	return 2*shared > max(len(textA), len(textB))
}
