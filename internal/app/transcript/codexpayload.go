package transcript

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/report"
)

// codexPayload is the payload of a line, or the item inside one.
type codexPayload struct {
	Type, ID, Role, Name, Cwd, Status string
	Namespace, Server, Tool           string
	CallID                            string `json:"call_id"`
	Message, Text                     string
	Content, Output                   content
	Input                             string
	Arguments                         arguments
	Result                            struct {
		Content content
		IsError bool
	}
	Action           struct{ Command script }
	Command          script
	ExitCode         *int   `json:"exit_code"`
	AggregatedOutput string `json:"aggregated_output"`
	Success          *bool
	Changes          changedPaths
	Item             *codexPayload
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

// arguments is a JSON object that is written as it is, or inside a string.
type arguments struct {
	mcpArguments
	Command, Cmd script
	Input        string
	SessionID    int `json:"session_id"`
}

func (a *arguments) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		data = []byte(text)
	}
	type fields arguments                  // without this method
	_ = json.Unmarshal(data, (*fields)(a)) // a call without them matches no case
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
