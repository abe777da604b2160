package judge

import (
	"slices"
	"strconv"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/split"
	"github.com/claimpin/claimpin/report"
)

// judgeParts judges some parts, and gives the worst result. Parts for which the
// same runs count in the same way are judged together.
func (s *splitCheck) judgeParts(choices []partChoice) *Check {
	cj := s.whole
	check := &Check{Item: report.Item{Type: report.TypeCheck, ID: cj.name}, Defined: &cj.defined, Scope: cj.scope, split: s}
	item, worst := &check.Item, report.Verified
	verdicts := map[string]report.Verdict{}
	for _, group := range s.groupAlike(choices) {
		result := s.judgeGroup(group)
		item.Reasons = append(item.Reasons, result.Item.Reasons...)
		item.Warnings = mergeWarnings(item.Warnings, result.Item.Warnings)
		check.Counting = append(check.Counting, result.Counting...)
		for _, choice := range group {
			verdicts[choice.part.Name] = result.Item.Verdict
			check.Matching = append(check.Matching, choice.matching...)
		}
		if result.Run == nil {
			continue
		}
		check.Shares = addShare(check.Shares, result.Run, partNames(group))
		order := result.Item.Verdict.Compare(worst)
		if check.Run == nil || order < 0 || order == 0 && result.Run.At.After(check.Run.At) {
			check.Run, check.outdated, item.Run, worst = result.Run, group[0].outdated, result.Item.Run, result.Item.Verdict
		}
	}
	for _, choice := range choices {
		item.Parts = append(item.Parts, report.Part{Name: choice.part.Name, Verdict: verdicts[choice.part.Name]})
	}
	check.Matching, item.Reasons = list.Distinct(check.Matching), distinctReasons(item.Reasons)
	item.Settle(report.Verified)
	return check
}

// groupAlike keeps the order in which the groups first appear.
func (s *splitCheck) groupAlike(choices []partChoice) [][]partChoice {
	var groups [][]partChoice
	places := map[string]int{}
	for _, choice := range choices {
		key := strconv.FormatBool(choice.outdated)
		for _, run := range choice.runs {
			key += string(run.ID) + strconv.FormatBool(run.Run.Part(choice.part.Name).PassedAlone)
			key += strconv.FormatBool(s.forParts(choice.part).sameInputs(run.Record))
			if len(run.Run.Artifacts) > 0 {
				key += choice.part.Name
			}
		}
		if _, ok := places[key]; !ok {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], choice)
	}
	return groups
}

// judgeGroup returns a Check whose Run is a stored record, and whose Counting are
// copies that are narrowed to the group's parts.
func (s *splitCheck) judgeGroup(group []partChoice) *Check {
	var parts []split.Part
	for _, choice := range group {
		parts = append(parts, choice.part)
	}
	cj, result := s.forParts(parts...), &Check{}
	if len(group[0].runs) == 0 {
		reason := report.Reason{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: "no run has " + firstFew(partNames(group))}
		reason.Fix, reason.Advice = cj.rerun()
		result.Item = settled(report.Item{Reasons: []report.Reason{reason}})
	}
	// Of concurrent runs the worse counts.
	for _, run := range group[0].runs {
		narrowed := cj.narrow(run.Record)
		item := cj.judge(taskRun{run.task, narrowed})
		result.Counting = append(result.Counting, narrowed)
		if result.Run == nil || item.Verdict.Compare(result.Item.Verdict) < 0 {
			result.Item, result.Run = item, run.Record
		}
	}
	if group[0].outdated { // such a run is not borrowed: it only says what changed
		result.Item.Warnings = list.Filter(result.Item.Warnings, func(w report.Warning) bool { return w.Kind != report.WarnBorrowed })
	}
	return result
}

// narrow returns a copy of a run with only what concerns the judged parts.
func (cj *checkJudge) narrow(r *record.Record) *record.Record {
	narrowed, run := *r, *r.Run
	narrowed.Run, run.Parts = &run, nil
	for _, part := range cj.parts {
		run.Parts = append(run.Parts, *r.Run.Part(part.Name))
	}
	run.Artifacts = list.Filter(run.Artifacts, func(artifact evidence.Artifact) bool {
		holder, held := cj.split.graph.Holder(artifact.Path)
		return !held || run.Part(holder.Name) != nil
	})
	if run.Tests == nil {
		return &narrowed
	}
	share, tests := Share{Run: r, Parts: run.Parts}, *run.Tests
	run.Tests = &tests
	tests.Lost, tests.MostRan = nil, 0 // judged over all parts
	if !share.knowsItsTests() {
		tests.Outcomes = ""
	}
	if run.Parts[0].PassedAlone {
		run.ExitStatus, tests.Failed, tests.Failing, tests.Problems = 0, 0, nil, nil
	}
	return &narrowed
}

func partNames(choices []partChoice) []string {
	var names []string
	for _, choice := range choices {
		names = append(names, choice.part.Name)
	}
	return names
}

// distinctReasons tells each cause once, however many parts it reaches.
func distinctReasons(reasons []report.Reason) []report.Reason {
	type cause struct {
		verdict         report.Verdict
		kind            report.Kind
		subject, detail string
	}
	seen := map[cause]bool{}
	return list.Filter(reasons, func(r report.Reason) bool {
		c := cause{r.Verdict, r.Kind, r.Subject, r.Detail}
		first := !seen[c]
		seen[c] = true
		return first
	})
}

func mergeWarnings(warnings, more []report.Warning) []report.Warning {
	for _, w := range more {
		if !slices.ContainsFunc(warnings, func(other report.Warning) bool { return other.Kind == w.Kind && other.Detail == w.Detail }) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}
