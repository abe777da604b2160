package transcript

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/report"
)

// A call of claimpin's own MCP tools that runs checks is given as the command
// that does the same.

// mcpArguments are those of the tool `run`.
type mcpArguments struct {
	Checks []string
}

var (
	// claimpinTool matches mcp__claimpin__run, mcp_claimpin_run and claimpin.run.
	claimpinTool = memo.Regexp(`claimpin[_.-]+(run|done)$`)
	// verified and notVerified match a line of claimpin's text that says so.
	verified    = memo.Regexp(`(?m)^(?:verified |no check is stale)`)
	notVerified = memo.Regexp(`(?m)^(?:failed|changed|missing|never-run|unknown|untrusted) |^FAIL\b|^not done:`)
)

// mcpCall returns nil for any other tool.
func mcpCall(tool string, arguments mcpArguments) *call {
	verb := findGroup(claimpinTool(), tool)
	if verb == "" {
		return nil
	}
	command := append(report.Command{"claimpin", verb}, arguments.Checks...)
	if verb == "run" && len(arguments.Checks) == 0 {
		command = append(command, "--stale")
	}
	return &call{Event: Event{Kind: Command, Text: command.String()}, byMCP: true}
}

// mcpResult ends the call. Some clients keep the result's text, and some its
// JSON. One that is neither, such as the client's own time-out, shows no end.
func (c *conversation) mcpResult(k *call, result string, isError bool) {
	switch ok := okOf(result); {
	case isError: // the server refuses before it runs anything
		c.ended(k, Refused, result)
	case ok != nil && *ok:
		c.exited(k, 0, result)
	case ok != nil, notVerified().MatchString(result):
		c.exited(k, 1, result)
	case verified().MatchString(result):
		c.exited(k, 0, result)
	default:
		c.ended(k, Unfinished, result)
	}
}

// okOf returns the field "ok" of a result in JSON, or nil.
func okOf(result string) *bool {
	var structured struct {
		OK                *bool
		StructuredContent struct{ OK *bool }
	}
	if start := strings.IndexByte(result, '{'); start >= 0 {
		_ = json.Unmarshal([]byte(result[start:]), &structured) // text leaves it empty
	}
	return cmp.Or(structured.OK, structured.StructuredContent.OK)
}
