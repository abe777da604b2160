package notes

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/fsdir"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// moves finds out from git where files went. Outside a repository it finds nothing.
type moves struct {
	ctx       context.Context
	root      string
	untracked func() []string
	commits   memo.Map[string, string]
	changes   memo.Map[string, treeChange]
}

// treeChange is how the work tree differs from a commit.
type treeChange struct {
	renamed map[string]string
	added   []string
}

func newMoves(ctx context.Context, root string) *moves {
	m := &moves{ctx: ctx, root: root}
	m.untracked = sync.OnceValue(func() []string { return m.git("ls-files", "-z", "--others", "--exclude-standard") })
	return m
}

// git returns the NUL-separated fields of a command's output, and none if it fails.
func (m *moves) git(args ...string) []string {
	out, _ := git.Output(m.ctx, m.root, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// lastCommitWith names the last commit that had a path that is now gone, or HEAD.
func (m *moves) lastCommitWith(old string) (string, error) {
	last := m.git("log", "-1", "--format=%H", "--name-status", "--no-renames", "--no-show-signature", "-z", "--", ":(literal)"+old)
	if len(last) > 1 && strings.TrimSpace(last[1]) == "D" && len(m.git("ls-tree", "-z", "HEAD", "--", old)) == 0 {
		return last[0] + "^", nil
	}
	return "HEAD", nil
}

func (m *moves) changeSince(commit string) (treeChange, error) {
	change := treeChange{renamed: map[string]string{}}
	fields := m.git("diff-index", "-M", "--name-status", "--diff-filter=AR", "-z", commit, "--")
	for len(fields) >= 2 {
		if fields[0][0] == 'R' && len(fields) >= 3 {
			change.renamed[fields[1]], fields = fields[2], fields[3:]
		} else {
			change.added, fields = append(change.added, fields[1]), fields[2:]
		}
	}
	return change, nil
}

// find returns the new path of a file or directory that is gone, or "". That is
// the one that git takes for its rename. Failing that, it is the only new path
// with the same name or the same bytes for which holds is true.
func (m *moves) find(old string, holds func(path string) bool) string {
	commit, _ := m.commits.Get(old, m.lastCommitWith)
	change, _ := m.changes.Get(commit, m.changeSince)
	if to := change.renamed[old]; to != "" {
		return to
	}
	var dirs []string
	for from, to := range change.renamed {
		if below, ok := strings.CutPrefix(from, old+"/"); ok && strings.HasSuffix(to, "/"+below) {
			dirs = append(dirs, strings.TrimSuffix(to, "/"+below))
		}
	}
	dirs = list.Distinct(dirs)
	if len(dirs) == 1 {
		return dirs[0]
	}
	content, committed := readBlob(m.ctx, m.root, commit, old)
	inside := m.git("ls-tree", "-r", "--name-only", "-z", commit, "--", old+"/") // if it was a directory
	var found []string
	for _, file := range slices.Concat(change.added, m.untracked()) {
		if len(inside) > 0 {
			if dir, ok := strings.CutSuffix(file, strings.TrimPrefix(inside[0], old)); ok {
				found = append(found, dir)
			}
		} else if path.Base(file) == path.Base(old) || committed && m.has(file, content) {
			found = append(found, file)
		}
	}
	found = list.Filter(list.Distinct(found), holds)
	if len(found) == 1 {
		return found[0]
	}
	return ""
}

// has reports whether a file has these bytes. Empty files are all alike, so they never do.
func (m *moves) has(file string, content []byte) bool {
	file = filepath.Join(m.root, filepath.FromSlash(file))
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) || len(content) == 0 {
		return false
	}
	data, err := os.ReadFile(file)
	return err == nil && bytes.Equal(data, content)
}

// move is a source that now has another path.
type move struct{ from, to string }

// followMoves returns a copy of the note whose pins name the new paths of the
// sources that moved.
func followMoves(p *present, n *Note) (*Note, []move) {
	var moved []move
	follow := func(old string, holds func(path string) bool) string {
		_, err := os.Lstat(filepath.Join(p.root, filepath.FromSlash(old)))
		if !fsdir.Gone(err) {
			return old
		}
		to := p.moves.find(old, holds)
		if to == "" {
			return old
		}
		moved = with(moved, move{old, to})
		return to
	}
	next := *n
	next.Files, next.Quotes, next.Requirements = slices.Clone(n.Files), slices.Clone(n.Quotes), slices.Clone(n.Requirements)
	for at, file := range n.Files {
		next.Files[at].Path = follow(file.Path, func(path string) bool {
			now, err := p.Digest(path)
			return err == nil && now == file.Digest
		})
	}
	for at, quote := range n.Quotes {
		next.Quotes[at].Source = follow(quote.Source, func(path string) bool { return Quote{path, quote.Text}.holds(p) })
	}
	for at, requirement := range n.Requirements {
		if requirement.Ref.Remote() {
			continue
		}
		old := requirement.Ref.Path()
		to := follow(old, func(path string) bool {
			now, err := p.Requirement(spec.NewRef(path, requirement.Ref.Fragment()))
			return err == nil && now.Text == requirement.Text
		})
		if to != old {
			next.Requirements[at].Ref = spec.NewRef(to, requirement.Ref.Fragment())
		}
	}
	return &next, moved
}
