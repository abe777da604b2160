package agenthost

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// maxEventBytes bounds one event. Prompts and tool output travel in it whole.
const maxEventBytes = 64 << 20

// Event is what a host sent, in terms that all hosts share.
type Event struct {
	// Host is the host that sent the event. It differs from Via where Cursor or
	// Copilot runs a hook that was installed for Claude Code.
	Host Host
	// Via is the host named on the hook's command line.
	Via    Name
	Name   string
	Moment Moment
	// Timeout is how long a host that init set up waits for the answer.
	Timeout time.Duration
	// Conversation is that of the main agent, also in a subagent's events.
	Conversation string
	// Turn is the same for a prompt and for those that arrive before its turn
	// has ended. It is empty where the host does not tell.
	Turn string
	// Dirs are the directories that the agent works in, the likeliest first.
	Dirs []string
	// Prompt is what the user typed.
	Prompt string
	// Subagent identifies the subagent that starts or stops, if the host tells.
	// SubagentTranscript is the file with its part of the conversation.
	Subagent, SubagentTranscript string
	// MidTurn marks a start that follows compaction: the turn may be going on.
	MidTurn bool
	// DropsContext marks a start at which the host gives the model nothing.
	DropsContext bool
	// Prolonged marks a stop that follows one which some hook refused.
	Prolonged bool
	// Aborted marks a stop that the agent did not choose.
	Aborted bool
	// AwaitsSubagents marks a stop at which subagents work on in the background.
	// The host wakes the agent when they finish.
	AwaitsSubagents bool
}

// payload is the union of the fields that claimpin reads from any host.
type payload struct {
	Event           string           `json:"hook_event_name"`
	SessionID       string           `json:"session_id"`
	ConversationID  string           `json:"conversation_id"`
	PromptID        string           `json:"prompt_id"`
	TurnID          string           `json:"turn_id"`
	AgentID         string           `json:"agent_id"`
	ParentAgentID   string           `json:"parent_agent_id"`
	TranscriptPath  string           `json:"transcript_path"`
	AgentTranscript string           `json:"agent_transcript_path"`
	Cwd             string           `json:"cwd"`
	WorkspaceRoots  []string         `json:"workspace_roots"`
	CursorVersion   string           `json:"cursor_version"`
	Timestamp       string           `json:"timestamp"`
	Source          string           `json:"source"`
	Prompt          string           `json:"prompt"`
	Status          string           `json:"status"`
	StopHookActive  bool             `json:"stop_hook_active"`
	BackgroundTasks []backgroundTask `json:"background_tasks"`
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// ReadEvent reads one event, without waiting for the end of the input. Fields
// and events that it does not know are no error, since hosts keep adding them.
func (h Host) ReadEvent(r io.Reader) (Event, error) {
	p, err := readPayload(r)
	if err != nil {
		return Event{Host: h, Via: h.Name}, hint.Wrap(fmt.Errorf("read the event from %s: %w", h.Title, err),
			"the agent calls this command with a JSON object on standard input; see claimpin hook --help")
	}
	sender := h.sender(p)
	subscription := h.subscription(p.Event)
	if subscription.Moment == Ignored {
		subscription = sender.subscription(p.Event)
	}
	event := Event{
		Host: sender, Via: h.Name, Name: subscription.Event, Moment: subscription.Moment, Timeout: subscription.Timeout,
		Conversation: cmp.Or(p.ConversationID, p.SessionID, p.TranscriptPath),
		Turn:         cmp.Or(p.PromptID, p.TurnID),
		Dirs:         nativePaths(p.WorkspaceRoots),
		Prompt:       p.Prompt,
		Subagent:     p.AgentID, SubagentTranscript: p.AgentTranscript,
		MidTurn:         p.Source == "compact",
		DropsContext:    sender.Name == Gemini && p.Source == "clear",
		Prolonged:       p.StopHookActive,
		Aborted:         p.Status == "aborted" || p.Status == "error",
		AwaitsSubagents: slices.Contains(p.BackgroundTasks, backgroundTask{"subagent", "running"}),
	}
	if sender.Name == Copilot {
		// Copilot numbers no turns, and gives each subagent a session of its own.
		event.Conversation = cmp.Or(p.ParentAgentID, event.Conversation)
		event.Turn = cmp.Or(event.Turn, event.Conversation)
	}
	if p.AgentID != "" {
		event.Moment = inSubagent(event.Moment)
	}
	// Only Cursor's tool events have a cwd, so there it would split one
	// conversation between two directories.
	if p.Cwd != "" && (sender.Name != Cursor || len(event.Dirs) == 0) {
		event.Dirs = []string{p.Cwd}
	}
	return event, nil
}

// sender returns the host that is really calling a hook installed for h.
func (h Host) sender(p payload) Host {
	name := h.Name
	switch {
	case h.Name != Claude:
	case p.CursorVersion != "":
		name = Cursor
	case p.PromptID != "": // Claude Code itself, even if it was started from Copilot
	case p.Timestamp != "", os.Getenv("COPILOT_CLI") != "":
		name = Copilot
	}
	host, _ := Lookup(string(name)) // the name is one of ours
	return host
}

// inSubagent says what a moment means where it happens in a subagent.
func inSubagent(moment Moment) Moment {
	switch moment {
	case Prompt, SubagentStart:
		return SubagentStart
	case SubagentStop:
		return SubagentStop
	default: // Copilot also sends Stop for a subagent, and ignores the answer.
		return Ignored
	}
}

func readPayload(r io.Reader) (payload, error) {
	var p payload
	limited := &io.LimitedReader{R: r, N: maxEventBytes}
	// PowerShell puts a byte order mark before what it pipes.
	err := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))).Decode(&p)
	var mistyped *json.UnmarshalTypeError
	switch {
	case err != nil && limited.N == 0:
		return p, fmt.Errorf("it is larger than %d MiB", maxEventBytes>>20)
	case errors.Is(err, io.EOF):
		return p, errors.New("the input is empty")
	case errors.As(err, &mistyped) && mistyped.Field == "":
		return p, fmt.Errorf("it is a JSON %s, not an object", mistyped.Value)
	case mistyped != nil && mistyped.Field == "cwd":
		return p, errors.New("its cwd is not a string")
	case err != nil && mistyped == nil:
		return p, fmt.Errorf("it is not JSON: %w", err)
	case p.Event == "" && p.AgentID == "": // Copilot leaves it out at a subagent's start
		return p, errors.New("it has no hook_event_name")
	}
	return p, nil
}

// nativePaths turns the /c:/work of an editor's URI into c:/work on Windows.
func nativePaths(paths []string) []string {
	for n, path := range paths {
		if runtime.GOOS == "windows" && len(path) > 2 && path[2] == ':' {
			paths[n] = strings.TrimPrefix(path, "/")
		}
	}
	return paths
}
