package gate

import (
	"maps"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/report"
)

// writes watches what the gate's checks do to the checkout's unignored files.
// What passes after such a write is not what would be merged.
type writes struct {
	// last is all files, as the last check left them.
	last *gitstate.Manifest
	// first holds the first write to each path.
	first map[string]write
}

type write struct {
	check string
	op    gitstate.Op
}

func watchWrites(present *observe.Present) (*writes, error) {
	files, err := present.Manifest(gitstate.Scope{})
	return &writes{last: files, first: map[string]write{}}, err
}

// note records a check as the writer of all that has changed since the last call.
func (w *writes) note(present *observe.Present, check string) error {
	files, err := present.Manifest(gitstate.Scope{})
	if err != nil {
		return err
	}
	for _, change := range files.DiffFrom(w.last) {
		if _, known := w.first[change.Path]; !known {
			w.first[change.Path] = write{check, change.Op}
		}
	}
	w.last = files
	return nil
}

// noteWrites blocks where a check changed a tracked file, or wrote an uncommitted
// one on which something else depends.
func (g *gate) noteWrites(r *report.Report, w *writes) {
	var items []report.Item
	for _, path := range slices.Sorted(maps.Keys(w.first)) {
		write := w.first[path]
		reason := report.Reason{Verdict: report.Changed, Kind: report.KindFile, Subject: path}
		if write.op != gitstate.Added && !g.wasUntracked(path) {
			reason.Detail = "was rewritten by the check " + write.check + ", so the gate no longer had the change's own content to judge"
			reason.Advice = "commit what the check writes or, if it differs from run to run, take the file out of git and ignore it"
		} else {
			reader := g.readerOf(r, path, write.check)
			if reader == "" {
				continue
			}
			reason.Detail = "was written by the check " + write.check + " and is not committed, but " + reader + " depends on it"
			reason.Advice = "commit it, list it in .gitignore, or list it among the check's artifacts in " + config.FileName
		}
		items = append(items, itemOf(report.TypePolicy, path, reason))
	}
	r.Items = append(r.Items, items...)
}

// wasUntracked reports whether a file that the gate found is not in the commit.
func (g *gate) wasUntracked(path string) bool {
	return !g.base.Head.Has(path) && slices.ContainsFunc(g.dirty, func(file gitstate.DirtyFile) bool { return file.Path == path })
}

// readerOf names something in the report that depends on a file which a check
// wrote, unless the file is that check's declared output.
func (g *gate) readerOf(r *report.Report, path, writer string) string {
	file := baseline.Difference{Path: path}
	if g.protected.match(file) {
		return "the policy"
	}
	for _, item := range r.Items {
		if slices.ContainsFunc(item.Requirements, func(ref string) bool { return spec.Ref(ref).Path() == path }) {
			return string(item.Type) + " " + item.ID
		}
	}
	if compile(g.project.Config.Checks[writer].Definition().Scope(gitstate.Scope{}).Outputs...).match(file) {
		return ""
	}
	for _, item := range r.Items {
		if item.Type == report.TypeCheck && item.ID != writer && g.inPolicy(item.ID) && g.inputsOf(item.ID)(file) {
			return "the check " + item.ID
		}
	}
	return ""
}
