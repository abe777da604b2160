package judge

import (
	"slices"
	"strconv"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/split"
	"github.com/claimpin/claimpin/report"
)

// A split check is judged by the rules for any check, once for each part. Two
// things differ. A run has the part's present inputs if it covered the part with
// the same digest, whatever else has changed. And tests are counted over all parts.

// splitCheck is what the judges of one split check's parts have in common.
type splitCheck struct {
	graph *split.Graph
	// whole judges the check as if it were not split.
	whole *checkJudge
	// choices are in the order of the graph's parts.
	choices []partChoice
	// countReasons are about the number of tests in all parts.
	countReasons []report.Reason

	wholeMatches memo.Map[*record.Record, inputMatch]
	otherTasks   memo.Map[string, []*ledger.Task]
	changes      memo.Map[string, []gitstate.Change]
	partReasons  memo.Map[string, []report.Reason]
}

// partChoice is the runs that count for one part.
type partChoice struct {
	part split.Part
	// runs are the newest that match the present or, if outdated, the newest of all.
	runs     []taskRun
	outdated bool
	matching []*record.Record
}

// forParts returns a judge of only these parts.
func (s *splitCheck) forParts(parts ...split.Part) *checkJudge {
	cj := *s.whole
	cj.split, cj.parts = s, parts
	return &cj
}

// newSplitCheck returns the item of a check whose parts cannot be found, if that is so.
func (cj *checkJudge) newSplitCheck() (*splitCheck, *report.Item) {
	graph, err := cj.Present.Parts(cj.defined.Definition, cj.scope)
	if err != nil {
		reason := inputReason(report.Unknown, "", "the inputs could not be listed: "+err.Error(), "")
		reason.Fix, reason.Advice = cj.rerun()
		return nil, new(settled(report.Item{Type: report.TypeCheck, ID: cj.name, Reasons: []report.Reason{reason}}))
	}
	return &splitCheck{graph: graph, whole: cj}, nil
}

// decideParts is decide for a split check.
func (cj *checkJudge) decideParts() *Check {
	s, failure := cj.newSplitCheck()
	if failure != nil {
		return &Check{Item: *failure, Defined: &cj.defined, Scope: cj.scope}
	}
	for _, part := range s.graph.Parts {
		var found Check
		runs := s.forParts(part).choose(&found)
		s.choices = append(s.choices, partChoice{part, runs, found.Outdated, found.Matching})
	}
	check := s.judgeParts(s.choices)
	if check.Run == nil && len(check.Item.Parts) > 0 {
		// No run has any part. The newest may still say why: the check was not split then.
		parts := check.Item.Parts
		check.Item = s.forParts(s.graph.Parts...).explainNoPart(check.Item)
		for i := range parts {
			parts[i].Verdict = check.Item.Verdict
		}
		check.Item.Parts = parts
		return check
	}
	s.addTotals(check)
	return check
}

// explainNoPart returns the item for a check of which no part has a run.
func (cj *checkJudge) explainNoPart(item report.Item) report.Item {
	latest := cj.split.whole.latestRuns()
	switch {
	case len(latest) == 0:
		return cj.neverRun()
	case !cj.sameDefinition(latest[0].Run):
		item.Reasons = cj.definition(latest[0].Run)
		item.Reasons[0].Fix, item.Reasons[0].Advice = cj.rerun()
		item.Fix = nil
		return settled(item)
	default:
		return item
	}
}

// judgePartsRun is Judge.Run for a split check.
func (cj *checkJudge) judgePartsRun(run taskRun) report.Item {
	s, failure := cj.newSplitCheck()
	if failure != nil {
		return *failure
	}
	var choices []partChoice
	for _, part := range s.graph.Parts {
		if run.Run.Part(part.Name) != nil {
			choices = append(choices, partChoice{part: part, runs: []taskRun{run}})
		}
	}
	if len(choices) == 0 { // the command has removed its own packages
		return cj.judge(run)
	}
	item := s.judgeParts(choices).Item
	item.Run.Tests = cj.summary(run.Record).Tests

	// Whether enough tests ran depends on the other parts' runs too.
	others := *cj.Judge
	others.SkipEnvironment, others.checks = true, map[string]*Check{}
	all := others.newCheckJudge(cj.name, cj.defined).decideParts()
	item.Warnings = mergeWarnings(item.Warnings, list.Filter(all.Item.Warnings, func(w report.Warning) bool { return w.Kind == report.WarnFewerTests }))
	if all.split != nil && !all.LacksNames {
		item.Reasons = append(item.Reasons, all.split.countReasons...)
	}
	return settled(item)
}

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
			check.Run, check.Outdated, item.Run, worst = result.Run, group[0].outdated, result.Item.Run, result.Item.Verdict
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

// coversParts reports whether a run tested all the judged parts, if any are.
func (cj *checkJudge) coversParts(r *record.Record) bool {
	return !slices.ContainsFunc(cj.parts, func(part split.Part) bool { return r.Run.Part(part.Name) == nil })
}

// matchPartInputs is matchInputs for the judged parts.
func (cj *checkJudge) matchPartInputs(r *record.Record) inputMatch {
	if !cj.coversParts(r) {
		return inputMatch{}
	}
	differs := func(part split.Part) bool { return string(r.Run.Part(part.Name).Inputs) != part.Digest }
	if !slices.ContainsFunc(cj.parts, differs) {
		return inputMatch{same: true}
	}
	// Where all the check's inputs are the same, so are the part's.
	match, _ := cj.split.wholeMatches.Get(r, func(r *record.Record) (inputMatch, error) { return cj.split.whole.matchInputs(r), nil })
	if match.same {
		return match
	}
	return cj.matchWithoutBuilding(r)
}

// changes names how the files in a scope differ from a run's inputs, less those
// that reach none of the judged parts.
func (cj *checkJudge) changes(scope gitstate.Scope, r *record.Record) []gitstate.Change {
	if cj.split == nil {
		return cj.Present.Changes(scope, r.Run.Inputs.Before)
	}
	all, _ := cj.split.changes.Get(scope.Key()+string(r.Run.Inputs.Before), func(string) ([]gitstate.Change, error) {
		return cj.Present.Changes(scope, r.Run.Inputs.Before), nil
	})
	return list.Filter(all, func(change gitstate.Change) bool {
		return change.Dir || cj.split.graph.Reaches(change.Path, cj.parts...)
	})
}

// tasksWithSharedInputs is otherTasks for a part. The store finds a split check's
// runs by the inputs that count for every part.
func (s *splitCheck) tasksWithSharedInputs() []*ledger.Task {
	tasks, _ := s.otherTasks.Get(s.graph.SharedDigest, func(shared string) ([]*ledger.Task, error) {
		return s.whole.otherTasksWith(gitstate.Digest(shared)), nil
	})
	return tasks
}

// Deciding returns Run and, for a split check, the runs of its other parts.
func (c *Check) Deciding() []*record.Record {
	var runs []*record.Record
	if c.Run != nil {
		runs = append(runs, c.Run)
	}
	for _, share := range c.Shares {
		runs = append(runs, share.Run)
	}
	return list.Distinct(runs)
}

// StaleParts names the parts that a run must cover to verify a split check. It
// returns nil where that is all of them, and for a check that is not split.
func (c *Check) StaleParts() []string {
	if c.split == nil {
		return nil
	}
	// Every run writes such an artifact anew, and would make the other parts' stale.
	unheld := func(artifact evidence.Artifact) bool {
		_, held := c.split.graph.Holder(artifact.Path)
		return !held
	}
	if slices.ContainsFunc(c.Shares, func(share Share) bool { return slices.ContainsFunc(share.Run.Run.Artifacts, unheld) }) {
		return nil
	}
	var stale []string
	for _, part := range c.Item.Parts {
		if part.Verdict != report.Verified {
			stale = append(stale, part.Name)
		}
	}
	return stale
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
