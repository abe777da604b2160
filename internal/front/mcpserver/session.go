package mcpserver

import (
	"github.com/claimpin/claimpin/internal/app/crosscheck"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/report"
)

func (s *server) addSession() {
	addTaskTool(s, "done", executes, "End a session: run what is stale and what the merge gate will ask for, and save a checkpoint. "+
		"Only done: true means that nothing is left; otherwise each item says what clears it.", done)
	addTaskTool(s, "crosscheck", executes, "Run the new tests on the old code and the old tests on the new code, in a copy. "+
		"Says whether a test notices the change, and whether an old test was loosened or silenced.", crosscheckTests)
	addTaskTool(s, "requirements", reads, "List the project's requirements, each with the claims and tests of any task that answer it, "+
		"and whether they hold now. Runs nothing.", requirements)
}

type doneOutput struct {
	Done bool `json:"done" jsonschema:"the task verifies, and the gate would ask its author for nothing more"`
	report.Report
	Log string `json:"log,omitempty" jsonschema:"the end of the output of the first check that did not pass"`
	Bounded
}

func done(c *call, t *task.Task, in saveInput) (*doneOutput, error) {
	result, err := t.Done(c.ctx, task.SaveOptions{Summary: in.Summary, Next: in.Next})
	if err != nil {
		return nil, err
	}
	runs := sortOutcomes(result.Outcomes)
	c.addFailureLog(t, result.Outcomes, &runs)
	c.Done(result.Report, result.Exported, result.Finished)
	return &doneOutput{Done: result.Finished, Report: *result.Report, Log: runs.Log}, nil
}

type crosscheckInput struct {
	Checks []string `json:"checks,omitempty" jsonschema:"the names of the checks; by default all that ask for a crosscheck or name their tests"`
	Base   string   `json:"base,omitempty" jsonschema:"take the old files from where HEAD left this branch or commit; by default the default branch"`
	Accept []string `json:"accept,omitempty" jsonschema:"patterns of tests whose findings are meant; they stay listed, and the gate still wants a reviewer"`
	Why    string   `json:"why,omitempty" jsonschema:"with accept: the reason, for the reviewer"`
	Inputs bool     `json:"inputs,omitempty" jsonschema:"instead, find out whether each check passes on its inputs alone"`
}

func crosscheckTests(c *call, t *task.Task, in crosscheckInput) (*reportOutput, error) {
	r, err := t.Crosscheck(c.ctx, crosscheck.Options{Checks: in.Checks, Base: in.Base, Accept: in.Accept, Why: in.Why, Inputs: in.Inputs})
	if err != nil {
		return nil, err
	}
	c.Body(r)
	return &reportOutput{Report: *r}, nil
}

type requirementsInput struct {
	Refs []string `json:"refs,omitempty" jsonschema:"files or sections, such as SPEC.md#retries; by default all that the policy requires or that claims cite"`
}

// Overview lets report.Requirements be embedded. Under its own name it would hide
// its field Requirements from the tool's schema.
type Overview = report.Requirements

type requirementsOutput struct {
	Overview
	Bounded
}

func requirements(c *call, t *task.Task, in requirementsInput) (*requirementsOutput, error) {
	overview, err := t.Overview(c.ctx, in.Refs...)
	if err != nil {
		return nil, err
	}
	c.Requirements(overview)
	return &requirementsOutput{Overview: *overview}, nil
}
