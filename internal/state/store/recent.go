package store

import (
	"slices"

	"github.com/claimpin/claimpin/evidence"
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
	return s.recentRuns(testsMark(check, onlyFailed), maxRecentSources, func(run *evidence.Run) bool {
		return run.Check == check && run.Tests != nil && (!onlyFailed || run.Tests.Failed > 0)
	})
}

// RecentRuns is RecentTestRuns for the runs that exited with 0. It reads only
// a few sources, since every verify of a new task asks.
func (s *Store) RecentRuns(check string) []*record.Record {
	const sources = 2
	return s.recentRuns(exitedWellMark(check), sources, func(run *evidence.Run) bool { return run.Check == check && run.ExitStatus == 0 })
}

func exitedWellMark(check string) mark { return markOf("exit 0", check) }

func (s *Store) recentRuns(wanted mark, sources int, keep func(*evidence.Run) bool) []*record.Record {
	entries := list.Filter(slices.Concat(s.catalog(taskDirs), s.catalog(bundles)), func(e entry) bool { return e.holds(wanted) })
	slices.SortStableFunc(entries, func(a, b entry) int { return b.Newest.Compare(a.Newest) })
	var runs []*record.Record
	for _, e := range list.First(entries, sources) {
		runs = append(runs, list.Filter(s.source(e.Path).Records, func(r *record.Record) bool { return r.Run != nil && keep(r.Run) })...)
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
