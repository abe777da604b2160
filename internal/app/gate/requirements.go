package gate

import (
	"errors"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/pinsource"
	"github.com/claimpin/claimpin/report"
)

// requirementSet is the required requirements as one tree has them.
type requirementSet struct {
	list []spec.Requirement
	refs map[spec.Ref]bool
	// wordings holds each text under its name, less its file and its number in
	// a list: a requirement that only moved in that way was not edited.
	wordings map[[2]string]bool
	failures map[spec.Ref]error
}

func readRequirements(refs []spec.Ref, list func(spec.Ref) ([]spec.Requirement, error)) *requirementSet {
	e := &requirementSet{refs: map[spec.Ref]bool{}, wordings: map[[2]string]bool{}, failures: map[spec.Ref]error{}}
	for _, ref := range refs {
		under, err := list(ref)
		e.failures[ref] = err
		for _, requirement := range under {
			if !e.refs[requirement.Ref] {
				e.list = append(e.list, requirement)
				e.refs[requirement.Ref], e.wordings[wording(requirement)] = true, true
			}
		}
	}
	return e
}

func wording(r spec.Requirement) [2]string {
	name, _, _ := strings.Cut(r.Ref.Fragment(), "/")
	return [2]string{name, r.Text}
}

// reviewRequirements asks for a claim on each required requirement that the
// change adds or edits, and adds an item for each that it removes.
func (g *gate) reviewRequirements(r *report.Report) {
	var refs []spec.Ref
	for _, text := range g.project.Config.Gate.Require {
		if ref := spec.Ref(text); ref.Remote() {
			r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnPolicy, Detail: "require lists " + text + ", which is not a file that a change could edit"})
		} else {
			refs = append(refs, ref)
		}
	}
	source := g.recorder.Present.Source
	now, tip := readRequirements(refs, source.Requirements), readRequirements(refs, spec.NewReader(g.base.Tip).List)
	fork := tip
	if g.base.Fork != g.base.Tip {
		fork = readRequirements(refs, spec.NewReader(g.base.Fork).List)
	}
	for _, requirement := range now.list {
		if w := wording(requirement); !tip.wordings[w] && !fork.wordings[w] {
			g.requirements = append(g.requirements, requirement)
		}
	}
	for _, old := range fork.list {
		if tip.refs[old.Ref] && !now.refs[old.Ref] && !now.wordings[wording(old)] && !g.follow(old, now, source) {
			r.Items = append(r.Items, g.forMaintainer(report.TypeRequirement, string(old.Ref), report.Reason{
				Verdict: report.Missing, Kind: report.KindRequirement, Subject: string(old.Ref), Detail: "is required, and the change removes it: " + old.Title,
			}))
		}
	}
	for _, ref := range refs {
		if item, ok := g.unreadableRequire(ref, now.failures[ref], tip.failures[ref], fork.failures[ref]); ok {
			r.Items = append(r.Items, item)
		}
	}
}

// follow looks for a requirement that is no longer listed, and reports whether
// it is still required: under another name, or as the parent of new subsections.
// A parent whose own words changed needs a claim like any edit.
func (g *gate) follow(old spec.Requirement, now *requirementSet, source *pinsource.Source) bool {
	parent, err := source.Requirement(old.Ref)
	if err != nil {
		moved, ok := source.Moved(pin.Requirement{Ref: old.Ref, Text: old.Text}, true)
		return ok && now.refs[moved.Ref]
	}
	first := slices.IndexFunc(now.list, func(r spec.Requirement) bool { return spec.Covers(parent, r) })
	if first < 0 {
		return false
	}
	// A heading's marks depend on where the pin starts.
	words := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "#", "")), " ") }
	if !strings.HasPrefix(words(parent.Text), words(old.Text+" "+now.list[first].Text)) {
		g.requirements = append(g.requirements, parent)
	}
	return true
}

// unreadableRequire returns an item where a REF could not be listed, so that a typo
// or an unreadable document does not pass for one without changes.
func (g *gate) unreadableRequire(ref spec.Ref, now, tip, fork error) (report.Item, bool) {
	unreadable := func(err error) bool { return err != nil && !errors.Is(err, spec.ErrNotFound) }
	reason := report.Reason{Verdict: report.Unknown, Kind: report.KindRequirement, Subject: string(ref)}
	switch {
	case unreadable(now):
		reason.Detail = "could not be read: " + now.Error()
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
