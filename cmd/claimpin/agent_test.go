package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sync/errgroup"
)

// storyProcess is a claimpin process in the story's environment and in dir.
func storyProcess(ts *testscript.TestScript, dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("claimpin", args...)
	cmd.Dir = dir
	for _, name := range []string{"PATH", "HOME", "USERPROFILE", "AppData", "TMPDIR", "TMP", "SYSTEMROOT", "GOCOVERDIR", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES", "CLAIMPIN_DIR"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	return cmd
}

// send HOST[,HOST] EVENT [FIELDS] calls the hook with the fields that the last
// host sends with every event, and wants exit status 0. Several hooks get the
// event at once. The story's directory is named in the event alone, and $SESSION
// names the conversation.
func sendEvent(ts *testscript.TestScript, _ bool, args []string) {
	hosts := strings.Split(args[0], ",")
	common := map[string]string{
		"claude":  `"session_id":%q,"cwd":%q,"transcript_path":"/t.jsonl","permission_mode":"default"`,
		"codex":   `"session_id":%q,"cwd":%q,"transcript_path":null,"turn_id":"t1","model":"m"`,
		"gemini":  `"session_id":%q,"cwd":%q,"transcript_path":"","timestamp":"2026-01-01T00:00:00.000Z"`,
		"copilot": `"session_id":%q,"cwd":%q,"timestamp":"2026-01-01T00:00:00.000Z"`,
		"cursor":  `"conversation_id":%q,"workspace_roots":[%q],"generation_id":"g1","cursor_version":"2.4.0","transcript_path":null`,
	}[hosts[len(hosts)-1]]
	fields := []string{fmt.Sprintf(common, cmp.Or(ts.Getenv("SESSION"), "s1"), ts.MkAbs(".")), fmt.Sprintf(`"hook_event_name":%q`, args[1])}
	payload := "{" + strings.Join(append(fields, args[2:]...), ",") + "}"
	var group errgroup.Group
	stdout, stderr := make([]strings.Builder, len(hosts)), make([]strings.Builder, len(hosts))
	for n, host := range hosts {
		cmd := storyProcess(ts, ts.Getenv("HOME"), "hook", host)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(payload), &stdout[n], &stderr[n]
		group.Go(cmd.Run)
	}
	ts.Check(group.Wait())
	for n := range hosts {
		if text := stdout[n].String(); text != "" && !json.Valid([]byte(text)) {
			ts.Fatalf("the answer is not one JSON value: %s", text)
		}
		fmt.Fprint(ts.Stdout(), stdout[n].String())
		fmt.Fprint(ts.Stderr(), stderr[n].String())
	}
}

// [!] tool NAME ARGUMENTS [FLAG...] calls a tool of `claimpin mcp FLAG...`. The
// result's structured content goes to stdout and its text to stderr. The names
// "list" and "prompt" stand for tools/list and prompts/get.
func callTool(ts *testscript.TestScript, negated bool, args []string) {
	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "story", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: storyProcess(ts, ts.MkAbs("."), append([]string{"mcp"}, args[2:]...)...)}, nil)
	ts.Check(err)
	defer session.Close()
	out := json.NewEncoder(ts.Stdout())
	switch args[0] {
	case "list":
		for tool, err := range session.Tools(ctx, nil) {
			ts.Check(err)
			fmt.Fprintf(ts.Stdout(), "%s read-only=%v schema=%v\n", tool.Name, tool.Annotations.ReadOnlyHint, tool.OutputSchema != nil)
		}
	case "prompt":
		prompt, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "resume"})
		ts.Check(err)
		ts.Check(out.Encode(prompt))
	default:
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
		if err != nil {
			result = &mcp.CallToolResult{}
			result.SetError(err)
		}
		ts.Check(out.Encode(result.StructuredContent))
		fmt.Fprintln(ts.Stderr(), result.Content[0].(*mcp.TextContent).Text)
		if result.IsError != negated {
			ts.Fatalf("isError is %v", result.IsError)
		}
	}
}
