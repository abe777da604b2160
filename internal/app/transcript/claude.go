package transcript

import (
	"cmp"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

type claudeEntry struct {
	Cwd     string
	IsMeta  bool
	Message struct{ Content content }
	// Attachment holds a message that arrived while the agent was at work.
	Attachment struct {
		Type   string
		Prompt content
	}
	// ToolUseResult is a string after a failure, and then stays empty.
	ToolUseResult struct {
		Stdout, Stderr           string
		Interrupted              bool
		BackgroundTaskID         string
		ReturnCodeInterpretation string
	}
}

type claudeBlock struct {
	ID, Name string
	Input    struct {
		mcpArguments
		Command      string
		Background   bool   `json:"run_in_background"`
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
		TaskID       string `json:"task_id"`
		BashID       string `json:"bash_id"`
	}
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Content   content
}

var (
	claudeExit  = memo.Regexp(`^(?:Error: )?Exit code:? (-?\d+)`)
	claudeJob   = memo.Regexp(`^Command [^\n]*background[^\n]* ID: ([\w-]+)`)
	claudeJobID = memo.Regexp(`<task-id>([\w-]+)</task-id>`)
	// claudeJobExit takes the last status, since the command's own words come first.
	claudeJobExit = memo.Regexp(`(?s).*(?:<exit_code>|exit code )(-?\d+)`)
)

func (c *conversation) readClaude(role string, e *claudeEntry) {
	c.recognised = c.recognised || e.Message.Content != nil
	c.dir = cmp.Or(c.dir, e.Cwd)
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "tool_use":
			c.claudeCall(&b.claudeBlock)
		case b.Type == "tool_result":
			c.claudeResult(e, &b.claudeBlock)
		case b.Type != "text" || e.IsMeta:
		case role == "assistant":
			c.say(AgentText, b.Text)
		default:
			c.claudeUserText(b.Text)
		}
	}
}

// claudeUserText takes the user's words, or the news of a background command.
func (c *conversation) claudeUserText(text string) {
	if !strings.Contains(text, "<task-notification>") {
		c.say(UserText, text)
		return
	}
	for notification := range strings.SplitSeq(text, "<task-notification>") {
		c.claudeJobState(findGroup(claudeJobID(), notification), notification)
	}
}

func (c *conversation) claudeCall(b *claudeBlock) {
	switch in := b.Input; b.Name {
	case "Bash", "PowerShell":
		c.open(b.ID, &call{Event: Event{Kind: Command, Text: in.Command}, background: in.Background})
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		c.open(b.ID, &call{Event: Event{Kind: Edit, Paths: []string{cmp.Or(in.FilePath, in.NotebookPath)}}})
	case "Task", "Agent":
		c.emit(Event{Kind: Delegation, Line: c.line})
	case "TaskOutput", "BashOutput":
		c.open(b.ID, &call{polls: cmp.Or(in.TaskID, in.BashID)})
	default:
		if k := mcpCall(b.Name, in.mcpArguments); k != nil {
			c.open(b.ID, k)
		}
	}
}

func (c *conversation) claudeResult(e *claudeEntry, b *claudeBlock) {
	k := c.take(b.ToolUseID)
	if k == nil {
		return
	}
	text, result := b.Content.text(), e.ToolUseResult
	if k.Kind == Edit && !b.IsError {
		c.emit(k.Event)
	} else if k.polls != "" {
		c.claudeJobState(k.polls, text)
	}
	if k.Kind != Command {
		return
	}
	if k.byMCP {
		c.mcpResult(k, text, b.IsError)
		return
	}
	// The model may have been shown only a preview of the output.
	output := text
	if len(result.Stdout)+len(result.Stderr) > len(text) {
		output = result.Stdout + "\n" + result.Stderr
	}
	job := cmp.Or(result.BackgroundTaskID, findGroup(claudeJob(), text))
	switch status, hasStatus := findNumber(claudeExit(), text); {
	case b.IsError && hasStatus:
		_, output, _ = strings.Cut(text, "\n")
		c.exited(k, status, output)
	case b.IsError:
		c.erred(k, text)
	case job != "" || k.background || result.Interrupted:
		c.open("job "+job, k)
	case result.ReturnCodeInterpretation != "": // as for a grep that found nothing
		c.exited(k, 1, output)
	default:
		c.exited(k, 0, output)
	}
}

// claudeJobState ends a background command once text gives its exit status.
func (c *conversation) claudeJobState(job, text string) {
	head, output, _ := strings.Cut(strings.Replace(text, "<stdout>", "<output>", 1), "<output>")
	if status, ok := findNumber(claudeJobExit(), head); ok && job != "" {
		if k := c.take("job " + job); k != nil && k.Kind == Command {
			c.exited(k, status, output)
		}
	}
}
