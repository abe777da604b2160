package judge

import (
	"cmp"
	"errors"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Checklist judges the requirements under some REFs, in the documents' order.
// Without REFs it takes those that the task requires.
func (j *Judge) Checklist(task *ledger.Task, refs []spec.Ref) []report.Item {
	j.begin(task)
	var names []string
	for _, ref := range refs {
		names = append(names, string(ref))
	}
	if len(refs) == 0 {
		names = task.Items(record.KindRequire)
	}
	return j.requirements(task, names, j.claims(task))
}

// requirements lists what is under each required REF now, so that one added
// later is an item too.
func (j *Judge) requirements(task *ledger.Task, refs []string, claims []claim) []report.Item {
	if len(refs) == 0 {
		return nil
	}
	var unreadable []report.Item
	var required []spec.Requirement
	listed := map[spec.Ref]bool{}
	for _, ref := range refs {
		under, err := j.Present.Requirements(spec.Ref(ref))
		if err != nil {
			reason := unreadableRequire(ref, err)
			if reason.Verdict == report.Missing {
				reason.Advice, reason.Fix = "restore it, or require its new REF", j.fix("drop", ref)
			}
			unreadable = append(unreadable, settled(report.Item{Type: report.TypeRequirement, ID: ref, Reasons: []report.Reason{reason}}))
			continue
		}
		for _, requirement := range under {
			if !listed[requirement.Ref] && !task.Dropped(string(requirement.Ref), task.Undropped(record.KindRequire, ref)) {
				listed[requirement.Ref], required = true, append(required, requirement)
			}
		}
	}
	return append(unreadable, j.requirementItems(required, claims)...)
}

func unreadableRequire(ref string, err error) report.Reason {
	reason := report.Reason{Verdict: report.Unknown, Kind: report.KindRequirement, Subject: ref, Detail: "could not be read: " + err.Error()}
	reason.Offline = errors.Is(err, pin.ErrOffline)
	if pin.IsGone(err) {
		reason.Verdict, reason.Detail = report.Missing, "is required, and is gone or matches more than once"
	}
	return reason
}

// requirementItems judges each requirement by the claims that answer it.
func (j *Judge) requirementItems(requirements []spec.Requirement, claims []claim) []report.Item {
	if len(requirements) == 0 {
		return nil
	}
	var answers answers[*claim]
	for i := range claims {
		for _, p := range claims[i].answers {
			if now, _, err := p.Follow(j.Present); err == nil {
				answers.add(now, &claims[i])
			}
		}
	}
	items := make([]report.Item, len(requirements))
	for i, requirement := range requirements {
		items[i] = j.requirement(requirement, answers.to(requirement))
	}
	for _, i := range answeredByParts(requirements, func(i int) bool { return items[i].Verdict == report.Verified }) {
		items[i].Reasons = nil
		items[i].Settle(report.Verified)
	}
	return items
}

// answers holds the requirements that claims have pinned, as they read now.
type answers[Claim comparable] struct {
	pinned []spec.Requirement
	claims []Claim
}

func (a *answers[Claim]) add(pinned spec.Requirement, c Claim) {
	a.pinned, a.claims = append(a.pinned, pinned), append(a.claims, c)
}

// to returns each claim that answers a requirement once.
func (a *answers[Claim]) to(requirement spec.Requirement) []Claim {
	var found []Claim
	for i, pinned := range a.pinned {
		if spec.Covers(pinned, requirement) {
			found = append(found, a.claims[i])
		}
	}
	return list.Distinct(found)
}

// answeredByParts returns the indexes of the requirements that hold nothing but
// others, all of which are verified.
func answeredByParts(requirements []spec.Requirement, verified func(index int) bool) []int {
	var answered []int
	for i, whole := range requirements {
		if !whole.OnlyParts || verified(i) {
			continue
		}
		parts, open := 0, 0
		for k, part := range requirements {
			if !part.OnlyParts && spec.Covers(whole, part) {
				parts++
				if !verified(k) {
					open++
				}
			}
		}
		if parts > 0 && open == 0 {
			answered = append(answered, i)
		}
	}
	return answered
}

// requirement judges a requirement by the claims that answer it. One verified
// claim is enough.
func (j *Judge) requirement(requirement spec.Requirement, claims []*claim) report.Item {
	ref := string(requirement.Ref)
	item := report.Item{Type: report.TypeRequirement, ID: ref, Text: requirement.Title}
	open := report.Reason{Verdict: report.NeverRun, Kind: report.KindRequirement, Subject: ref, Line: requirement.Line}
	answered := false
	for _, c := range claims {
		item.Claims = append(item.Claims, c.item.ID)
		reason, fallsShort := c.judge.shortfall(c, open)
		item.Reasons, answered = append(item.Reasons, reason), answered || !fallsShort
	}
	forReviewer := list.Filter(item.Reasons, func(r report.Reason) bool { return r.Review })
	switch {
	case answered:
		item.Reasons = nil
	case len(forReviewer) > 0:
		item.Reasons = forReviewer // one answer is enough
	case len(claims) == 0:
		open.Detail, open.Advice, open.Fix = "has no claim", "implement and test it", j.claimFix(requirement.Ref)
		item.Reasons = []report.Reason{open}
	}
	return settled(item)
}

// shortfall completes a requirement's reason with why a claim does not answer
// it, and reports false if it does.
func (j *Judge) shortfall(c *claim, reason report.Reason) (report.Reason, bool) {
	own := c.item
	own.ID = c.id // its own task knows it by this ID
	withCheck := j.restateFix(&own, list.Distinct(append(slices.Clone(own.Checks), j.someCheck())), own.Tests)
	reason.Detail = "has the claim " + c.item.ID + ", which "
	reason.Review = own.AwaitsReview() || j.Policy.NeedsReviewer && own.Verdict == report.Unchanged
	switch {
	case own.Verdict == report.Verified:
		return j.weakEvidence(&own, reason)
	case own.Verdict == report.Unchanged:
		reason.Detail += "rests on no check"
		reason.Advice, reason.Fix = "run a check for it", withCheck
	case own.Blocking != nil:
		reason.Detail += "rests on no check of the policy"
		reason.Advice, reason.Fix = "cite one of the checks in "+config.FileName+" on the base branch", withCheck
	default:
		reason.Detail += "is " + string(own.Verdict)
		reason.Advice, reason.Fix = own.Advice(), own.Fix
	}
	return reason, true
}

// restateFix returns the command that states a claim again with these checks and tests.
func (j *Judge) restateFix(claim *report.Item, checks, tests []string, flags ...string) report.Command {
	return j.fix(slices.Concat([]string{"claim", claim.Text, "--id", claim.ID}, repeated("--check", checks), repeated("--test", tests), flags)...)
}

// repeated gives a flag once for each value.
func repeated(flag string, values []string) []string {
	var args []string
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// claimFix returns the command that claims a requirement, with all the evidence
// that the policy asks for.
func (j *Judge) claimFix(ref spec.Ref) report.Command {
	args := []string{"claim", "Meets " + cmp.Or(ref.Fragment(), string(ref)), "--check", j.someCheck(), "--requirement", j.typed(ref)}
	switch j.Policy.Evidence {
	case config.EvidenceTest:
		args = append(args, "--test", "NAME")
	case config.EvidenceFailsBefore:
		args = append(args, "--fails-before")
	case config.EvidenceCheck:
	}
	return j.fix(args...)
}

// typed returns a REF as it must be typed where the fixes are.
func (j *Judge) typed(ref spec.Ref) string {
	if ref.Remote() {
		return string(ref)
	}
	return j.Root + string(ref)
}
