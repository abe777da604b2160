package mcpserver

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/report"
)

// failureLogBytes is how much output of failed checks comes with a result.
const failureLogBytes = 6000

func (s *server) addRecording() {
	addTaskTool(s, "run", executes, "Run checks and pin what their results depend on. Takes only the names of checks that are in "+
		"claimpin.toml or that this machine has run in the task, never a command. Returns the end of a failed check's output.", run)
	addTaskTool(s, "claim", appends, "State something, with the checks and requirements behind it. A claim that cites no evidence "+
		"is never verified; mark it as a guess instead. Stating it again clears nothing.", claim)
	addTaskTool(s, "confirm", executes, "Accept a claim's changed requirement, command or file: reruns its checks, and pins anew if "+
		"they pass. An old test may still pass, so call this only once code and tests match the new words.", confirm)
	addTaskTool(s, "todo", appends, "Record what remains unresolved. It is listed in every report, and changes no verdict.", todo)
	addTaskTool(s, "save", appends, "Write a checkpoint with a summary and the next action, for whoever resumes the task. Saving clears nothing.", save)
}

type runInput struct {
	Checks       []string `json:"checks,omitempty" jsonschema:"the names of the checks to run"`
	Stale        bool     `json:"stale,omitempty" jsonschema:"run only those that are not verified; without checks, consider all"`
	Timeout      string   `json:"timeout,omitempty" jsonschema:"end each check after this long, such as 10m"`
	Claim        string   `json:"claim,omitempty" jsonschema:"also claim this sentence, resting on the checks"`
	ID           string   `json:"id,omitempty" jsonschema:"the claim's ID; by default a slug of its text"`
	Requirements []string `json:"requirements,omitempty" jsonschema:"what the claim answers, such as SPEC.md#retries"`
	Tests        []string `json:"tests,omitempty" jsonschema:"the tests in those checks that show the claim; each must run and pass. A full name or its end, such as test_combine"`
	FailsBefore  bool     `json:"fails_before,omitempty" jsonschema:"also want a crosscheck in which one of the tests fails on the old code"`
}

// Runs is how the checks of one call ended.
type Runs struct {
	OK     bool   `json:"ok" jsonschema:"every check that ran verifies"`
	Status int    `json:"status" jsonschema:"the exit status that the command line would give"`
	Log    string `json:"log,omitempty" jsonschema:"the end of the output of the first check that did not pass"`
}

type runOutput struct {
	Runs
	report.Ran
	Bounded
}

func run(c *call, t *task.Task, in runInput) (out *runOutput, err error) {
	options := task.RunOptions{Checks: in.Checks, Stale: in.Stale}
	switch {
	case len(in.Checks) == 0 && !in.Stale:
		return nil, hint.Wrap(errors.New("no check is named"), "give checks, or stale: true"+configuredChecks(t.Project.Config))
	case in.Claim != "":
		options.Claim = &task.Claim{Text: in.Claim, ID: in.ID, Requirements: in.Requirements, Tests: in.Tests, FailsBefore: in.FailsBefore}
	case in.ID != "" || len(in.Requirements) > 0 || len(in.Tests) > 0 || in.FailsBefore:
		return nil, hint.Wrap(errors.New("id, requirements, tests and fails_before belong to a claim"), "add claim, with what the checks show")
	}
	if in.Timeout != "" {
		if options.Timeout, err = when.ParseDuration(in.Timeout); err != nil {
			return nil, fmt.Errorf("timeout: %w", err)
		}
	}
	ran, err := t.Run(c.ctx, options)
	if err != nil {
		return nil, err
	}
	if len(ran.Outcomes) == 0 {
		c.Line("no check is stale")
	}
	runs := sortOutcomes(ran.Outcomes)
	c.Ran(ran)
	c.addFailureLog(t, ran.Outcomes, &runs)
	return &runOutput{Runs: runs, Ran: ran}, nil
}

// configuredChecks lists the config's checks, as the end of a hint.
func configuredChecks(c *config.Config) string {
	if len(c.Checks) == 0 {
		return ""
	}
	return "; " + config.FileName + " has " + strings.Join(slices.Sorted(maps.Keys(c.Checks)), ", ")
}

// sortOutcomes puts the worst outcomes first, and says how the runs ended.
func sortOutcomes(outcomes []report.Outcome) Runs {
	status := report.Status(outcomes)
	slices.SortStableFunc(outcomes, func(a, b report.Outcome) int { return a.Item.Verdict.Compare(b.Item.Verdict) })
	return Runs{OK: status == 0, Status: status}
}

// addFailureLog adds the stored, redacted log of the worst of the sorted outcomes, if that did not pass.
func (c *call) addFailureLog(t *task.Task, outcomes []report.Outcome, runs *Runs) {
	if runs.OK || len(outcomes) == 0 || outcomes[0].Status == 0 || outcomes[0].Item.Run == nil {
		return
	}
	worst := outcomes[0].Item
	if log, err := t.Log(c.ctx, worst.Run.ID); err == nil && len(log) > 0 {
		runs.Log = logExcerpt(plain.Lines(string(log)), failureLogBytes)
		c.Line("output of ", worst.ID, ":")
		c.text.WriteString(runs.Log)
	}
}

type claimInput struct {
	Text         string   `json:"text" jsonschema:"one sentence"`
	ID           string   `json:"id,omitempty" jsonschema:"by default a slug of the text"`
	Checks       []string `json:"checks,omitempty" jsonschema:"the names of the checks that must pass"`
	Requirements []string `json:"requirements,omitempty" jsonschema:"what it answers, such as SPEC.md#retries"`
	Files        []string `json:"files,omitempty" jsonschema:"paths whose content is pinned"`
	Evidence     []string `json:"evidence,omitempty" jsonschema:"CI artifacts: github-artifact:OWNER/REPO/ID or gitlab-job:PROJECT/ID"`
	Guess        bool     `json:"guess,omitempty" jsonschema:"list it as a guess, which is never judged"`
	Supersedes   string   `json:"supersedes,omitempty" jsonschema:"the ID of a claim or guess that this one corrects"`
	Tests        []string `json:"tests,omitempty" jsonschema:"the tests in those checks that show the claim; each must run and pass. A full name or its end, such as test_combine"`
	FailsBefore  bool     `json:"fails_before,omitempty" jsonschema:"also want a crosscheck in which one of the tests fails on the old code"`
}

type itemOutput struct {
	report.Item
	Bounded
}

func claim(c *call, t *task.Task, in claimInput) (*itemOutput, error) {
	item, err := t.Claim(c.ctx, task.Claim(in))
	if err != nil {
		return nil, err
	}
	c.Claim(item)
	return &itemOutput{Item: item}, nil
}

type confirmInput struct {
	IDs []string `json:"ids" jsonschema:"the IDs of claims, or the names of notes"`
}

type confirmOutput struct {
	Runs
	report.Confirmed
	Differences []report.Reason `json:"differences" jsonschema:"what had changed, old and new"`
	Bounded
}

func confirm(c *call, t *task.Task, in confirmInput) (out *confirmOutput, err error) {
	if len(in.IDs) == 0 {
		return nil, hint.Wrap(errors.New("ids is empty"), "name the claims whose changes you have read")
	}
	out = &confirmOutput{Differences: []report.Reason{}}
	out.Confirmed, err = t.Confirm(c.ctx, task.ConfirmOptions{IDs: in.IDs, Accepting: func(id string, differences []report.Reason) {
		c.Differences(id, differences)
		out.Differences = append(out.Differences, differences...)
	}})
	if err != nil {
		return nil, err
	}
	status := out.Confirmed.Status()
	sortOutcomes(out.Outcomes)
	out.Runs = Runs{OK: status == 0, Status: status}
	c.Confirmed(out.Confirmed)
	c.addFailureLog(t, out.Outcomes, &out.Runs)
	return out, nil
}

type todoInput struct {
	Text string `json:"text" jsonschema:"one sentence"`
	ID   string `json:"id,omitempty" jsonschema:"by default a slug of the text"`
}

type todoOutput struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Bounded
}

func todo(c *call, t *task.Task, in todoInput) (*todoOutput, error) {
	entry, err := t.Todo(c.ctx, in.Text, in.ID)
	if err != nil {
		return nil, err
	}
	c.Entry("todo", entry)
	return &todoOutput{ID: entry.ID, Text: entry.Text}, nil
}

type saveInput struct {
	Summary *string `json:"summary,omitempty" jsonschema:"where the work stands; if absent, the last one is carried forward"`
	Next    *string `json:"next,omitempty" jsonschema:"what to do next; if absent, the last one is carried forward"`
}

func save(c *call, t *task.Task, in saveInput) (*reportOutput, error) {
	saved, err := t.Save(c.ctx, task.SaveOptions{Summary: in.Summary, Next: in.Next})
	if err != nil {
		return nil, err
	}
	c.Saved(saved.Report, saved.Exported)
	if saved.Exported != nil {
		c.Warnings(saved.Exported.Warnings...)
	}
	return &reportOutput{Report: *saved.Report}, nil
}
