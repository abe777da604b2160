package exchange

import (
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/store"
)

// maxTestList bounds, in compressed bytes, a list of tests that no verdict needs.
const maxTestList = 128 << 10

// addTestOutcomes adds the lists of tests that a reader may need.
//
// Where a claim cites tests of a check, its verdict rests on such a list, so
// those of the newest runs travel whatever their size. Those of its older runs,
// and of the other checks' newest, travel if they are small.
func (o *outgoing) addTestOutcomes(blobs map[gitstate.Digest][]byte) {
	cited := map[string]bool{}
	for _, id := range o.task.Items(record.KindClaim) {
		for _, r := range o.task.Latest(record.KindClaim, id) {
			for _, check := range r.Claim.Checks {
				cited[check.Name] = cited[check.Name] || len(r.Claim.Tests) > 0
			}
		}
	}
	newest := slices.Clone(o.counting)
	for _, check := range o.task.Items(record.KindRun) {
		newest = append(newest, o.task.Latest(record.KindRun, check)...)
	}
	tried := map[gitstate.Digest]bool{}
	for i, r := range slices.Concat(newest, o.records) {
		isNewest := i < len(newest)
		if r.Run == nil || r.Run.Tests == nil || tried[r.Run.Tests.Outcomes] || !isNewest && !cited[r.Run.Check] {
			continue
		}
		name := r.Run.Tests.Outcomes
		outcomes, err := o.project.Store.Blob(name)
		if err != nil {
			continue // the claim is unknown there, as it is here
		}
		if packed := store.Compress(outcomes); len(packed) <= maxTestList || isNewest && cited[r.Run.Check] {
			blobs[name] = packed
		}
		tried[name] = !isNewest || blobs[name] != nil
	}
}
