package judge

import (
	"fmt"
	"path"
	"slices"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

func (j *Judge) effects(task *ledger.Task) []report.Item {
	var items []report.Item
	for _, name := range task.Items(record.KindEffect) {
		items = append(items, j.effect(task, EffectStep(task, name)))
	}
	return items
}

// EffectStep returns the record that holds an effect's outcome, or nil. Of
// concurrent steps an unclear one counts, and two that disagree are unclear.
func EffectStep(task *ledger.Task, name string) *record.Record {
	var step *record.Record
	for _, r := range task.Latest(record.KindEffect, name) {
		switch {
		case step == nil || Unclear(r.Effect):
			step = r
		case !Unclear(step.Effect) && r.Effect.Outcome != step.Effect.Outcome:
			disputed, effect := *r, *r.Effect
			effect.Outcome, effect.Witness, disputed.Effect = record.Unclear, "", &effect
			step = &disputed
		}
	}
	return step
}

// OwnProbe reports whether the key signed a step in which this machine chose or
// ran the effect's probe. A statement of the outcome only repeats it.
func OwnProbe(task *ledger.Task, e *record.Effect, key signing.KeyID) bool {
	return slices.ContainsFunc(task.RecordsOf(record.KindEffect, e.Name), func(r *record.Record) bool {
		return r.SignedBy(key) && r.Effect.Witness != record.ByPerson && r.Effect.Probe == e.Probe && r.Effect.Dir == e.Dir
	})
}

// Unclear reports whether an effect may or may not have happened.
func Unclear(e *record.Effect) bool { return e.Outcome != record.Done && e.Outcome != record.NotDone }

func (j *Judge) effect(task *ledger.Task, step *record.Record) report.Item {
	e := step.Effect
	item := report.Item{Type: report.TypeEffect, ID: e.Name, Text: report.Command(e.Command).String(), Destination: e.Destination}
	reason := report.Reason{Verdict: report.Unknown, Kind: report.KindEffect, Subject: e.Name}
	switch {
	case len(task.DamageUnseenBy(step)) > 0:
		reason.Detail = "may have a later step in a record that cannot be used"
	case e.Outcome == record.Done:
		return settled(item)
	case e.Outcome == record.NotDone:
		reason.Verdict, reason.Detail, reason.Fix = report.NeverRun, "did not happen", j.repeat(e)
		item.Reasons = []report.Reason{reason}
		return settled(item)
	case e.Outcome == record.Started:
		reason.Detail = "was started, and no end was recorded"
	case e.Witness == record.ByProbe:
		reason.Detail = fmt.Sprintf("is unclear, and its probe exited with status %d", e.Status)
	case e.Witness == record.ByExit:
		reason.Detail = fmt.Sprintf("ended with status %d", e.Status)
	default:
		reason.Detail = "was recorded both as done and as not done"
	}
	reason.Detail += ", so it may or may not have happened"
	switch {
	case e.Probe == "" || e.ProbeRedacted:
		// A fix that could be run blindly would verify what nobody has looked at.
		reason.Advice, reason.Fix = "do not repeat it; look at the destination", j.fix("effect", e.Name, "--outcome", "done|not-done")
	case OwnProbe(task, e, j.Key):
		reason.Advice, reason.Fix = "do not repeat it; ask its probe, `"+e.Probe+"`", j.fix("effect", e.Name, "--inspect")
	default:
		reason.Advice = "do not repeat it; make sure that you want to run its probe, `" + e.Probe + "`, which another machine recorded"
		reason.Fix = j.fix("effect", e.Name, "--inspect", "--trust")
	}
	item.Reasons = []report.Reason{reason}
	return settled(item)
}

func (j *Judge) repeat(e *record.Effect) report.Command {
	fix := j.fix("effect", e.Name)
	if dir := path.Join(j.Root, e.Dir); dir != "." {
		fix = append(fix, "-C", dir)
	}
	if e.Destination != "" {
		fix = append(fix, "--destination", e.Destination)
	}
	if e.Probe != "" {
		fix = append(fix, "--probe", e.Probe)
	}
	return append(append(fix, "--"), e.Command...)
}
