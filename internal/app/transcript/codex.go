package transcript

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/report"
)

// codexPayload is the payload of a line, or the item inside one.
type codexPayload struct {
	Type, ID, Role, Name, Cwd, Status string
	CallID                            string `json:"call_id"`
	Message, Text                     string
	Content, Output                   content
	Arguments, Input                  string
	Action                            struct{ Command script }
	Command                           script
	ExitCode                          *int   `json:"exit_code"`
	AggregatedOutput                  string `json:"aggregated_output"`
	Success                           *bool
	Changes                           changedPaths
	Item                              *codexPayload
}

// script is a command that is written as a string or as a list of arguments.
type script string

func (s *script) UnmarshalJSON(data []byte) error {
	var argv []string
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	_ = json.Unmarshal(data, &argv) // anything else is no command
	*s = script(report.Command(argv).String())
	if len(argv) == 3 && strings.HasSuffix(path.Base(argv[0]), "sh") && (argv[1] == "-c" || argv[1] == "-lc") {
		*s = script(argv[2])
	}
	return nil
}

// changedPaths are the keys of an object, or the "path" fields of a list.
type changedPaths []string

func (p *changedPaths) UnmarshalJSON(data []byte) error {
	var byPath map[string]json.RawMessage
	var list []struct{ Path string }
	if json.Unmarshal(data, &byPath) != nil {
		_ = json.Unmarshal(data, &list) // anything else names no file
	}
	for name := range byPath {
		*p = append(*p, name)
	}
	for _, change := range list {
		*p = append(*p, change.Path)
	}
	slices.Sort(*p)
	return nil
}

var (
	codexExit = memo.Regexp(`(?m)^(?:Process exited with code|Exit code:) (-?\d+)`)
	codexJob  = memo.Regexp(`(?m)^Process running with session ID (\d+)`)
	patchFile = memo.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$`)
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
	case "filechange", "patchapplyend":
		if c.codexEnd(id) && p.Status != "failed" && p.Status != "declined" && (p.Success == nil || *p.Success) {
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

// codexEnd reports whether this is the first record of the call's end.
func (c *conversation) codexEnd(id string) bool {
	if id != "" && slices.Contains(c.ended, id) {
		return false
	}
	c.ended = append(c.ended[max(0, len(c.ended)-63):], id)
	return true
}

func (c *conversation) codexCall(id string, p *codexPayload) {
	var args struct {
		Command, Cmd script
		Input        string
		SessionID    int `json:"session_id"`
	}
	_ = json.Unmarshal([]byte(p.Arguments), &args) // a call without them matches no case
	command := string(cmp.Or(args.Cmd, args.Command, p.Action.Command))
	switch {
	case p.Name == "apply_patch" || strings.HasPrefix(command, "apply_patch "):
		edit := Event{Kind: Edit}
		for _, match := range patchFile().FindAllStringSubmatch(cmp.Or(p.Input, args.Input, command), -1) {
			edit.Paths = append(edit.Paths, match[1])
		}
		c.open(id, &call{Event: edit})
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
		if status == 0 && !strings.HasPrefix(text, "apply_patch verification failed") && !strings.HasPrefix(text, "patch rejected") && c.codexEnd(id) {
			c.emit(k.Event)
		}
	case exited:
		c.codexEnd(id)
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
	if !c.codexEnd(id) {
		return
	}
	k := c.take(id)
	if k == nil || k.Kind != Command {
		k = &call{Event: Event{Kind: Command, Line: c.line, Text: string(p.Command)}}
	}
	k.Output = ""
	switch {
	case p.Status == "declined":
		k.Ending = Refused
		c.emit(k.Event)
	case p.ExitCode != nil:
		c.exited(k, *p.ExitCode, p.AggregatedOutput)
	default:
		k.Ending, k.Output = Unfinished, p.AggregatedOutput
		c.emit(k.Event)
	}
}
