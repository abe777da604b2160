package gate

import (
	"slices"

	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// finishItems prepares the judged items for the author and the reviewer.
func (g *gate) finishItems(r *report.Report) {
	edits := map[string]spec.Edit{}
	for _, edit := range g.edits {
		edits[string(edit.New.Ref)] = edit
	}
	for i := range r.Items {
		item := &r.Items[i]
		if edit, ok := edits[item.ID]; ok && item.Type == report.TypeRequirement && item.Verdict != report.Missing {
			addWording(item, edit)
		}
		if item.Verdict.Passes() {
			item.Warnings = slices.DeleteFunc(slices.Clone(item.Warnings), onlyForTheAuthor)
		}
		if item.Blocks() && len(item.Fix) == 0 {
			g.addLastFix(item)
		}
	}
}

// addWording says what the change did to a requirement.
func addWording(item *report.Item, edit spec.Edit) {
	item.Wording = pin.Wording(edit.New.Ref, edit.Old.Text, edit.New.Text)
	if len(item.Reasons) == 0 {
		return
	}
	first := &item.Reasons[0]
	first.Wording = item.Wording
	if change := spec.Rewording(edit.New.Ref, edit.Old.Text, edit.New.Text); edit.Old.Ref != "" && change != "" {
		first.Detail += "; in this change " + change
	}
}

// onlyForTheAuthor reports a warning about where a run was made or kept, or about
// a command that the policy has replaced. A reviewer can do nothing with it.
func onlyForTheAuthor(w report.Warning) bool {
	return w.Kind == report.WarnBorrowed || w.Kind == report.WarnLogWithheld || w.Kind == report.WarnRedefined
}

// addLastFix gives a fix to an item that no command of claimpin clears: once its
// advice is followed, the gate is run again.
func (g *gate) addLastFix(item *report.Item) {
	item.Reasons = slices.Clone(item.Reasons)
	at := max(0, slices.IndexFunc(item.Reasons, func(r report.Reason) bool { return r.Advice != "" }))
	reason := &item.Reasons[at]
	reason.Fix = g.again("")
	switch {
	case reason.Advice != "":
	case reason.Offline:
		reason.Advice = "allow the network"
	default:
		reason.Advice = "remove that cause"
	}
	item.Fix = reason.Fix
}
