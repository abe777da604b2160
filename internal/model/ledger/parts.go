package ledger

import (
	"slices"

	"github.com/claimpin/claimpin/internal/model/record"
)

// LatestRuns returns the newest runs of a check. A run of a split check stays
// among them until later runs have covered all its parts.
func (t *Task) LatestRuns(check string) []*record.Record {
	latest := t.Latest(record.KindRun, check)
	if len(latest) == 0 || len(latest[0].Run.Parts) == 0 {
		return latest
	}
	var runs []*record.Record
	covered := map[string]bool{}
	for _, r := range slices.Backward(t.Undropped(record.KindRun, check)) {
		counts := slices.Contains(latest, r)
		for _, part := range r.Run.Parts {
			counts, covered[part.Name] = counts || !covered[part.Name], true
		}
		if counts {
			runs = append(runs, r)
		}
	}
	slices.Reverse(runs)
	return runs
}
