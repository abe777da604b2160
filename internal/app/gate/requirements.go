package gate

import (
	"errors"
	"slices"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// reviewRequirements asks for a claim on each required requirement that the
// change adds or edits, adds an item for each that it removes, and warns of
// every other edit to the required files.
func (g *gate) reviewRequirements(r *report.Report) {
	var refs []spec.Ref
	for _, text := range g.project.Config.Gate.Require {
		ref := spec.Ref(text)
		if ref.Remote() {
			r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnPolicy, Detail: "require lists " + text + ", which is not a file that a change could edit"})
		} else {
			refs = append(refs, ref)
		}
	}
	specs := g.recorder.Present.Specs()
	wanted := g.specsToCompare()
	now, tip := specs.EditionOf(wanted, refs...), spec.NewReader(g.base.Tip).EditionOf(wanted, refs...)
	fork, difference := tip, spec.Compare(tip, now)
	if g.base.Fork != g.base.Tip {
		// What the base did since the change left it is not the change's doing.
		fork = spec.NewReader(g.base.Fork).EditionOf(wanted, refs...)
		difference = spec.Compare(fork, now).AlsoIn(difference)
	}
	g.edits = difference.Edits
	for _, removal := range difference.Removed {
		r.Items = append(r.Items, g.removalItem(removal))
	}
	for _, edit := range difference.Outside {
		r.Warnings = append(r.Warnings, outsideWarning(edit))
	}
	for _, ref := range refs {
		if item, ok := g.unreadableRequire(ref, now.Err(ref), tip.Err(ref), fork.Err(ref)); ok {
			r.Items = append(r.Items, item)
		}
	}
}

// specsToCompare returns a function that reports whether a file is worth parsing.
// The gate takes all. A forecast is made at every verify, so it takes only the
// files that the change edits, directly or behind a symbolic link.
func (g *gate) specsToCompare() func(file string) bool {
	if !g.forecast {
		return func(string) bool { return true }
	}
	edited := map[string]bool{}
	for _, d := range g.changed {
		edited[d.Path] = true
	}
	return func(file string) bool {
		return slices.ContainsFunc(g.base.Fork.Way(file), func(path string) bool { return edited[path] })
	}
}

// removalItem returns the item for a requirement that is no longer listed.
func (g *gate) removalItem(removal spec.Removal) report.Item {
	ref := string(removal.Ref)
	reason := report.Reason{Verdict: report.Missing, Kind: report.KindRequirement, Subject: ref,
		Detail: "is required, and the change removes it: " + removal.Title, Wording: pin.Wording(removal.Ref, removal.Text, "")}
	if removal.Unreadable != nil {
		problem, _ := hint.Split(removal.Unreadable)
		reason.Verdict, reason.Detail, reason.Wording = report.Unknown, "is required, and can no longer be read: "+problem, nil
	}
	return g.forMaintainer(report.TypeRequirement, ref, reason)
}

func outsideWarning(edit spec.OutsideEdit) report.Warning {
	change := spec.Change(edit.Old, edit.New)
	switch {
	case edit.Old == "":
		change = spec.Quote(edit.New) + " was added"
	case edit.New == "":
		change = spec.Quote(edit.Old) + " was removed"
	}
	return report.Warning{Kind: report.WarnOutsideRequirements, Detail: edit.File + " was edited outside its requirements: " + change,
		Wording: pin.Wording(spec.Ref(edit.File), edit.Old, edit.New)}
}

// unreadableRequire returns an item where a REF could not be listed, so that a typo
// or an unreadable document does not pass for one without changes.
func (g *gate) unreadableRequire(ref spec.Ref, now, tip, fork error) (report.Item, bool) {
	unreadable := func(err error) bool { return err != nil && !errors.Is(err, spec.ErrNotFound) }
	reason := report.Reason{Verdict: report.Unknown, Kind: report.KindRequirement, Subject: string(ref)}
	switch {
	case unreadable(now):
		problem, way := hint.Split(now)
		reason.Detail, reason.Advice = "could not be read: "+problem, way
	case unreadable(tip), unreadable(fork):
		reason.Detail = "could not be read at the base, so a removal would go unseen: " + errors.Join(tip, fork).Error()
		return g.forMaintainer(report.TypePolicy, string(ref), reason), true
	case now != nil && tip != nil && fork != nil:
		reason.Verdict, reason.Detail = report.Missing, "is listed under require, and matches nothing here or at the base"
		reason.Advice, reason.Fix = "correct "+config.FileName+" and have a maintainer review it", g.again("--accept-policy")
	default:
		return report.Item{}, false
	}
	return itemOf(report.TypePolicy, string(ref), reason), true
}
