package transcript

import (
	"cmp"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// geminiEntry is a message. Gemini CLI writes it again, whole, each time that
// one of its tool calls moves on.
type geminiEntry struct {
	ID        string
	Content   content
	ToolCalls []geminiCall
	// ProjectHash is in the file's first line alone.
	ProjectHash string
}

type geminiCall struct {
	ID, Name, Status string
	Args             struct {
		mcpArguments
		Command  string
		FilePath string `json:"file_path"`
	}
	Result []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

var (
	// geminiTrailer is what the client adds after a command's output. It gives
	// the exit status only if that is not 0.
	geminiTrailer = memo.Regexp(`(?:\n(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*)*$`)
	geminiExit    = memo.Regexp(`\nExit Code: (-?\d+)`)
)

func (c *conversation) readGemini(role string, e *geminiEntry) {
	c.recognised = true
	if text := e.Content.text(); text != "" && c.firstSight("said "+e.ID) {
		if role == "gemini" {
			c.say(AgentText, text)
		} else if !strings.HasPrefix(text, "<session_context>") {
			c.say(UserText, text)
		}
	}
	for n := range e.ToolCalls {
		tool := &e.ToolCalls[n]
		if c.firstSight("called " + tool.ID) {
			c.geminiCall(tool)
		}
		if tool.Status == "success" || tool.Status == "error" || tool.Status == "cancelled" {
			c.geminiResult(tool)
		}
	}
}

func (c *conversation) geminiCall(tool *geminiCall) {
	switch tool.Name {
	case "run_shell_command":
		c.open(tool.ID, &call{Event: Event{Kind: Command, Text: tool.Args.Command}})
	case "write_file", "replace":
		c.open(tool.ID, &call{Event: Event{Kind: Edit, Paths: []string{tool.Args.FilePath}}})
	case "invoke_agent":
		c.emit(Event{Kind: Delegation, Line: c.line})
	default:
		if k := mcpCall(tool.Name, tool.Args.mcpArguments); k != nil {
			c.open(tool.ID, k)
		}
	}
}

func (c *conversation) geminiResult(tool *geminiCall) {
	k := c.take(tool.ID)
	if k == nil {
		return
	}
	var text string
	for _, part := range tool.Result {
		text += cmp.Or(part.FunctionResponse.Response.Output, part.FunctionResponse.Response.Error)
	}
	text = strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
	succeeded := tool.Status == "success"
	switch {
	case k.Kind == Edit:
		if succeeded {
			c.emit(k.Event)
		}
	case k.byMCP:
		c.mcpResult(k, text, !succeeded)
	case tool.Status == "cancelled" || !succeeded && strings.HasPrefix(text, "Tool "): // not found, or denied
		c.ended(k, Refused, text)
	case strings.HasPrefix(text, "Command moved to background"), strings.HasPrefix(text, "Command is running in background"):
		c.open("job "+tool.ID, k) // no end is ever recorded
	default:
		c.geminiExit(k, text, succeeded)
	}
}

func (c *conversation) geminiExit(k *call, text string, succeeded bool) {
	trailer := geminiTrailer().FindString(text)
	output := strings.TrimPrefix(strings.TrimSuffix(text, trailer), "Output: ")
	if output == "(empty)" {
		output = ""
	}
	status, hasStatus := findNumber(geminiExit(), trailer)
	killed := strings.Contains(trailer, "\nSignal: ") || strings.HasPrefix(text, "Command was ") // cancelled, or timed out
	if !hasStatus && (!succeeded || killed) {
		c.erred(k, text)
		return
	}
	c.exited(k, status, output)
}
