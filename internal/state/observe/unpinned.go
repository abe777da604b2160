package observe

import (
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// ChangedSince compares files that a run did not pin with what else its record
// says of them. Those in neither list are as they were.
//
// The first release pinned fewer kinds of input. So that its runs stay good,
// their commit stands in for the missing digests or, for a file that git did not
// know, the time at which the file last changed.
func (p *Present) ChangedSince(run *record.Record, paths []string) (changed, unknown []string) {
	var undecided []string
	for _, path := range paths {
		at := slices.IndexFunc(run.Dirty, func(file gitstate.DirtyFile) bool { return file.Path == path })
		switch {
		case at >= 0 && p.hasDigest(path, run.Dirty[at].Digest):
		case at >= 0 || run.Run.Inputs.Rules > 0:
			changed = append(changed, path)
		default:
			undecided = append(undecided, path)
		}
	}
	if len(undecided) == 0 {
		return changed, nil
	}
	var same map[string]bool
	if run.Commit != "" {
		var err error
		same, err = git.Location(*p.Project.Tree).SameAsIn(p.ctx, run.Commit, undecided)
		if err != nil || run.DirtyCount > len(run.Dirty) {
			return changed, undecided
		}
	}
	for _, path := range undecided {
		unchanged, committed := same[path]
		if !committed {
			info, err := fsdir.Stat(p.Project.InTree(path))
			unchanged = err == nil && info.Key.Changed < run.Run.FinishedAt.UnixNano()
		}
		if !unchanged {
			changed = append(changed, path)
		}
	}
	return changed, nil
}

// RecentPasses returns passing runs of a check in any task, newest first.
func (p *Present) RecentPasses(check string) []*record.Record {
	return list.Filter(p.Project.Store.RecentRuns(check), func(r *record.Record) bool { return judge.Passed(r.Run) })
}

func (p *Present) hasDigest(path string, digest gitstate.Digest) bool {
	now, err := p.DigestPath(path)
	return err == nil && now == digest
}
