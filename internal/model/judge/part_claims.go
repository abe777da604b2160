package judge

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// inParts returns what a match says of the parts of a narrowed run, and their names.
func (m TestMatch) inParts(run *evidence.Run) (TestMatch, []string) {
	if len(run.Parts) == 0 {
		return m, nil
	}
	if !m.Found() {
		if run.Tests.ByPart {
			m.Nearest = list.Filter(m.Nearest, Share{Run: &record.Record{Run: run}, Parts: run.Parts}.TestFilter())
		}
		return m, nil
	}
	narrowed := TestMatch{Complete: m.Complete, NamedNotPassed: m.NamedNotPassed, LeftOut: m.LeftOut}
	var holders []string
	for _, part := range run.Parts {
		own, holds := m.ByPackage[part.Suite()]
		if holds || !run.Tests.ByPart {
			holders = append(holders, part.Name)
			narrowed.merge(own)
		}
	}
	if !run.Tests.ByPart {
		return m, holders
	}
	return narrowed, holders
}

// ofHolders leaves out the runs of a split check's parts that do not hold a test,
// if the name is exact and some part does.
func ofHolders(name string, results []testResult) []testResult {
	held := list.Filter(results, func(r testResult) bool { return len(r.holders) > 0 })
	if len(held) == 0 || testresult.HasWildcard(name) {
		return results
	}
	return held
}

// reasonsFor returns the reasons that a claim takes from a check. If that is split,
// and every cited test is exact and was found, only the parts that hold them count.
func (c *Check) reasonsFor(tests []citedTest) []report.Reason {
	var holders []string
	for _, test := range tests {
		if c.split == nil || testresult.HasWildcard(test.name) || len(test.found()) == 0 {
			return c.Item.Reasons
		}
		for _, result := range test.results {
			if result.check == c.Item.ID {
				holders = append(holders, result.holders...)
			}
		}
	}
	if len(holders) == 0 || c.Item.Blocking != nil {
		return c.Item.Reasons
	}
	slices.Sort(holders)
	reasons, _ := c.split.partReasons.Get(strings.Join(holders, "\x00"), func(string) ([]report.Reason, error) {
		choices := list.Filter(c.split.choices, func(choice partChoice) bool {
			_, holds := slices.BinarySearch(holders, choice.part.Name)
			return holds
		})
		return slices.Concat(c.split.judgeParts(choices).Item.Reasons, c.split.countReasons), nil
	})
	return reasons
}
