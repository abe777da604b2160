package judge

import (
	"slices"
	"time"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// projectClaim is a claim of any task that cites a requirement.
type projectClaim struct {
	record.Claim
	task   *ledger.Task
	madeAt time.Time
	// closed is set where a close has retired it.
	closed bool
	// merged is set on a closed claim, and on another task's that was exported.
	merged bool
	item   *report.Item // once it is judged
}

func (o *overview) collect(task *ledger.Task, closed bool) {
	for _, id := range task.Items(record.KindClaim) {
		statements := task.Latest(record.KindClaim, id)
		c := MergeClaim(task, statements)
		if c.Guess || len(c.Requirements) == 0 {
			continue
		}
		newest := statements[len(statements)-1]
		merged := closed || task != o.tasks[0] && len(newest.Bundles) > 0
		o.claims = append(o.claims, &projectClaim{Claim: c, task: task, madeAt: newest.At, closed: closed, merged: merged})
	}
}

// judged judges a claim on first use, and notes the checks that it rests on.
func (o *overview) judged(c *projectClaim) *report.Item {
	if c.item != nil {
		return c.item
	}
	j := o.Judge
	if c.task != o.tasks[0] {
		j = o.forTask(c.task)
		j.begin(c.task)
		for _, p := range c.Checks {
			if o.configured(p.Name) {
				j.checks[p.Name] = o.sharedCheck(p.Name)
			}
		}
	}
	if c.merged {
		c.item = new(j.mergedClaim(c.Claim))
		o.restateInstead(c)
	} else {
		c.item = new(j.claim(c.Claim))
	}
	for i, name := range c.item.Checks {
		check := j.check(name).Item
		if j != o.Judge && !o.configured(name) { // each task has its own check of that name
			check.ID = c.task.Name + "/" + name
		}
		o.checkItems[check.ID], c.item.Checks[i] = check, check.ID
	}
	return c.item
}

// mergedClaim judges a claim with and without its side checks, and takes the
// better. Those are seldom run again once the task is over.
func (j *Judge) mergedClaim(c record.Claim) report.Item {
	c.FailsBefore = false // the code before its change is history
	item := j.claim(j.withoutSideChecks(c))
	if item.Verdict == report.Verified || len(item.Checks) == len(c.Checks) {
		return item
	}
	whole := j.claim(c)
	if whole.Verdict.Compare(item.Verdict) > 0 {
		return whole
	}
	return item
}

// sharedCheck judges a configured check once for all tasks. Where the current
// task has no run to go by, the newest run of any says what has changed.
func (o *overview) sharedCheck(name string) *Check {
	if known := o.shared[name]; known != nil {
		return known
	}
	check := o.check(name)
	if check.Run == nil {
		if task := o.taskWithNewestRun(name); task != nil {
			other := *o.Judge
			other.begin(task)
			check = other.check(name)
		}
	}
	o.shared[name] = check
	o.matchTestsAtOnce(check)
	return check
}

// matchTestsAtOnce looks up the tests of all claims in one pass over a run's
// outcomes. Each task would otherwise make a pass of its own.
func (o *overview) matchTestsAtOnce(check *Check) {
	var names []string
	for _, c := range o.claims {
		names = append(names, c.Tests...)
	}
	for _, r := range check.Counting {
		if outcomes := outcomesOf(r.Run); outcomes != "" && len(names) > 0 {
			// A claim that needs the outcomes reports any error.
			_, _ = o.Present.MatchTest(outcomes, names[0], func() []string { return names })
		}
	}
}

func (o *overview) taskWithNewestRun(check string) *ledger.Task {
	var newest *ledger.Task
	var finished time.Time
	for _, c := range o.claims {
		for _, r := range c.task.Latest(record.KindRun, check) {
			if newest == nil || r.Run.FinishedAt.After(finished) {
				newest, finished = c.task, r.Run.FinishedAt
			}
		}
	}
	return newest
}

// restateInstead moves a merged claim's fixes from its own task, which is over,
// to this one. In place of a confirm, the claim is made anew.
func (o *overview) restateInstead(c *projectClaim) {
	checks := list.Filter(c.item.Checks, o.configured)
	if len(checks) == 0 {
		checks = []string{o.someCheck()}
	}
	restate := slices.Concat([]string{"claim", c.Text}, repeated("--check", checks), repeated("--test", c.Tests))
	for _, p := range c.Requirements {
		ref := p.Ref
		if now, _, err := p.Follow(o.Present); err == nil {
			ref = now.Ref
		}
		restate = append(restate, "--requirement", o.typed(ref))
	}
	replace := func(fix report.Command) report.Command {
		switch {
		case !slices.Contains(fix, "--task") || !slices.Contains(fix, c.task.Name):
			return fix
		case fix[1] == "run" && o.configured(fix[2]):
			return o.runFix(fix[2])
		case fix[1] == "confirm" || c.closed:
			return o.fix(restate...)
		}
		return fix
	}
	c.item.Fix = replace(c.item.Fix)
	for i := range c.item.Reasons {
		c.item.Reasons[i].Fix = replace(c.item.Reasons[i].Fix)
	}
}
