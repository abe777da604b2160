package memtool

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
)

// Call is the input of one use of the memory tool. A pointer tells a parameter
// that is absent from one that is empty or zero.
type Call struct {
	Command    string  `json:"command" jsonschema:"view, create, str_replace, insert, delete or rename"`
	Path       string  `json:"path,omitempty" jsonschema:"a file or directory under /memories"`
	ViewRange  []int   `json:"view_range,omitempty" jsonschema:"view: the first and last line, from 1; -1 is the end"`
	FileText   *string `json:"file_text,omitempty" jsonschema:"create: the text of the new file"`
	OldStr     string  `json:"old_str,omitempty" jsonschema:"str_replace: text that occurs exactly once"`
	NewStr     string  `json:"new_str,omitempty" jsonschema:"str_replace: what takes its place; absent deletes it"`
	InsertLine *int    `json:"insert_line,omitempty" jsonschema:"insert: the line after which the text goes; 0 is the top"`
	InsertText *string `json:"insert_text,omitempty" jsonschema:"insert: the new lines"`
	OldPath    string  `json:"old_path,omitempty" jsonschema:"rename: what to move"`
	NewPath    string  `json:"new_path,omitempty" jsonschema:"rename: where to move it"`
}

// Result is the answer to a Call, in the fields of a tool_result block.
type Result struct {
	Content string `json:"content"`
	IsError bool   `json:"is_error"`
}

// Failure returns the Result that reports err.
func Failure(err error) Result { return Result{Content: "Error: " + err.Error(), IsError: true} }

// ParseCall reads one Call as JSON, bare or in its tool_use block. Fields that
// it does not know are ignored, since the API may add some.
func ParseCall(r io.Reader) (Call, error) {
	const example = `{"command":"view","path":"/memories"}`
	var block struct {
		Call
		Name  string `json:"name"`
		Input *Call  `json:"input"`
	}
	data, err := limit.ReadAll(r, maxCallSize)
	if err != nil {
		return Call{}, fmt.Errorf("read the call: %w", err)
	}
	text, err := textfile.Decode(data)
	if err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("it is empty")
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &block)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field != "" {
			return Call{}, fmt.Errorf("the parameter %s cannot be a JSON %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value)
		}
		err = fmt.Errorf("it is a JSON %s", wrong.Value)
	}
	if err != nil {
		return Call{}, fmt.Errorf("the call must be one JSON object, such as %s: %w", example, err)
	}
	switch {
	case block.Input == nil || block.Command != "":
		return block.Call, nil
	case block.Name != "" && block.Name != "memory":
		return Call{}, fmt.Errorf("the block calls the tool %q, not memory", cut(block.Name, 40))
	default:
		return *block.Input, nil
	}
}
