package store

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
)

// maxRecentSources bounds how many task directories and bundles one search
// reads, so that it does not slow down as history grows.
const maxRecentSources = 40

// RecentTestRuns returns a check's runs that counted tests, newest first by the
// clock. They come from the tasks and bundles that were written last, closed
// and dropped ones too, so no verdict may rest on them.
func (s *Store) RecentTestRuns(check string, onlyFailed bool) []*record.Record {
	wanted := testsMark(check, onlyFailed)
	entries := list.Filter(slices.Concat(s.catalog(taskDirs), s.catalog(bundles)), func(e entry) bool { return e.holds(wanted) })
	slices.SortStableFunc(entries, func(a, b entry) int { return b.Newest.Compare(a.Newest) })
	var runs []*record.Record
	for _, e := range list.First(entries, maxRecentSources) {
		runs = append(runs, list.Filter(s.source(e.Path).Records, func(r *record.Record) bool {
			return r.Run != nil && r.Run.Check == check && r.Run.Tests != nil && (!onlyFailed || r.Run.Tests.Failed > 0)
		})...)
	}
	slices.SortStableFunc(runs, func(a, b *record.Record) int { return b.At.Compare(a.At) })
	return runs
}

// testsMark is on a source in which a check counted tests or, with failed, in
// which one of them failed.
func testsMark(check string, failed bool) mark {
	if failed {
		return markOf("failed tests", check)
	}
	return markOf("tests", check)
}
