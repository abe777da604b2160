package agenthost

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/plain"
)

// Reply is an answer to an event. The zero value says nothing.
type Reply struct {
	// Context is added to what the model knows.
	Context string
	// Block sends the agent back to work, for this reason. It counts only at
	// Stop and SubagentStop.
	Block string
	// Notice is for the user.
	Notice string
}

// wire is the union of the hosts' answers. Codex rejects keys that it does
// not know, so every field must be left out where it is not meant.
type wire struct {
	Decision      string    `json:"decision,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"`
	Specific      *specific `json:"hookSpecificOutput,omitempty"`

	// CopilotContext is where Copilot looks for what the others find in Specific.
	CopilotContext string `json:"additionalContext,omitempty"`

	Continue          bool   `json:"continue,omitempty"`
	UserMessage       string `json:"user_message,omitempty"`
	AdditionalContext string `json:"additional_context,omitempty"`
	FollowupMessage   string `json:"followup_message,omitempty"`
}

type specific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Answer writes the reply as one JSON object in the host's format and within
// its cap, or writes nothing where there is nothing to say. A notice for which
// the host has no field at this event goes to stderr.
func (e Event) Answer(stdout, stderr io.Writer, reply Reply) error {
	if !e.Host.Hears(e.Moment) {
		reply.Context = ""
	}
	if e.Moment != Stop && e.Moment != SubagentStop {
		reply.Block = ""
	}
	limit := e.Host.ContextBytes
	reply = Reply{Context: cut(untag(reply.Context), limit), Block: cut(untag(reply.Block), limit), Notice: cut(reply.Notice, limit)}

	var out wire
	if e.Host.Name == Cursor {
		out = e.forCursor(reply)
	} else {
		out = e.forOthers(reply)
	}
	if reply.Notice != "" && (e.Moment == End || out.SystemMessage+out.UserMessage == "") {
		fmt.Fprintln(stderr, reply.Notice)
	}
	if out == (wire{}) {
		return nil
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}

func (e Event) forOthers(reply Reply) wire {
	out := wire{Reason: reply.Block, SystemMessage: reply.Notice}
	if reply.Block != "" {
		out.Decision = "block"
		if e.Host.Name == Gemini {
			out.Decision = "deny"
		}
	}
	if reply.Context != "" {
		out.Specific = &specific{Event: e.Name, Context: reply.Context}
	}
	if e.Host.Name == Copilot {
		out.CopilotContext = reply.Context
	}
	return out
}

func (e Event) forCursor(reply Reply) wire {
	out := wire{AdditionalContext: reply.Context, FollowupMessage: reply.Block}
	if reply.Notice != "" && (e.Moment == Prompt || e.Moment == Compact) {
		out.UserMessage, out.Continue = reply.Notice, e.Moment == Prompt
	}
	return out
}

var closingTag = memo.Regexp(`</(\s*[\w:.-]+\s*>)`)

// untag keeps text from closing the tag that a host wraps around it.
func untag(text string) string {
	if !strings.Contains(text, "</") {
		return text
	}
	return closingTag().ReplaceAllString(text, `<\/$1`)
}

// cut is the last defence of a cap; callers fit their text, worst first.
func cut(text string, limit int) string {
	const mark = "\n(cut here; `claimpin verify` shows everything)"
	if len(text) <= limit || limit < len(mark) {
		return text
	}
	return plain.Cut(text, limit-len(mark)) + mark
}
