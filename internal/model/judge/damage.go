package judge

import (
	"cmp"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// damage makes an item of each record of the tasks that cannot be used. An export
// that several of them read is one item.
func (j *Judge) damage(tasks ...*ledger.Task) []report.Item {
	var items []report.Item
	seen := map[record.Damage]bool{}
	for _, task := range tasks {
		for _, d := range task.UndroppedDamage() {
			if !seen[d] {
				seen[d] = true
				items = append(items, j.forTask(task).damageItem(d))
			}
		}
	}
	return items
}

func (j *Judge) damageItem(d record.Damage) report.Item {
	id := d.ID.Short()
	reason := report.Reason{Verdict: d.Verdict, Kind: d.Kind, Subject: cmp.Or(d.Path, id), Detail: d.Detail, Advice: damageAdvice(d), Fix: j.fix("drop", id)}
	if d.Bundle {
		reason.Fix = j.fix("doctor")
	}
	return settled(report.Item{Type: report.TypeRecord, ID: id, Reasons: []report.Reason{reason}})
}

func damageAdvice(d record.Damage) string {
	if d.Bundle {
		return "restore " + d.Path + " from git or its sender, or delete it"
	}
	return "restore it (`claimpin pull`, or a backup), or accept the loss and rerun the checks"
}
