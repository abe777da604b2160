package ledger

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
)

// RunsToBorrow returns the runs of a check that other tasks may count. A close
// does not take those away. But where a close has retired a record that is lost
// or damaged, that may have been a failure, and so only later runs count.
func (t *Task) RunsToBorrow(check string) []*record.Record {
	if len(t.Closes) == 0 || slices.ContainsFunc(t.graph.nodes, func(n node) bool { return n.record == nil }) {
		return t.RecordsOf(record.KindRun, check)
	}
	return list.Filter(t.All, func(r *record.Record) bool { return r.Run != nil && r.Run.Check == check })
}
