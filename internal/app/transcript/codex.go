package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

var (
	codexExit = memo.Regexp(`(?m)^(?:Process exited with code|Exit code:) (-?\d+)`)
	codexJob  = memo.Regexp(`(?m)^Process running with session ID (\d+)`)
	// execCommand finds, in JavaScript, the literal that a call gives as its command.
	execCommand = memo.Regexp(`exec_command\(\s*\{[^{}]*?\bcmd["']?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\.)*\x60)`)
	patchFile   = memo.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$`)
)

func (c *conversation) readCodex(lineType string, p *codexPayload) {
	if !slices.Contains([]string{"session_meta", "turn_context", "response_item", "event_msg"}, lineType) {
		return
	}
	c.recognised, c.dir = true, cmp.Or(c.dir, p.Cwd)
	if p.Type == "item_completed" && p.Item != nil {
		p = p.Item
	}
	text := cmp.Or(p.Message, p.Text, p.Content.text())
	switch id := cmp.Or(p.CallID, p.ID); strings.ToLower(strings.ReplaceAll(p.Type, "_", "")) {
	case "message":
		if p.Role == "assistant" {
			c.codexSay(AgentText, lineType, text)
		} else if p.Role == "user" && !strings.HasPrefix(text, "<environment_context>") {
			c.codexSay(UserText, lineType, text)
		}
	case "agentmessage":
		c.codexSay(AgentText, p.Type, text)
	case "usermessage":
		c.codexSay(UserText, p.Type, text)
	case "functioncall", "customtoolcall", "localshellcall":
		c.codexCall(id, p)
	case "functioncalloutput", "customtoolcalloutput":
		c.codexOutput(id, p.Output.text())
	case "commandexecution", "execcommandend":
		c.codexExecution(id, p)
	case "mcptoolcall":
		c.codexMCP(id, p)
	case "filechange", "patchapplyend":
		if c.firstSight(id) && p.Status != "failed" && p.Status != "declined" && (p.Success == nil || *p.Success) {
			c.emit(Event{Kind: Edit, Line: c.line, Paths: p.Changes})
		}
		c.take(id)
	}
}

// codexSay drops the same words where they follow in another form.
func (c *conversation) codexSay(kind Kind, form, text string) {
	if c.said.kind != kind || c.said.text != text || c.said.form == form {
		c.say(kind, text)
		c.said = utterance{kind, form, text}
	}
}

func (c *conversation) codexCall(id string, p *codexPayload) {
	args := p.Arguments
	byMCP := mcpCall(p.Namespace+"_"+p.Name, args.mcpArguments)
	command := string(cmp.Or(args.Cmd, args.Command, p.Action.Command))
	switch {
	case p.Name == "apply_patch" || strings.HasPrefix(command, "apply_patch "):
		edit := Event{Kind: Edit}
		for _, match := range patchFile().FindAllStringSubmatch(cmp.Or(p.Input, args.Input, command), -1) {
			edit.Paths = append(edit.Paths, match[1])
		}
		c.open(id, &call{Event: edit})
	case byMCP != nil:
		c.open(id, byMCP)
	case p.Name == "exec":
		// Each shows only once it has ended, in an item with an ID of its own.
		for _, started := range commandsIn(p.Input) {
			c.open("exec "+started, &call{Event: Event{Kind: Command, Text: started}})
		}
	case p.Name == "write_stdin":
		c.open(id, &call{polls: strconv.Itoa(args.SessionID)})
	case p.Name == "spawn_agent":
		c.emit(Event{Kind: Delegation, Line: c.line})
	case command != "":
		c.open(id, &call{Event: Event{Kind: Command, Text: command}})
	}
}

func (c *conversation) codexOutput(id, text string) {
	k := c.take(id)
	if k != nil && k.polls != "" {
		k = c.take("job " + k.polls)
	}
	if k == nil {
		return
	}
	if k.byMCP {
		c.firstSight(id)
		hasResult := strings.Contains(text, "{") // a refusal is one plain sentence
		c.mcpResult(k, text, !hasResult && refusal().MatchString(text))
		return
	}
	// Only the header is the client's; the rest is whatever the command printed.
	header, output, _ := strings.Cut(text, "Output:\n")
	status, exited := findNumber(codexExit(), header)
	var older struct {
		Output   string
		Metadata struct {
			ExitCode *int `json:"exit_code"`
		}
	}
	if json.Unmarshal([]byte(text), &older) == nil && older.Metadata.ExitCode != nil {
		status, exited, output = *older.Metadata.ExitCode, true, older.Output
	}
	switch job := findGroup(codexJob(), header); {
	case k.Kind == Edit:
		if status == 0 && !strings.HasPrefix(text, "apply_patch verification failed") && !strings.HasPrefix(text, "patch rejected") && c.firstSight(id) {
			c.emit(k.Event)
		}
	case exited:
		c.firstSight(id)
		c.exited(k, status, output)
	case job != "":
		k.Output = k.Output[max(0, len(k.Output)-maxJobOutput):] + output
		c.open("job "+job, k)
	case refusal().MatchString(header):
		c.erred(k, text)
	default:
		k.Output += text
		c.open(id, k) // its exit status may come in an item
	}
}

func (c *conversation) codexExecution(id string, p *codexPayload) {
	if !c.firstSight(id) {
		return
	}
	k := c.take(id)
	if k == nil {
		k = c.take("exec " + string(p.Command))
	}
	if k == nil || k.Kind != Command {
		k = &call{Event: Event{Kind: Command, Line: c.line, Text: string(p.Command)}}
	}
	k.Output = ""
	switch {
	case p.Status == "declined":
		c.ended(k, Refused, "")
	case p.ExitCode != nil && *p.ExitCode != -1: // which stands for killed when the session ended
		c.exited(k, *p.ExitCode, p.AggregatedOutput)
	default:
		c.ended(k, Unfinished, p.AggregatedOutput)
	}
}

// codexMCP ends a call of an MCP tool, if that is claimpin's.
func (c *conversation) codexMCP(id string, p *codexPayload) {
	k := cmp.Or(c.take(id), mcpCall(p.Server+"_"+p.Tool, p.Arguments.mcpArguments))
	if k != nil && k.byMCP && c.firstSight(id) {
		k.Line = cmp.Or(k.Line, c.line)
		c.mcpResult(k, p.Result.Content.text(), p.Result.IsError || p.Status == "failed")
	}
}

// commandsIn returns the commands that a script of Codex's code mode spells out.
func commandsIn(script string) []string {
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`, "\\`", "`", `\\`, `\`)
	var commands []string
	for _, match := range execCommand().FindAllStringSubmatch(script, -1) {
		commands = append(commands, unescape.Replace(match[1][1:len(match[1])-1]))
	}
	return commands
}
