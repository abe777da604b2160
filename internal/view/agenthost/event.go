package agenthost

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// MaxEventBytes bounds one event. Prompts and tool output travel in it whole.
const MaxEventBytes = 64 << 20

// Event is what a host sent, in terms that all hosts share.
type Event struct {
	// Host is the host that sent the event. It differs from Via where Cursor
	// runs a hook that was installed for Claude Code.
	Host Host
	// Via is the host named on the hook's command line.
	Via    Name
	Name   string
	Moment Moment
	// Timeout is how long a host that init set up waits for the answer.
	Timeout      time.Duration
	Conversation string
	// Dirs are the directories that the agent works in, the likeliest first.
	Dirs []string
	// Prompt is what the user typed.
	Prompt string
	// MidTurn marks a start that follows compaction: the turn may be going on.
	MidTurn bool
	// Prolonged marks a stop that follows one which some hook refused.
	Prolonged bool
	// Aborted marks a stop that the agent did not choose.
	Aborted bool
}

// payload is the union of the fields that claimpin reads from any host.
type payload struct {
	Event          string   `json:"hook_event_name"`
	SessionID      string   `json:"session_id"`
	ConversationID string   `json:"conversation_id"`
	TranscriptPath string   `json:"transcript_path"`
	Cwd            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	CursorVersion  string   `json:"cursor_version"`
	Source         string   `json:"source"`
	Prompt         string   `json:"prompt"`
	Status         string   `json:"status"`
	StopHookActive bool     `json:"stop_hook_active"`
}

// ReadEvent reads one event, without waiting for the end of the input. Fields
// and events that it does not know are no error, since hosts keep adding them.
func (h Host) ReadEvent(r io.Reader) (Event, error) {
	event := Event{Host: h, Via: h.Name}
	p, err := readPayload(r)
	if err != nil {
		return event, hint.Wrap(fmt.Errorf("read the event from %s: %w", h.Title, err),
			"the agent calls this command with a JSON object on standard input; see claimpin hook --help")
	}
	subscription := h.subscription(p.Event)
	if p.CursorVersion != "" && h.Name == Claude {
		event.Host, _ = Lookup(string(Cursor))
		if subscription.Moment == Ignored {
			subscription = event.Host.subscription(p.Event)
		}
	}
	event.Name, event.Moment, event.Timeout = subscription.Event, subscription.Moment, subscription.Timeout
	event.Conversation = cmp.Or(p.ConversationID, p.SessionID, p.TranscriptPath)
	event.Prompt = p.Prompt
	event.MidTurn = p.Source == "compact"
	event.Prolonged = p.StopHookActive
	event.Aborted = p.Status == "aborted" || p.Status == "error"
	// Only Cursor's tool events have a cwd, so there it would split one
	// conversation between two directories.
	event.Dirs = nativePaths(p.WorkspaceRoots)
	if p.Cwd != "" && (event.Host.Name != Cursor || len(event.Dirs) == 0) {
		event.Dirs = []string{p.Cwd}
	}
	return event, nil
}

func readPayload(r io.Reader) (payload, error) {
	var p payload
	limited := &io.LimitedReader{R: r, N: MaxEventBytes}
	// PowerShell puts a byte order mark before what it pipes.
	err := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))).Decode(&p)
	var mistyped *json.UnmarshalTypeError
	switch {
	case err != nil && limited.N == 0:
		return p, fmt.Errorf("it is larger than %d MiB", MaxEventBytes>>20)
	case errors.Is(err, io.EOF):
		return p, errors.New("the input is empty")
	case errors.As(err, &mistyped) && mistyped.Field == "":
		return p, fmt.Errorf("it is a JSON %s, not an object", mistyped.Value)
	case mistyped != nil && mistyped.Field == "cwd":
		return p, errors.New("its cwd is not a string")
	case err != nil && mistyped == nil:
		return p, fmt.Errorf("it is not JSON: %w", err)
	case p.Event == "":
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
