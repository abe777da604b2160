package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/model/history"
	"github.com/claimpin/claimpin/report"
)

func (s *server) addJudging() {
	addTaskTool(s, "verify", reads, "Say which of the task's claims and checks hold on the present content and, for the others, "+
		"why not and what clears each. Runs nothing. Only ok: true is a pass.", verify)
	addTaskTool(s, "resume", reads, "Get the recovery prompt: where the task stands, what needs no rerun, what is stale, and the next action.", resume)
	addTaskTool(s, "show", reads, "Show one claim, check, effect or record with its history. "+
		"Or read its stored log instead of running it again, or list its tests, whose names a claim can cite.", show)
	addTaskTool(s, "history", reads, "List what was recorded in the task, newest first, including what was superseded or dropped.", listHistory)
	s.sdk.AddPrompt(&mcp.Prompt{Name: "resume", Title: "Resume the task", Description: "What holds now, what is stale, and the next action."}, s.recoveryPrompt)
}

type verifyInput struct {
	Checkpoint string `json:"checkpoint,omitempty" jsonschema:"judge only the records that this earlier checkpoint covers"`
}

type reportOutput struct {
	report.Report
	Bounded
}

func verify(c *call, t *task.Task, in verifyInput) (out *reportOutput, err error) {
	var r *report.Report
	if in.Checkpoint != "" {
		r, err = t.VerifyCheckpoint(c.ctx, in.Checkpoint)
	} else {
		r, err = t.Verify(c.ctx)
	}
	if err != nil {
		return nil, err
	}
	c.Report(r)
	return &reportOutput{Report: *r}, nil
}

type resumeInput struct {
	MaxBytes uint `json:"max_bytes,omitempty" jsonschema:"keep the prompt within this size, leaving out verified items first; at most 16000"`
}

type resumeOutput struct {
	Task   string `json:"task"`
	OK     bool   `json:"ok"`
	Prompt string `json:"prompt"`
	Bounded
}

func resume(c *call, t *task.Task, in resumeInput) (*resumeOutput, error) {
	if in.MaxBytes == 0 || in.MaxBytes > MaxProseBytes {
		in.MaxBytes = MaxProseBytes
	}
	text, r, err := t.Resume(c.ctx, task.ResumeOptions{MaxBytes: int(in.MaxBytes)})
	if err != nil {
		return nil, err
	}
	c.text.WriteString(text)
	return &resumeOutput{Task: r.Task, OK: r.OK, Prompt: text}, nil
}

func (s *server) recoveryPrompt(ctx context.Context, _ *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	c := &call{ctx: ctx, options: s.Options}
	t, err := c.open()
	if err != nil {
		return nil, err
	}
	out, err := resume(c, t, resumeInput{})
	if err != nil {
		return nil, err
	}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: out.Prompt}}}}, nil
}

type showInput struct {
	ID    string `json:"id" jsonschema:"an item's ID, or the start of a record's"`
	Log   bool   `json:"log,omitempty" jsonschema:"return the stored output instead; a long one loses its middle"`
	Tests bool   `json:"tests,omitempty" jsonschema:"list the full name and the outcome of each test instead"`
}

type showOutput struct {
	report.Shown
	Log   string            `json:"log,omitempty"`
	Tests *history.TestList `json:"tests,omitempty"`
	Bounded
}

func show(c *call, t *task.Task, in showInput) (*showOutput, error) {
	switch {
	case in.Log && in.Tests:
		return nil, hint.Wrap(errors.New("log and tests are both set"), "ask for one at a time")
	case in.Log:
		return showLog(c, t, in.ID)
	case in.Tests:
		return showTests(c, t, in.ID)
	}
	shown, err := t.Show(c.ctx, in.ID)
	if err != nil {
		return nil, err
	}
	slices.Reverse(shown.History)
	c.Shown(shown)
	return &showOutput{Shown: shown}, nil
}

func showLog(c *call, t *task.Task, id string) (*showOutput, error) {
	log, err := t.Log(c.ctx, id)
	if err != nil {
		return nil, err
	}
	whole := plain.Lines(string(log))
	out := &showOutput{Shown: report.Shown{ID: id, History: []report.Event{}}, Log: logExcerpt(whole, MaxProseBytes)}
	out.Truncated = out.Log != whole
	c.text.WriteString(out.Log)
	return out, nil
}

func showTests(c *call, t *task.Task, id string) (*showOutput, error) {
	tests, err := t.Outcomes(c.ctx, id)
	if err != nil {
		return nil, err
	}
	c.TestList(tests)
	return &showOutput{Shown: report.Shown{ID: id, History: []report.Event{}}, Tests: tests}, nil
}

// logExcerpt favours the end, where runners put failures and totals.
func logExcerpt(log string, limit int) string { return excerpt(log, limit, limit*3/4) }

type historyInput struct {
	Since string `json:"since,omitempty" jsonschema:"a date, a span such as 2d, yesterday, or a weekday"`
}

type historyOutput struct {
	History []report.Event `json:"history"`
	Bounded
}

func listHistory(c *call, t *task.Task, in historyInput) (*historyOutput, error) {
	since, err := when.Since(in.Since, time.Now())
	if err != nil {
		return nil, fmt.Errorf("since: %w", err)
	}
	events, err := t.History(c.ctx, since)
	if err != nil {
		return nil, err
	}
	slices.Reverse(events)
	c.History(events)
	return &historyOutput{History: events}, nil
}
