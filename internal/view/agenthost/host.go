// Package agenthost knows how each coding agent talks to its hooks: which
// events it sends, how long it waits, and how it wants to be answered. What a
// hook does about an event is the same for all of them, and is not decided here.
package agenthost

import (
	"fmt"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// Name identifies a host on the command line.
type Name string

// The supported hosts.
const (
	Claude  Name = "claude"
	Codex   Name = "codex"
	Gemini  Name = "gemini"
	Cursor  Name = "cursor"
	Copilot Name = "copilot"
)

// Moment is a point in a conversation, whatever a host calls it.
type Moment int

// The moments of a conversation. An event that claimpin has no use for is Ignored.
const (
	Ignored Moment = iota
	Start
	Prompt
	// AfterTool matters only to a host that takes no context at Prompt.
	AfterTool
	Stop
	Compact
	End
	SubagentStart
	SubagentStop
)

// OfSubagent reports whether the moment is one in the life of a subagent.
func (m Moment) OfSubagent() bool { return m == SubagentStart || m == SubagentStop }

// Subscription is one event that claimpin asks a host for.
type Subscription struct {
	Event  string
	Moment Moment
	// Matcher narrows the event; empty means every occurrence.
	Matcher string
	// Timeout is how long the host is asked to wait.
	Timeout time.Duration
}

// Host describes one coding agent.
type Host struct {
	Name  Name
	Title string
	// ContextBytes is the most text that one answer gives the model.
	ContextBytes  int
	Subscriptions []Subscription
}

const (
	// longWait covers the first scan of a large work tree.
	longWait = 60 * time.Second
	// shortWait is for events at which a person is waiting.
	shortWait = 20 * time.Second
)

// All returns the supported hosts.
func All() []Host {
	return []Host{
		// Claude Code turns text past 10,000 characters into a file.
		{Claude, "Claude Code", 9500, []Subscription{
			{"SessionStart", Start, "", longWait},
			{"UserPromptSubmit", Prompt, "", shortWait},
			{"Stop", Stop, "", longWait},
			{"PreCompact", Compact, "", longWait},
			{"SessionEnd", End, "", 10 * time.Second},
			{"SubagentStart", SubagentStart, "", shortWait},
			{"SubagentStop", SubagentStop, "", longWait},
		}},
		// Codex keeps about 2,500 tokens, and paths take fewer than four bytes each.
		{Codex, "Codex CLI", 7000, []Subscription{
			{"SessionStart", Start, "", longWait},
			{"UserPromptSubmit", Prompt, "", shortWait},
			{"Stop", Stop, "", longWait},
			{"PreCompact", Compact, "", longWait},
			{"SessionEnd", End, "", 3 * time.Second}, // the most that Codex allows
			{"SubagentStart", SubagentStart, "", shortWait},
			{"SubagentStop", SubagentStop, "", longWait},
		}},
		{Gemini, "Gemini CLI", 8000, []Subscription{
			{"SessionStart", Start, "", longWait},
			{"BeforeAgent", Prompt, "", shortWait},
			{"AfterAgent", Stop, "", longWait},
			// The "auto" trigger fires before every model request, whether or
			// not anything is then compressed.
			{"PreCompress", Compact, "manual", longWait},
			{"SessionEnd", End, "", 10 * time.Second},
		}},
		{Cursor, "Cursor", 8000, []Subscription{
			{"sessionStart", Start, "", longWait},
			{"beforeSubmitPrompt", Prompt, "", shortWait},
			{"postToolUse", AfterTool, "", shortWait},
			{"stop", Stop, "", longWait},
			{"preCompact", Compact, "", longWait},
			{"sessionEnd", End, "", 10 * time.Second},
			{"subagentStop", SubagentStop, "", longWait},
		}},
		// Under these names, Copilot sends events in the form of Claude Code's.
		// A subagent's start comes as a prompt.
		{Copilot, "Copilot CLI", 8000, []Subscription{
			{"SessionStart", Start, "", longWait},
			{"UserPromptSubmit", Prompt, "", shortWait},
			{"Stop", Stop, "", longWait},
			{"PreCompact", Compact, "", longWait},
			{"SessionEnd", End, "", 10 * time.Second},
			{"SubagentStop", SubagentStop, "", longWait},
		}},
	}
}

// Names returns the names that Lookup accepts.
func Names() []string {
	var names []string
	for _, host := range All() {
		names = append(names, string(host.Name))
	}
	return names
}

// Lookup finds a host by name, in any letter case.
func Lookup(name string) (Host, error) {
	for _, host := range All() {
		if strings.EqualFold(strings.TrimSpace(name), string(host.Name)) {
			return host, nil
		}
	}
	return Host{}, hint.Wrap(fmt.Errorf("unknown agent host %q", name), "use one of "+strings.Join(Names(), ", "))
}

// Hears reports whether an answer at the moment can add to the model's context.
func (h Host) Hears(moment Moment) bool {
	if h.Name == Cursor {
		return moment == Start || moment == AfterTool
	}
	return moment == Start || moment == Prompt
}

func (h Host) subscription(event string) Subscription {
	for _, s := range h.Subscriptions {
		if strings.EqualFold(s.Event, event) {
			return s
		}
	}
	return Subscription{Event: event, Timeout: shortWait}
}
