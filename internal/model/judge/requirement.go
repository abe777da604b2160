package judge

import (
	"cmp"
	"errors"

	"github.com/claimpin/claimpin/internal/base/list"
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
	var items []report.Item
	listed, answers := map[spec.Ref]bool{}, j.answers(claims)
	for _, ref := range refs {
		under, err := j.Present.Requirements(spec.Ref(ref))
		if err != nil {
			items = append(items, j.unreadableRequire(ref, err))
			continue
		}
		for _, requirement := range under {
			if !listed[requirement.Ref] && !task.Dropped(string(requirement.Ref), task.Undropped(record.KindRequire, ref)) {
				listed[requirement.Ref] = true
				items = append(items, j.requirement(requirement, answers))
			}
		}
	}
	return items
}

func (j *Judge) unreadableRequire(ref string, err error) report.Item {
	reason := report.Reason{Verdict: report.Unknown, Kind: report.KindRequirement, Subject: ref, Detail: "could not be read: " + err.Error()}
	reason.Offline = errors.Is(err, pin.ErrOffline)
	if pin.IsGone(err) {
		reason.Verdict, reason.Detail = report.Missing, "is required, and is gone or matches more than once"
		reason.Advice, reason.Fix = "restore it, or require its new REF", j.fix("drop", ref)
	}
	return settled(report.Item{Type: report.TypeRequirement, ID: ref, Reasons: []report.Reason{reason}})
}

// answer is a requirement, as it reads now, that a claim pinned.
type answer struct {
	spec.Requirement
	claim *report.Item
}

func (j *Judge) answers(claims []claim) []answer {
	var answers []answer
	for i := range claims {
		for _, p := range claims[i].answers {
			if now, _, err := p.Follow(j.Present); err == nil {
				answers = append(answers, answer{now, &claims[i].item})
			}
		}
	}
	return answers
}

// requirement judges a requirement by the claims that answer it. One verified
// claim is enough.
func (j *Judge) requirement(requirement spec.Requirement, answers []answer) report.Item {
	ref := string(requirement.Ref)
	item := report.Item{Type: report.TypeRequirement, ID: ref, Text: requirement.Title}
	reason := report.Reason{Verdict: report.NeverRun, Kind: report.KindRequirement, Subject: ref, Line: requirement.Line}
	var previous *report.Item
	for _, a := range answers {
		if a.claim == previous || !spec.Covers(a.Requirement, requirement) {
			continue
		}
		previous = a.claim
		reason.Review = j.reviewerPasses(a.claim)
		switch a.claim.Verdict {
		case report.Verified:
			if weak, ok := j.weakEvidence(a.claim, reason); ok {
				item.Reasons = append(item.Reasons, weak)
				continue
			}
			item.Reasons = nil
			return settled(item)
		case report.Unchanged:
			reason.Detail, reason.Advice = "has the claim "+a.claim.ID+", which rests on no check", "run a check for it"
			reason.Fix = j.fix("claim", a.claim.Text, "--id", a.claim.ID, "--check", j.someCheck())
			item.Reasons = append(item.Reasons, reason)
		default:
			reason.Detail, reason.Advice, reason.Fix = "has the claim "+a.claim.ID+", which is "+string(a.claim.Verdict), "", a.claim.Fix
			item.Reasons = append(item.Reasons, reason)
		}
	}
	if forReviewer := list.Filter(item.Reasons, func(r report.Reason) bool { return r.Review }); len(forReviewer) > 0 {
		item.Reasons = forReviewer // one answer is enough
	}
	if len(item.Reasons) == 0 {
		reason.Detail, reason.Advice = "has no claim", "implement and test it"
		typed := ref
		if !requirement.Ref.Remote() {
			typed = j.Root + ref
		}
		reason.Fix = j.fix("claim", "Meets "+cmp.Or(requirement.Ref.Fragment(), ref), "--check", j.someCheck(), "--requirement", typed)
		item.Reasons = []report.Reason{reason}
	}
	return settled(item)
}
