package judge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// judge lists every reason why one run does not verify its check now.
func (t *trial) judge(c candidate) report.Item {
	run := c.Run
	item := report.Item{Type: report.TypeCheck, ID: t.name, Run: t.summary(c.Record)}
	item.Reasons = slices.Concat(t.provenance(c), t.result(run), t.definition(run), t.inputs(run), t.artifacts(run), t.age(run))
	switch {
	case t.justRun:
	case t.SkipEnvironment && len(run.Env)+len(run.Tools) > 0:
		item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnNotCompared,
			Detail: "env and tools were not compared here; `claimpin verify` in the shell does that"})
		fallthrough
	default:
		item.Reasons = append(item.Reasons, t.environment(c.Record)...)
	}
	reasons, warnings := t.logs(c.Record)
	item.Reasons, item.Warnings = append(item.Reasons, reasons...), slices.Concat(item.Warnings, warnings, runWarnings(run))
	if !slices.ContainsFunc(t.tasks, func(own *ledger.Task) bool { return own.Record(c.ID) != nil }) && c.task != t.TaskNow {
		item.Warnings = append(item.Warnings, report.Warning{Kind: report.WarnBorrowed, Detail: "the run is from task " + c.Task + ", on the same content"})
	}
	var rerun report.Command
	for i := range item.Reasons {
		if rerun == nil {
			rerun = t.rerun()
		}
		reason := &item.Reasons[i]
		if reason.Fix == nil {
			reason.Fix = rerun
		}
		if reason.Advice == "" && slices.Contains(reason.Fix, "--trust") {
			reason.Advice = "make sure that you want to run `" + record.CommandLine(t.defined.Definition) + "`, which another machine recorded"
		}
	}
	return settled(item)
}

func (t *trial) summary(r *record.Record) *report.Run {
	run := &report.Run{
		ID: string(r.ID), Command: r.Run.Definition.Command, ExitStatus: r.Run.ExitStatus,
		Trust: t.Trust(r), FinishedAt: r.Run.FinishedAt, Commit: r.Commit,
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

// provenance doubts a run that the policy does not accept, or that a lost
// record may have overruled.
func (t *trial) provenance(c candidate) []report.Reason {
	var reasons []report.Reason
	if !t.admits(c.Record) {
		reasons = append(reasons, report.Reason{Verdict: report.Untrusted, Kind: report.KindSignature, Subject: string(c.Signers[0]),
			Detail: "is not a signer that the policy lists", Fix: t.gate.Rerun})
	}
	if t.justRun || t.gate != nil && t.gate.Fresh[c.ID] {
		return reasons
	}
	for _, d := range c.task.DamageUnseenBy(c.Record) {
		reason := report.Reason{Verdict: d.Verdict, Kind: report.KindRecord, Subject: d.ID.Short(), Detail: "cannot be used, and may have held a newer result"}
		if d.Bundle {
			reason.Advice, reason.Fix = damageAdvice(d), t.fix("doctor")
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

// result says of a failure that it was on other content: it may be mended already.
func (t *trial) result(run *evidence.Run) []report.Reason {
	reasons := slices.Concat(exit(run), t.tests(run))
	if !failed(run) || len(reasons) == 0 || !t.sameDefinition(run) || run.Inputs.After != run.Inputs.Before || t.sameInputs(run) {
		return reasons
	}
	reasons[0].Detail += ", on inputs that have changed since"
	for i := range reasons {
		reasons[i].Advice = ""
	}
	return reasons
}

func exit(run *evidence.Run) []report.Reason {
	var detail string
	switch {
	case run.TimedOut:
		detail = "timed out after " + run.Timeout.String()
	case run.Interrupted:
		detail = strings.TrimSuffix("was interrupted by "+run.Signal, " by ")
	case run.Signal != "":
		detail = "was killed by " + run.Signal
	case run.ExitStatus != 0:
		detail = fmt.Sprintf("exited with status %d", run.ExitStatus)
	default:
		return nil
	}
	return []report.Reason{{Verdict: report.Failed, Kind: report.KindExit, Detail: "`" + record.CommandLine(run.Definition) + "` " + detail, Advice: mend(run)}}
}

func mend(run *evidence.Run) string {
	if run.Interrupted {
		return ""
	}
	if run.Log == "" {
		return "mend the cause"
	}
	return "mend the cause (`claimpin show " + run.Check + " --log`)"
}

func (t *trial) tests(run *evidence.Run) []report.Reason {
	var reasons []report.Reason
	add := func(verdict report.Verdict, subject, advice, detail string) {
		reasons = append(reasons, report.Reason{Verdict: verdict, Kind: report.KindTests, Subject: subject, Detail: detail, Advice: advice})
	}
	if run.Definition.Report != "" && len(run.Reports) == 0 {
		reasons = append(reasons, report.Reason{Verdict: report.Missing, Kind: report.KindArtifact, Subject: run.Definition.Report,
			Detail: "is the check's report, and this run did not write it", Advice: "make the command write it"})
	}
	for _, file := range run.Reports {
		if file.Error != "" {
			add(report.Unknown, file.Path, "make the command write a whole report", "could not be read: "+file.Error)
		}
	}
	tests, least := run.Tests, t.Config.Checks[t.name].MinTests
	switch {
	case TestsFail(tests):
		add(report.Failed, "", mend(run), failures(tests))
	case run.ExitStatus != 0 || len(reasons) > 0:
	case tests != nil && tests.Counted && tests.Ran() == 0:
		add(report.NeverRun, "", "make the command select some tests", strings.TrimSuffix(fmt.Sprintf("no test ran; %d skipped", tests.Skipped), "; 0 skipped"))
	case tests != nil && tests.Counted && tests.Ran() < least:
		add(report.NeverRun, "", "find out why tests are missing", fmt.Sprintf("%s ran, and min_tests is %d", plain.Count(tests.Ran(), "test"), least))
	case least > 0 && (tests == nil || !tests.Counted):
		add(report.Unknown, "", "give the check a report, or a flag that makes the runner count (go test -v)",
			fmt.Sprintf("min_tests is %d, and the output has no count of tests", least))
	}
	return reasons
}

func failures(tests *evidence.Tests) string {
	var parts []string
	if tests.Failed > 0 {
		parts = append(parts, strings.TrimSuffix(plain.Count(tests.Failed, "test")+" failed: "+some(tests.Failing), ": "))
	}
	if len(tests.Problems) > 0 {
		parts = append(parts, some(tests.Problems))
	}
	return strings.Join(parts, "; ")
}

func (t *trial) definition(run *evidence.Run) []report.Reason {
	if t.sameDefinition(run) {
		return nil
	}
	return []report.Reason{{Verdict: report.Changed, Kind: report.KindDefinition, Subject: t.name,
		Detail: "changed: " + difference(run.Definition, t.defined.Definition)}}
}

// artifacts are not expected in the gate, whose checkout never built them.
func (t *trial) artifacts(run *evidence.Run) []report.Reason {
	var reasons []report.Reason
	for _, artifact := range run.Artifacts {
		reason := report.Reason{Kind: report.KindArtifact, Subject: artifact.Path}
		switch {
		case t.gate != nil:
		case artifact.Error != "":
			reason.Verdict, reason.Detail = report.Unknown, "could not be read after the run: "+artifact.Error
			reasons = append(reasons, reason)
		case artifact.Digest == "":
			reason.Verdict, reason.Detail, reason.Advice = report.Missing, "was not there after the run", "make the command write it"
			reasons = append(reasons, reason)
		default:
			reasons = append(reasons, pin.File{Path: artifact.Path, Digest: artifact.Digest}.Judge(t.Present, report.KindArtifact, pin.Fixes{})...)
		}
	}
	return reasons
}

func (t *trial) age(run *evidence.Run) []report.Reason {
	limit := t.Config.Checks[t.name].MaxAge
	if limit == 0 || t.justRun || t.Now.Sub(run.FinishedAt) <= limit {
		return nil
	}
	return []report.Reason{{Verdict: report.Changed, Kind: report.KindAge,
		Detail: fmt.Sprintf("the run of %s is older than max_age, %s", run.FinishedAt.UTC().Format(time.DateTime), span(limit))}}
}

func (t *trial) logs(r *record.Record) ([]report.Reason, []report.Warning) {
	if !slices.ContainsFunc(r.Logs(), func(name gitstate.Digest) bool { return !t.Present.HasBlob(name) }) {
		return nil, nil
	}
	if !r.Stored {
		return nil, []report.Warning{{Kind: report.WarnLogWithheld, Detail: "the log stayed on the machine that ran the check"}}
	}
	detail := "the run's log or report is gone from the store"
	if keep := t.Config.Retention.Logs; keep > 0 && t.Now.Sub(r.Run.FinishedAt) > keep {
		detail += ": gc removes logs after " + span(keep) + " ([retention] logs)"
	}
	return []report.Reason{{Verdict: report.Missing, Kind: report.KindLog, Detail: detail}}, nil
}
