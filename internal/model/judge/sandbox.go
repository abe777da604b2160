package judge

import (
	"fmt"
	"strconv"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/report"
)

// refusalReason stands in for the failures of a run that a sandbox stopped.
func refusalReason(run *evidence.Run) report.Reason {
	refusal := sandbox.Refusal{Sandbox: sandbox.Name(run.Refusal.Sandbox), Action: sandbox.Action(run.Refusal.Action)}
	return report.Reason{
		Verdict: report.Unknown, Kind: report.KindExit, Advice: refusal.Advice(),
		Detail: fmt.Sprintf("`%s` exited with status %d after %s, so the code may be fine: %q",
			record.CommandLine(run.Definition), run.ExitStatus, refusal.String(), run.Refusal.Line),
	}
}

// unreadableAdvice says how to get past an input that cannot be read.
func unreadableAdvice(path string, hidden bool) string {
	if !hidden {
		return "make it readable, or exclude it"
	}
	return "if the check does not need it, put exclude = [" + strconv.Quote(pathglob.Escape(path)) + "] in " + config.FileName +
		"; else take out what hides it (" + sandbox.Name("").Settings().Hiding + ")"
}
