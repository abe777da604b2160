package judge

import (
	"maps"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// claim is a judged claim with the requirements that it answers.
type claim struct {
	item    report.Item
	answers []pin.Requirement
	// id is its ID within its task, and judge writes fixes for that task.
	id    string
	judge *Judge
	// crosschecks names the checks that it needs a crosscheck of.
	crosschecks []string
}

func (j *Judge) claims(task *ledger.Task) []claim {
	var claims []claim
	for _, id := range task.Items(record.KindClaim) {
		current := task.Latest(record.KindClaim, id)
		if !slices.ContainsFunc(current, j.Policy.isNew) {
			continue
		}
		merged := MergeClaim(task, current)
		if merged.Guess {
			continue
		}
		if j.Policy.ConfiguredChecksOnly {
			merged = j.withoutSideChecks(merged)
		}
		item := j.claim(merged)
		j.reviewRewordings(task, merged, &item)
		claims = append(claims, claim{item: item, id: id, judge: j, answers: merged.Requirements, crosschecks: j.testedChecks(merged)})
	}
	return claims
}

func (j *Judge) claim(c record.Claim) report.Item {
	item := report.Item{Type: report.TypeClaim, ID: c.ID, Text: c.Text, Checks: checkNames(c), Tests: c.Tests, FailsBefore: c.FailsBefore}
	fixes := pin.Fixes{Confirm: j.fix("confirm", c.ID), Drop: j.fix("drop", c.ID)}
	if slices.ContainsFunc(item.Checks, j.needsTrust) {
		fixes.Confirm = j.fix("confirm", c.ID, "--trust")
	}
	for _, p := range c.Requirements {
		item.Requirements = append(item.Requirements, string(p.Ref))
		item.Reasons = append(item.Reasons, p.Judge(j.Present, fixes)...)
	}
	item.Requirements = list.Distinct(item.Requirements)
	item.Reasons = append(item.Reasons, j.commands(c, fixes)...)
	item.Reasons = append(item.Reasons, j.abandonedTests(c.AbandonedTests, item.Checks, fixes)...)
	for _, p := range c.Files {
		item.Reasons = append(item.Reasons, p.Judge(j.Present, report.KindFile, fixesFor(c, p.Path, fixes))...)
	}
	for _, p := range c.Evidence {
		reasons, warnings := p.Judge(j.Present, j.Now, fixesFor(c, p.Ref, fixes))
		item.Reasons, item.Warnings = append(item.Reasons, reasons...), append(item.Warnings, warnings...)
	}
	if len(c.Checks)+len(c.Files)+len(c.Evidence) == 0 {
		item.Reasons = append(item.Reasons, report.Reason{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: "the claim cites no evidence",
			Advice: "run a check that would fail if it were untrue", Fix: j.fix("claim", c.Text, "--id", c.ID, "--check", j.someCheck())})
	}
	own := slices.Clone(item.Reasons)
	reasons, warnings := j.checkReasons(c.Tests, item.Checks)
	item.Reasons, item.Warnings = append(item.Reasons, reasons...), append(item.Warnings, warnings...)
	item.Reasons = append(item.Reasons, j.failsBefore(c)...)
	if c.Confirmed != nil && c.Confirmed.WithoutEdit {
		item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnConfirmedWithoutEdit,
			Detail: "confirmed though no input had changed: " + strings.Join(c.Confirmed.Changes, "; ")})
	}
	if len(c.Checks) > 0 {
		item.Settle(report.Verified)
	} else {
		item.Settle(report.Unchanged)
	}
	j.chooseFix(&item, own, fixes)
	if len(item.Reasons) > 0 && !slices.ContainsFunc(item.Reasons, func(r report.Reason) bool { return j.blocks(&item, r) }) {
		item.Blocking = new(false)
	}
	return item
}

func checkNames(c record.Claim) []string {
	var names []string
	for _, p := range c.Checks {
		names = append(names, p.Name)
	}
	return list.Distinct(names)
}

// fixesFor returns the fixes for one of a claim's files or CI artifacts. Where the
// claim no longer cites it, a confirm lets it go, and the claim need not be dropped.
func fixesFor(c record.Claim, cited string, fixes pin.Fixes) pin.Fixes {
	if slices.Contains(c.Uncited, cited) {
		fixes.Drop = fixes.Confirm
	}
	return fixes
}

// commands compares the commands that a claim pinned with the present ones.
func (j *Judge) commands(c record.Claim, fixes pin.Fixes) []report.Reason {
	var reasons []report.Reason
	add := func(name, detail string) {
		reasons = append(reasons, report.Reason{Verdict: report.Changed, Kind: report.KindDefinition, Subject: name, Detail: detail,
			Advice: "make sure that the claim's checks still test it", Fix: fixes.Confirm})
	}
	for _, p := range c.Checks {
		now := j.check(p.Name).Defined
		if now != nil && p.Command != "" && p.Command != now.Identity.Command {
			add(p.Name, "was `"+p.Shown+"` when the claim was made, and is now `"+record.CommandLine(now.Definition)+"`")
		}
	}
	for _, p := range c.Abandoned {
		add(p.Name, "is a check that the claim cited before, and no longer does")
	}
	return reasons
}

// chooseFix prefers a command that clears the whole claim: confirm reruns its
// checks too, and one run takes several names.
func (j *Judge) chooseFix(item *report.Item, own []report.Reason, fixes pin.Fixes) {
	for _, wanted := range []report.Command{fixes.Drop, fixes.Confirm} {
		if slices.ContainsFunc(own, func(r report.Reason) bool { return slices.Equal(r.Fix, wanted) }) {
			item.Fix = wanted
			return
		}
	}
	var stale []string
	for _, name := range item.Checks {
		at := slices.IndexFunc(item.Reasons, func(r report.Reason) bool { return r.Check == name && r.Fix != nil })
		if at < 0 {
			continue
		}
		if !slices.Equal(item.Reasons[at].Fix, j.runFix(name)) {
			return
		}
		stale = append(stale, name)
	}
	switch {
	case len(stale) == 0:
	case item.FailsBefore && j.Policy.Rerun == nil && item.Advice() == "": // advice goes with its own command
		item.Fix = j.fix("run", "--stale") // which makes the crosscheck too
	default:
		item.Fix = j.runFix(stale...)
	}
}

func (j *Judge) needsTrust(name string) bool {
	defined := j.check(name).Defined
	return defined != nil && defined.From != nil && !defined.From.SignedBy(j.Key) && OwnRun(j.tasks[0], name, defined.Identity, j.Key) == nil
}

// someCheck returns the only check there is, or the only required one, else a placeholder.
func (j *Judge) someCheck() string {
	names := slices.Collect(maps.Keys(j.Config.Checks))
	if !j.Policy.ConfiguredChecksOnly {
		names = list.Distinct(append(names, j.tasks[0].Items(record.KindRun)...))
	}
	if len(names) == 1 {
		return names[0]
	}
	required := list.Filter(names, func(name string) bool { return j.Config.Checks[name].Required != config.NotRequired })
	if len(required) == 1 {
		return required[0]
	}
	return "NAME"
}
