// Package rewording finds requirements that a change rewords and claims while it
// edits nothing that the claim rests on. The old tests still pass then, and say
// nothing about the new words.
package rewording

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/observe"
)

// Finder compares claims with the base of one change.
type Finder struct {
	base *baseline.Tree
	// specs reads the base's requirements.
	specs *spec.Reader
	// changed holds what the change did, by path.
	changed map[string]baseline.Difference
	// atBase reports a record that came with the base. It may be nil.
	atBase func(*record.Record) bool
	// claims are those of all tasks that cite a requirement, read on first use.
	claims []*record.Record
}

// New takes the base, how the work tree differs from it, and optionally a function
// that reports whether the base has a record.
func New(base *baseline.Base, differences []baseline.Difference, atBase func(*record.Record) bool) *Finder {
	f := &Finder{base: base.Fork, specs: spec.NewReader(base.Fork), changed: map[string]baseline.Difference{}, atBase: atBase}
	for _, d := range differences {
		if !d.Behind {
			f.changed[d.Path] = d
		}
	}
	return f
}

// Find returns the requirements of a claim that the change rewords, unless it
// also edits an input of the claim's checks or one of its files.
func (f *Finder) Find(present *observe.Present, task *ledger.Task, claim record.Claim) []judge.Rewording {
	var found []judge.Rewording
	for _, p := range claim.Requirements {
		now, _, err := p.Follow(present)
		if err != nil || !f.edits(now.Ref.Path()) {
			continue
		}
		old, err := f.specs.Resolve(now.Ref)
		if err == nil && reworded(present, old) && !f.movedHere(present, now) {
			found = append(found, judge.Rewording{Old: old, Now: now})
		}
	}
	if len(found) == 0 || f.editsEvidence(present, task, claim) {
		return nil
	}
	for i := range found {
		found[i].EarlierTask = f.earlierTask(present, task, found[i].Old)
	}
	return found
}

// edits reports whether the change edits a file, directly or behind a symbolic link.
func (f *Finder) edits(file string) bool {
	return slices.ContainsFunc(f.base.Way(file), func(path string) bool {
		_, edited := f.changed[path]
		return edited
	})
}

// reworded reports whether a requirement of the base says something else now.
// One that only has another number does not.
func reworded(present *observe.Present, old spec.Requirement) bool {
	now, moved, err := pin.Of(old).Follow(present)
	return err != nil || !moved && !now.Matches(old.Text)
}

// movedHere reports whether a requirement had the same words at the base under
// another number, as when the one before it was removed.
func (f *Finder) movedHere(present *observe.Present, now spec.Requirement) bool {
	old, found := f.specs.Locate(now, nil)
	if !found || !now.Matches(old.Text) {
		return false
	}
	followed, moved, _ := pin.Of(old).Follow(present)
	return moved && followed.Span == now.Span
}

// editsEvidence reports whether the change edits, apart from specs, anything that
// the claim rests on.
func (f *Finder) editsEvidence(present *observe.Present, task *ledger.Task, claim record.Claim) bool {
	config := present.Project.Config
	var restsOn []func(baseline.Difference) bool
	for _, p := range claim.Checks {
		definitions := judge.Definitions(config, task, p.Name)
		if len(definitions) == 0 { // a check that has yet to run may read any file
			definitions = []judge.Defined{{}}
		}
		for _, defined := range definitions {
			files, err := present.Manifest(inputs.Of(config, defined.Definition))
			if err != nil {
				continue // the check cannot verify either
			}
			restsOn = append(restsOn, func(d baseline.Difference) bool { return d.Among(files) })
		}
	}
	for _, p := range claim.Files {
		restsOn = append(restsOn, func(d baseline.Difference) bool { return isUnder(d.Path, p.Path) })
	}
	specs := f.specPaths(claim, config.Gate.Require)
	for path, d := range f.changed {
		if isSpec(path, specs) {
			continue
		}
		if slices.ContainsFunc(restsOn, func(has func(baseline.Difference) bool) bool { return has(d) }) {
			return true
		}
	}
	return false
}

// specPaths lists the files that the claim cites a requirement in, the files and
// directories that the policy requires, and where links among these lead.
func (f *Finder) specPaths(claim record.Claim, required []string) []string {
	var paths []string
	for _, p := range claim.Requirements {
		paths = append(paths, f.base.Way(p.Ref.Path())...)
	}
	for _, ref := range required {
		paths = append(paths, f.base.Way(spec.Ref(ref).Path())...)
	}
	return paths
}

func isSpec(path string, specs []string) bool {
	return slices.ContainsFunc(specs, func(under string) bool { return path == under || isUnder(path, under) && spec.MayHaveParts(path) })
}

func isUnder(path, dir string) bool {
	return dir == "." || path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// earlierTask names a task with a claim that pinned words of old which the
// change has edited, or returns "".
func (f *Finder) earlierTask(present *observe.Present, task *ledger.Task, old spec.Requirement) string {
	for _, r := range f.allClaims(present) {
		own := r.Task == task.Name && slices.ContainsFunc(task.RecordsOf(record.KindClaim, r.Claim.ID), func(live *record.Record) bool { return live.ID == r.ID })
		if own && (f.atBase == nil || !f.atBase(r)) {
			continue
		}
		for _, p := range r.Claim.Requirements {
			pinned, ok := f.pinnedAtBase(p, old.Ref.Path())
			if ok && (spec.Covers(pinned, old) || spec.Covers(old, pinned) && reworded(present, pinned)) {
				return r.Task
			}
		}
	}
	return ""
}

// pinnedAtBase returns the requirement of the base that has a pin's words. If
// they have moved since the pin was made, it looks for them in one file.
func (f *Finder) pinnedAtBase(p pin.Requirement, file string) (spec.Requirement, bool) {
	if p.Ref.Remote() {
		return spec.Requirement{}, false
	}
	found, err := f.specs.Resolve(p.Ref)
	if err == nil && found.Matches(p.Text) {
		return found, true
	}
	found, ok := f.specs.Locate(spec.Requirement{Ref: p.Ref, Text: p.Text}, func() []string { return []string{file} })
	return found, ok && spec.Renamed(p.Ref, p.Text, found.Text)
}

func (f *Finder) allClaims(present *observe.Present) []*record.Record {
	if f.claims != nil {
		return f.claims
	}
	f.claims = []*record.Record{}
	for _, task := range present.Project.Store.AllTasks() {
		for _, r := range task.All {
			if r.Claim != nil && !r.Claim.Guess && len(r.Claim.Requirements) > 0 {
				f.claims = append(f.claims, r)
			}
		}
	}
	return f.claims
}
