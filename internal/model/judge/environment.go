package judge

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// ErrUntrustedProbe is a Present's refusal to run a probe that another machine recorded.
var ErrUntrustedProbe = errors.New("is a probe that this machine has never run")

// environmentDiffers is false in doubt. The run then counts and is unknown, so
// that an older run cannot verify in its place.
func (cj *checkJudge) environmentDiffers(r *record.Record) bool {
	return slices.ContainsFunc(cj.environment(r), func(reason report.Reason) bool { return reason.Verdict == report.Changed })
}

func (cj *checkJudge) environment(r *record.Record) []report.Reason {
	if cj.Policy.Fresh[r.ID] {
		return nil
	}
	var reasons []report.Reason
	if !cj.SkipEnvironment {
		reasons = slices.Concat(cj.variables(r), cj.tools(r))
	}
	return append(reasons, cj.executable(r)...)
}

func environmentReason(verdict report.Verdict, subject, detail string) report.Reason {
	return report.Reason{Verdict: verdict, Kind: report.KindEnvironment, Subject: subject, Detail: detail}
}

func (cj *checkJudge) variables(r *record.Record) []report.Reason {
	var reasons []report.Reason
	for _, variable := range r.Run.Env {
		switch holds, known := cj.Present.Variable(variable); {
		case !known:
			reasons = append(reasons, environmentReason(report.Unknown, variable.Name, "is a secret that only the machine which ran the check can compare"))
		case !holds:
			reasons = append(reasons, environmentReason(report.Changed, variable.Name, "has another value"))
		}
	}
	return reasons
}

func (cj *checkJudge) tools(r *record.Record) []report.Reason {
	if !cj.sameDefinition(r.Run) {
		return nil // the changed definition says it
	}
	if len(r.Run.Tools) != len(cj.defined.Tools) {
		return []report.Reason{environmentReason(report.Unknown, "", "the run does not pin the check's tools")}
	}
	var reasons []report.Reason
	for i, pinned := range r.Run.Tools {
		shown, command := r.Run.Definition.Tools[i], cj.defined.Tools[i]
		if cj.defined.From != nil && strings.Contains(command, redact.Mark) {
			reasons = append(reasons, environmentReason(report.Unknown, shown, "held a secret, so it cannot be run again; pass that in a variable"))
			continue
		}
		if cj.Policy.ConfiguredChecksOnly && cj.defined.From != nil {
			continue
		}
		ranHere := r.SignedBy(cj.Key) && shown == command && r.Run.Definition.Dir == cj.defined.Dir
		now, err := cj.Present.Tool(cj.defined.Dir, command, ranHere)
		switch {
		case errors.Is(err, ErrUntrustedProbe):
			reason := environmentReason(report.Unknown, shown, err.Error())
			reason.Advice, reason.Fix = "make sure that you want to run `"+shown+"`", cj.fix("verify", "--trust")
			reasons = append(reasons, reason)
		case now.Digest == "":
			reasons = append(reasons, environmentReason(report.Unknown, shown, fmt.Sprintf("could not be run: %v", err)))
		case now.Digest == pinned.Digest:
		case now.Shown == pinned.Shown:
			reasons = append(reasons, environmentReason(report.Changed, shown, "prints something else"))
		default:
			reasons = append(reasons, environmentReason(report.Changed, shown, fmt.Sprintf("printed %q and now prints %q", pinned.Shown, now.Shown)))
		}
	}
	return reasons
}

// executable is compared only on the machine that ran it: elsewhere the same
// path is expected to hold another build.
func (cj *checkJudge) executable(r *record.Record) []report.Reason {
	pinned := r.Run.Executable
	if pinned == nil || !r.SignedBy(cj.Key) {
		return nil
	}
	switch now, err := cj.Present.Executable(pinned.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return []report.Reason{environmentReason(report.Changed, pinned.Path, "is the program that ran, and is gone")}
	case err != nil:
		return []report.Reason{environmentReason(report.Unknown, pinned.Path, "could not be read: "+err.Error())}
	case now != pinned.Digest:
		return []report.Reason{environmentReason(report.Changed, pinned.Path, "is no longer the program that ran")}
	default:
		return nil
	}
}
