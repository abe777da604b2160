package judge

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// judge lists every reason why one run does not verify its check now.
func (cj *checkJudge) judge(c taskRun) report.Item {
	run := c.Run
	item := report.Item{Type: report.TypeCheck, ID: cj.name, Run: cj.summary(c.Record)}
	item.Reasons = slices.Concat(cj.provenance(c), cj.result(c.Record), cj.definition(run), cj.inputs(c.Record), cj.artifacts(run), cj.age(run))
	if !cj.justRun {
		item.Reasons = append(item.Reasons, cj.environment(c.Record)...)
	}
	if !cj.justRun && cj.SkipEnvironment && len(run.Env)+len(run.Tools) > 0 {
		item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnNotCompared,
			Detail: "env and tools were not compared here; `claimpin verify` in the shell does that"})
	}
	reasons, warnings := cj.logs(c.Record)
	item.Reasons, item.Warnings = append(item.Reasons, reasons...), slices.Concat(item.Warnings, warnings, runWarnings(run), cj.inputWarnings(c.Record))
	if !slices.ContainsFunc(cj.tasks, func(own *ledger.Task) bool { return own.Record(c.ID) != nil }) && c.task != cj.TaskNow {
		item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnBorrowed, Detail: "the run is from task " + c.Task + ", on the same content"})
	}
	fix, advice := cj.rerun()
	for i := range item.Reasons {
		if reason := &item.Reasons[i]; reason.Fix == nil {
			reason.Fix, reason.Advice = fix, cmp.Or(reason.Advice, advice)
		}
	}
	return settled(item)
}

func (cj *checkJudge) summary(r *record.Record) *report.Run {
	run := &report.Run{
		ID: string(r.ID), Command: r.Run.Definition.Command, ExitStatus: r.Run.ExitStatus,
		Trust: cj.Trust(r), FinishedAt: r.Run.FinishedAt, Commit: r.Commit,
	}
	if tests := r.Run.Tests; tests != nil && tests.Counted {
		run.Tests = &report.Tests{Passed: tests.Passed, Failed: tests.Failed, Skipped: tests.Skipped}
	}
	return run
}

// Trust says who signed a record.
func (j *Judge) Trust(r *record.Record) report.Trust {
	switch {
	case r.SignedBy(j.Key):
		return report.TrustLocal
	case j.Present.HasListedSigner(r):
		return report.TrustListed
	default:
		return report.TrustForeign
	}
}

// acceptsSigner reports whether the policy accepts a run's signer.
func (cj *checkJudge) acceptsSigner(r *record.Record) bool {
	return !cj.Policy.ListedSignersOnly || cj.Policy.Fresh[r.ID] || cj.defined.From != nil || cj.Trust(r) != report.TrustForeign
}

// provenance gives a reason where the policy does not accept the run's signer,
// and for each damaged record that may hold a newer result.
func (cj *checkJudge) provenance(c taskRun) []report.Reason {
	var reasons []report.Reason
	if !cj.acceptsSigner(c.Record) {
		reasons = append(reasons, report.Reason{Verdict: report.Untrusted, Kind: report.KindSignature, Subject: string(c.Signers[0]),
			Detail: "is not a signer that the policy lists", Fix: cj.Policy.Rerun})
	}
	if cj.justRun || cj.Policy.Fresh[c.ID] {
		return reasons
	}
	for _, d := range c.task.DamageUnseenBy(c.Record) {
		reason := report.Reason{Verdict: d.Verdict, Kind: report.KindRecord, Subject: d.ID.Short(), Detail: "cannot be used, and may have held a newer result"}
		if d.Bundle {
			reason.Advice, reason.Fix = damageAdvice(d), cj.fix("doctor")
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

// result gives the reasons from the exit status and the tests. Of a failure it
// says whether the inputs have changed since, or whether the base has it too.
func (cj *checkJudge) result(r *record.Record) []report.Reason {
	run := r.Run
	reasons := slices.Concat(exitReasons(run), testReasons(run, cj.Config.Checks[cj.name].MinTests))
	switch {
	case !failed(run) || len(reasons) == 0 || !cj.sameDefinition(run) || run.Inputs.After != run.Inputs.Before:
	case !cj.sameInputs(r):
		reasons[0].Detail += ", on inputs that have changed since"
		for i := range reasons {
			reasons[i].Advice = ""
		}
	case run.Tests != nil && run.Tests.Failed > 0:
		at := slices.IndexFunc(reasons, func(r report.Reason) bool { return r.Kind == report.KindTests && r.Verdict == report.Failed })
		if at >= 0 {
			reasons[at].Detail += alsoAtBase(cj.Present.FailingAtBase(r, cj.scope), run.Tests.Failed)
		}
	}
	return reasons
}

// alsoAtBase continues a list of failed tests with those that the base fails too.
func alsoAtBase(names []string, failed int) string {
	switch {
	case len(names) == 0:
		return ""
	case len(names) < failed:
		return fmt.Sprintf("; the base fails %d of them too: %s", len(names), firstFew(names))
	case failed == 1:
		return "; the base fails it too"
	default:
		return "; the base fails them too"
	}
}

func (cj *checkJudge) definition(run *evidence.Run) []report.Reason {
	if cj.sameDefinition(run) {
		return nil
	}
	return []report.Reason{{Verdict: report.Changed, Kind: report.KindDefinition, Subject: cj.name,
		Detail: "changed: " + difference(run.Definition, cj.defined.Definition)}}
}

func (cj *checkJudge) artifacts(run *evidence.Run) []report.Reason {
	if cj.Policy.SkipArtifacts {
		return nil
	}
	reasons := unbuiltArtifacts(run)
	for _, artifact := range run.Artifacts {
		if artifact.Digest != "" {
			reasons = append(reasons, pin.File{Path: artifact.Path, Digest: artifact.Digest}.Judge(cj.Present, report.KindArtifact, pin.Fixes{})...)
		}
	}
	return reasons
}

func (cj *checkJudge) age(run *evidence.Run) []report.Reason {
	limit := cj.Config.Checks[cj.name].MaxAge
	if limit == 0 || cj.justRun || cj.Now.Sub(run.FinishedAt) <= limit {
		return nil
	}
	return []report.Reason{{Verdict: report.Changed, Kind: report.KindAge,
		Detail: fmt.Sprintf("the run of %s is older than max_age, %s", run.FinishedAt.UTC().Format(time.DateTime), formatDuration(limit))}}
}

func (cj *checkJudge) logs(r *record.Record) ([]report.Reason, []report.Warning) {
	if !slices.ContainsFunc(r.Logs(), func(name gitstate.Digest) bool { return !cj.Present.HasBlob(name) }) {
		return nil, nil
	}
	if !r.Stored {
		return nil, []report.Warning{{Kind: report.WarnLogWithheld, Detail: "the log stayed on the machine that ran the check"}}
	}
	detail := "the run's log or report is gone from the store"
	if keep := cj.Config.Retention.Logs; keep > 0 && cj.Now.Sub(r.Run.FinishedAt) > keep {
		detail += ": gc removes logs after " + formatDuration(keep) + " ([retention] logs)"
	}
	return []report.Reason{{Verdict: report.Missing, Kind: report.KindLog, Detail: detail}}, nil
}
