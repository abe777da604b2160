package ledger

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
)

// BeforeCloses returns the task as it was just before each time that it was
// closed, newest first. The records that a close retired are live in those.
func (t *Task) BeforeCloses() []*Task {
	var earlier []*Task
	for _, closing := range slices.Backward(t.All) {
		if closing.Close == nil {
			continue
		}
		records := list.Filter(t.AsOf(closing).All, func(r *record.Record) bool { return r != closing })
		earlier = append(earlier, New(t.Name, records, nil))
	}
	return earlier
}
