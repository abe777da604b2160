package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Share is a run of a split check, with those of its parts that it stands for.
type Share struct {
	Run *record.Record
	// Parts are sorted by name.
	Parts []evidence.Part
}

// NewestShares gives each wanted part to the first of the runs that has it, and
// says something of tests.
func NewestShares(newestFirst []*record.Record, wanted func(evidence.Part) bool) []Share {
	var shares []Share
	taken := map[string]bool{}
	for _, r := range newestFirst {
		share := Share{Run: r}
		for _, part := range r.Run.Parts {
			if r.Run.Tests != nil && !taken[part.Name] && wanted(part) {
				share.Parts, taken[part.Name] = append(share.Parts, part), true
			}
		}
		if len(share.Parts) > 0 {
			shares = append(shares, share)
		}
	}
	return shares
}

func addShare(shares []Share, r *record.Record, names []string) []Share {
	at := slices.IndexFunc(shares, func(share Share) bool { return share.Run == r })
	if at < 0 {
		at, shares = len(shares), append(shares, Share{Run: r})
	}
	for _, name := range names {
		shares[at].Parts = append(shares[at].Parts, *r.Run.Part(name))
	}
	slices.SortFunc(shares[at].Parts, func(a, b evidence.Part) int { return cmp.Compare(a.Name, b.Name) })
	return shares
}

func (s Share) isWhole() bool { return len(s.Parts) == len(s.Run.Run.Parts) }

// knowsItsTests is false for some parts of a run that does not say whose each test is.
func (s Share) knowsItsTests() bool {
	tests := s.Run.Run.Tests
	return s.isWhole() || tests == nil || tests.ByPart
}

// TestFilter returns the test for the full names that belong to the share's parts.
// None do if the run does not say whose each test is.
func (s Share) TestFilter() func(name string) bool {
	ours := map[string]bool{}
	if tests := s.Run.Run.Tests; tests != nil && tests.ByPart {
		for _, part := range s.Run.Run.Parts {
			ours[part.Suite()] = false
		}
		for _, part := range s.Parts {
			ours[part.Suite()] = true
		}
	}
	return func(name string) bool {
		// The longest suite counts, since an import path may continue another after a dot.
		for end := len(name) - 1; end > 0; end-- {
			if name[end] != '.' && name[end] != ':' && name[end] != ' ' {
				continue
			}
			if isOurs, isSuite := ours[name[:end]]; isSuite {
				return isOurs
			}
		}
		return false
	}
}

// SumTests adds up the tests of the shares. It returns nil if no run says anything
// of tests. The sum is a lower bound unless it is exact.
func SumTests(shares []Share) (sum *evidence.Tests, exact bool) {
	exact = true
	for _, share := range shares {
		tests := share.Run.Run.Tests
		if tests == nil {
			continue
		}
		sum = cmp.Or(sum, &evidence.Tests{Format: tests.Format, Counted: true})
		sum.Counted, sum.MostRan = sum.Counted && tests.Counted, max(sum.MostRan, tests.MostRan)
		exact = exact && share.knowsItsTests()
		if share.isWhole() {
			sum.Passed, sum.Failed, sum.Skipped = sum.Passed+tests.Passed, sum.Failed+tests.Failed, sum.Skipped+tests.Skipped
			continue
		}
		for _, part := range share.Parts {
			sum.Passed, sum.Failed, sum.Skipped = sum.Passed+part.Passed, sum.Failed+part.Failed, sum.Skipped+part.Skipped
		}
	}
	return sum, exact
}

// CompareSums returns the sum of some shares' tests as FewerTests takes it. MostRan
// is the sum of the earlier shares or, without any, the highest that a run recorded.
func CompareSums(shares, earlier []Share) *evidence.Tests {
	sum, exact := SumTests(shares)
	// Go names every test that it counts, so names are compared. Its sums could
	// differ falsely, since a part's count leaves out a parent of skipped subtests.
	if sum == nil || !exact || shares[0].Run.Run.Definition.Split == evidence.SplitGo {
		return &evidence.Tests{}
	}
	if before, _ := SumTests(earlier); before != nil {
		sum.MostRan = before.Ran()
	}
	return sum
}

// addTotals adds to a check what follows from all its parts together.
func (s *splitCheck) addTotals(check *Check) {
	cj, item := s.whole, &check.Item
	sum, exact := SumTests(check.Shares)
	item.Run.Tests = nil
	if sum != nil && sum.Counted && exact {
		item.Run.Tests = &report.Tests{Passed: sum.Passed, Failed: sum.Failed, Skipped: sum.Skipped}
	}
	item.Warnings = mergeWarnings(item.Warnings, s.flakyParts())
	item.Warnings = mergeWarnings(item.Warnings, cj.historyWarnings(&Check{Run: check.Run}))
	if item.Verdict != report.Verified {
		return
	}
	item.Warnings = append(item.Warnings, s.fewerTests(check)...)

	all := evidence.Run{Check: cj.name, Definition: cj.defined.Definition, Tests: sum}
	for _, share := range check.Shares {
		all.Reports = append(all.Reports, share.Run.Run.Reports...)
	}
	s.countReasons = testReasons(&all, cj.Config.Checks[cj.name].MinTests)
	for i := range s.countReasons {
		reason := &s.countReasons[i]
		reason.Fix = cj.runFix(cj.name)
		if !exact {
			reason.Verdict, reason.Advice, check.lacksNames = report.Unknown, "", true
			reason.Detail = "the tests cannot be counted: " + unknownPackages
		}
	}
	item.Reasons = s.countReasons
	item.Settle(report.Verified)
}

// unknownPackages says why a run's tests are of no use after some parts have changed.
const unknownPackages = "the run's output does not say which package each test is in, and some packages have changed since"

// flakyParts warns of the parts that both failed and passed on their present inputs.
func (s *splitCheck) flakyParts() []report.Warning {
	var flaky []string
	for _, choice := range s.choices {
		passes, fails := false, false
		for _, r := range choice.matching {
			run, part := r.Run, r.Run.Part(choice.part.Name)
			switch {
			case !isFairRepeat(run, choice.runs[0].Run):
			case !failed(run) || part.PassedAlone:
				passes = true
			case part.Failed > 0 || len(run.Parts) == 1 || run.Inputs.Before == s.whole.Present.Content(s.whole.scope).Root:
				fails = true // otherwise the failure may have been another part's, which has changed since
			}
		}
		if passes && fails {
			flaky = append(flaky, choice.part.Name)
		}
	}
	if len(flaky) == 0 {
		return nil
	}
	return []report.Warning{{Kind: report.WarnFlaky, Detail: "on this same content, runs both failed and passed: " + firstFew(flaky)}}
}

// fewerTests warns of lost tests by name, else of packages that had tests and
// are gone, else of a smaller sum.
func (s *splitCheck) fewerTests(check *Check) []report.Warning {
	total := CompareSums(check.Shares, nil)
	var earlier []*record.Record
	for _, share := range check.Shares {
		earlier = append(earlier, share.Run)
		if tests := share.Run.Run.Tests; tests != nil && len(tests.Lost) > 0 {
			total.Lost = append(total.Lost, list.Filter(tests.Lost, share.TestFilter())...)
		}
	}
	for _, task := range s.whole.tasks {
		earlier = append(earlier, task.Undropped(record.KindRun, s.whole.name)...)
	}
	total.Lost = append(total.Lost, s.gonePackages(earlier)...)
	if warning, fewer := FewerTests(total); fewer {
		return []report.Warning{warning}
	}
	return nil
}

// gonePackages describes the packages that ran tests in one of the runs and are no parts now.
func (s *splitCheck) gonePackages(runs []*record.Record) []string {
	ran := map[string]int{}
	for _, r := range runs {
		for _, part := range r.Run.Parts {
			if part.Passed+part.Failed == 0 || s.graph.Unsplit != nil {
				continue
			}
			if _, exists := s.graph.Part(part.Name); !exists {
				ran[part.Name] = max(ran[part.Name], part.Passed+part.Failed)
			}
		}
	}
	var gone []string
	for name, count := range ran {
		gone = append(gone, fmt.Sprintf("%s (%s)", name, plain.Count(count, "test")))
	}
	slices.Sort(gone)
	return gone
}
