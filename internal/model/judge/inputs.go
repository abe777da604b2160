package judge

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/report"
)

// MaxFiles bounds how many changed files one item names.
const MaxFiles = 1000

// inputs gives at least one reason unless the run's inputs are the present ones.
func (cj *checkJudge) inputs(run *evidence.Run) []report.Reason {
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
	if cj.sameInputs(run) {
		return reasons
	}
	recorded := recordedScope(run)
	if cj.sameDefinition(run) && !leavesOutNoMore(recorded, cj.scope) {
		reasons = append(reasons, report.Reason{Verdict: report.Changed, Kind: report.KindDefinition, Subject: cj.name,
			Detail: "has inputs that the run left out: " + config.FileName + " excludes less than it did"})
	}
	changes := slices.DeleteFunc(slices.Clone(cj.Present.Changes(recorded, run.Inputs.Before)), func(c gitstate.Change) bool {
		return slices.Contains(run.Inputs.Written, c.Path) || slices.ContainsFunc(unreadable, func(u string) bool { return within(c.Path, u) })
	})
	advice := cj.proseAdvice(changes)
	for _, change := range list.First(changes, MaxFiles) {
		detail := "was " + string(change.Op)
		if change.Dir {
			detail = "is a directory in which something " + detail
		}
		add(report.Changed, change.Path, detail, advice)
	}
	if more := len(changes) - MaxFiles; more > 0 {
		add(report.Changed, "", fmt.Sprintf("and %d more inputs differ", more), "")
	}
	if len(reasons) == 0 && cj.sameDefinition(run) {
		add(report.Changed, "", "the inputs differ from those of the run", "")
	}
	return reasons
}

func inputReason(verdict report.Verdict, subject, detail, advice string) report.Reason {
	return report.Reason{Verdict: verdict, Kind: report.KindInput, Subject: subject, Detail: detail, Advice: advice}
}

func within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// selfWriteAdvice names the one flag or line that keeps a command's own files
// out of its inputs.
func (cj *checkJudge) selfWriteAdvice(written []string) string {
	var patterns []string
	for _, file := range written {
		patterns = append(patterns, outputPattern(file))
	}
	slices.Sort(patterns)
	patterns = list.First(slices.Compact(patterns), 5)
	if cj.defined.From != nil {
		var flags report.Command
		for _, pattern := range patterns {
			flags = append(flags, "--exclude", pattern)
		}
		return "if the command itself writes this, list it in .gitignore or define the check with " + flags.String()
	}
	for i, pattern := range patterns {
		patterns[i] = strconv.Quote(pattern)
	}
	return "if the command itself writes this, list it in .gitignore or add exclude = [" + strings.Join(patterns, ", ") + "] to [checks." + cj.name + "]"
}

// outputPattern widens a file to its directory where that is a known cache,
// whose next file would have another name.
func outputPattern(file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts[:len(parts)-1] {
		switch {
		case part == "__pycache__":
			return "**/__pycache__/**"
		case strings.Contains(strings.ToLower(part), "cache"),
			slices.Contains([]string{"coverage", "htmlcov", ".nyc_output", "target", "build", "dist", "node_modules", ".gradle"}, part):
			return path.Join(parts[:i+1]...) + "/**"
		}
	}
	return file
}

// proseAdvice suggests the usual exclude where only prose changed under the
// default of "every file".
func (cj *checkJudge) proseAdvice(changes []gitstate.Change) string {
	code := func(c gitstate.Change) bool { return !within(c.Path, "docs") && path.Ext(c.Path) != ".md" }
	if len(cj.defined.Inputs) > 0 || slices.Contains(cj.scope.Exclude, "**/*.md") || slices.ContainsFunc(changes, code) {
		return ""
	}
	return `only prose changed; if no check reads it, put exclude = ["docs/**", "**/*.md"] in ` + config.FileName
}
