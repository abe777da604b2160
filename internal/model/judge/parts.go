package judge

import (
	"slices"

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
		ofPart := s.forParts(part)
		runs := ofPart.choose(&found)
		if len(runs) == 0 {
			runs = ofPart.outdatedElsewhere()
		}
		s.choices = append(s.choices, partChoice{part, runs, found.outdated, found.Matching})
	}
	check := s.judgeParts(s.choices)
	if check.Run != nil {
		s.addTotals(check)
	} else {
		parts := check.Item.Parts
		check.Item = s.explainNoPart(check.Item)
		for i := range parts {
			parts[i].Verdict = check.Item.Verdict
		}
		check.Item.Parts = parts
	}
	if err := s.graph.Unsplit; err != nil {
		warning := report.Warning{Kind: report.WarnUnsplit, Detail: "all packages count as one part: " + err.Error()}
		check.Item.Warnings = append(check.Item.Warnings, warning)
	}
	return check
}

// outdatedElsewhere returns another task's newest pass of the judged part on other
// inputs. On a new branch it says which edits the part needs a run for.
func (cj *checkJudge) outdatedElsewhere() []taskRun {
	var newest []taskRun
	for _, other := range cj.otherTasks() {
		for _, r := range other.RunsToBorrow(cj.name) {
			isNewer := len(newest) == 0 || r.At.After(newest[0].At)
			if isNewer && cj.coversParts(r) && r.Run.Inputs.Shared == gitstate.Digest(cj.split.graph.SharedDigest) &&
				cj.sameDefinition(r.Run) && Passed(r.Run) && cj.acceptsSigner(r) && !cj.sameInputs(r) {
				newest = []taskRun{{other, r}}
			}
		}
	}
	return newest
}

// explainNoPart returns the item for a check of which no part has a run. The
// newest run may still say why: the definition or a manifest has changed since.
func (s *splitCheck) explainNoPart(item report.Item) report.Item {
	cj := s.whole
	latest := cj.latestRuns()
	if len(latest) == 0 {
		return cj.neverRun()
	}
	reasons := slices.Concat(cj.definition(latest[0].Run), cj.inputs(latest[0].Record))
	for i := range reasons {
		reasons[i].Fix, _ = cj.rerun()
	}
	if len(reasons) > 0 {
		item.Reasons, item.Fix = reasons, nil
	}
	return settled(item)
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
	if all.split != nil && !all.lacksNames {
		item.Reasons = append(item.Reasons, all.split.countReasons...)
	}
	return settled(item)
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
	all := cj.Present.Changes(scope, r.Run.Inputs.Before)
	if cj.split == nil {
		return all
	}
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
