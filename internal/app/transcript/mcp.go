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
	// notVerified matches a line of claimpin's text that says so of an item.
	notVerified = memo.Regexp(`(?m)^(?:failed|changed|missing|never-run|unknown|untrusted) |^FAIL\b`)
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

// mcpResult ends the call. Some clients keep the result's text, and some its JSON.
func (c *conversation) mcpResult(k *call, result string, isError bool) {
	if isError { // the server refuses before it runs anything
		k.Ending, k.Output = Refused, result
		c.emit(k.Event)
		return
	}
	passed := !notVerified().MatchString(result)
	var structured struct {
		OK                *bool
		StructuredContent struct{ OK *bool }
	}
	if start := strings.IndexByte(result, '{'); start >= 0 && json.Unmarshal([]byte(result[start:]), &structured) == nil {
		passed = *cmp.Or(structured.OK, structured.StructuredContent.OK, &passed)
	}
	if passed {
		c.exited(k, 0, result)
	} else {
		c.exited(k, 1, result)
	}
}
