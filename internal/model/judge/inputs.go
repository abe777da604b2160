package judge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// MaxFiles bounds how many changed files one item names.
const MaxFiles = 1000

// inputs gives at least one reason unless the run's inputs are the present ones.
func (cj *checkJudge) inputs(r *record.Record) []report.Reason {
	run := r.Run
	reasons := unstableInputs(run, cj.selfWriteAdvice(run.Inputs.Written))
	add := func(verdict report.Verdict, subject, detail, advice string) {
		reasons = append(reasons, inputReason(verdict, subject, detail, advice))
	}
	now := cj.Present.Content(cj.scope)
	if now.Err != nil {
		add(report.Unknown, "", "the inputs could not be listed: "+now.Err.Error(), "")
		return reasons
	}
	unreadable := slices.Clone(run.Inputs.Unreadable)
	for _, file := range list.First(now.Unreadable, MaxFiles) {
		if !slices.Contains(run.Inputs.Unreadable, file.Path) {
			unreadable = append(unreadable, file.Path)
			add(report.Unknown, file.Path, "could not be read: "+file.Err.Error(), unreadableAdvice(file.Path, errors.Is(file.Err, sandbox.ErrHidden)))
		}
	}
	if cj.sameInputs(r) {
		return reasons
	}
	if cj.sameDefinition(run) && cj.excludesLess(run) {
		reasons = append(reasons, report.Reason{Verdict: report.Changed, Kind: report.KindDefinition, Subject: cj.name,
			Detail: "has inputs that the run left out: " + config.FileName + " excludes less than it did"})
	}
	changes := slices.DeleteFunc(slices.Clone(cj.changes(run.RecordedScope(), r)), func(c gitstate.Change) bool {
		return slices.Contains(run.Inputs.Written, c.Path) || slices.ContainsFunc(unreadable, func(u string) bool { return within(c.Path, u) })
	})
	advice := cj.proseAdvice(changes)
	for _, change := range list.First(changes, MaxFiles) {
		add(report.Changed, change.Path, cj.describe(run, change), advice)
	}
	if more := len(changes) - MaxFiles; more > 0 {
		add(report.Changed, "", fmt.Sprintf("and %d more inputs differ", more), "")
	}
	if cj.sameDefinition(run) && !cj.excludesLess(run) {
		changed, _ := cj.Present.ChangedSince(r, cj.unpinnedBy(run))
		for _, file := range list.First(changed, MaxFiles) {
			add(report.Changed, file, "is an input that the run did not pin, and is new or edited", "")
		}
	}
	if len(reasons) == 0 && cj.sameDefinition(run) {
		add(report.Changed, "", "the inputs differ from those of the run", "")
	}
	return reasons
}

// describe says what became of a file that the run pinned.
func (cj *checkJudge) describe(run *evidence.Run, change gitstate.Change) string {
	detail := "was " + string(change.Op)
	switch {
	case change.Dir:
		return "is a directory in which something " + detail
	case !cj.Present.Covers(cj.scope, change.Path) && cj.sameDefinition(run):
		return detail + "; it is excluded now, but counted when the check ran, and an exclude clears no edit without a new run"
	case !cj.Present.Covers(cj.scope, change.Path):
		return detail + "; it is no input now, but was one of the definition that ran"
	default:
		return detail
	}
}

func inputReason(verdict report.Verdict, subject, detail, advice string) report.Reason {
	return report.Reason{Verdict: verdict, Kind: report.KindInput, Subject: subject, Detail: detail, Advice: advice}
}

func within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}
