package recorder

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// selectParts returns the parts of a split check to run, and says in the request
// which tests ran in them before.
func (r *Recorder) selectParts(plan Plan, request *evidence.Request) (checkrun.Split, error) {
	graph, err := r.Present.Parts(plan.Definition, request.Project)
	if err != nil {
		return checkrun.Split{}, err
	}
	wanted := list.Filter(graph.Parts, func(part split.Part) bool { return slices.Contains(plan.Parts, part.Name) })
	if len(wanted) == 0 {
		wanted = graph.Parts
	}
	chosen := checkrun.SplitOf(graph, wanted)
	request.Earlier, request.EarlierSeen = r.earlierPartTests(plan, request.Project, graph, chosen.Parts)
	return chosen, nil
}

// earlierPartTests is earlierTests for each of the selected parts. The counts
// are those of the whole check.
func (r *Recorder) earlierPartTests(plan Plan, scope gitstate.Scope, graph *split.Graph, selected []split.Part) (*evidence.Tests, []byte) {
	own := slices.Clone(r.Task.Undropped(record.KindRun, plan.Name))
	slices.Reverse(own)
	runs := own
	if len(r.Task.RecordsOf(record.KindDrop, plan.Name)) == 0 { // a drop accepts the loss of tests
		needed := selected
		if len(own) == 0 {
			needed = graph.Parts
		}
		lacking := map[string]bool{}
		for _, part := range needed {
			lacking[part.Name] = !slices.ContainsFunc(own, func(run *record.Record) bool { return run.Run.Tests != nil && run.Run.Part(part.Name) != nil })
		}
		runs = slices.Concat(own, r.Present.StartRunsOfParts(plan.Name, scope, r.start(plan), lacking))
	}
	shares := judge.NewestShares(runs, func(part evidence.Part) bool {
		_, exists := graph.Part(part.Name)
		return exists
	})
	tests, _ := judge.SumTests(shares)
	if tests == nil {
		return nil, nil
	}
	tests.MostRan = tests.Ran()
	var names []byte
	for _, share := range shares {
		earlier := share.Run.Run.Tests
		isOwn := slices.Contains(own, share.Run)
		if isOwn { // what another task had lost is not this work's doing
			tests.MostRan = max(tests.MostRan, earlier.MostRan)
		}
		share.Parts = list.Filter(share.Parts, func(part evidence.Part) bool {
			return slices.ContainsFunc(selected, func(other split.Part) bool { return other.Name == part.Name })
		})
		if len(share.Parts) > 0 {
			tests.Format = earlier.Format
			names = r.appendTestNames(names, share, isOwn)
		}
	}
	return tests, names
}

// appendTestNames adds a line for each test of a share that ran and, with
// orEarlier, for those that ran before it in its task.
func (r *Recorder) appendTestNames(names []byte, share judge.Share, orEarlier bool) []byte {
	tests, inShare := share.Run.Run.Tests, share.TestFilter()
	if orEarlier {
		seen, _ := r.Project.Store.Blob(tests.Seen)
		for line := range strings.Lines(string(seen)) {
			if inShare(line) {
				names = append(names, line...)
			}
		}
		return names
	}
	return r.outcomesOf(tests).AppendRan(names, inShare)
}

// newestForEachPart returns the newest of some runs or, for a run of a split
// check, the newest with the same inputs for each of its parts.
func (r *Recorder) newestForEachPart(run *evidence.Run, earlier []*record.Record) []*record.Record {
	newest := r.Task.Newest(earlier)
	for _, part := range run.Parts {
		newest = slices.Concat(newest, r.Task.Newest(list.Filter(earlier, func(other *record.Record) bool {
			same := other.Run.Part(part.Name)
			return same != nil && same.Inputs == part.Inputs
		})))
		newest = list.Distinct(newest)
	}
	return newest
}
