package transcript

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/claimpin/claimpin/internal/base/memo"
)

const (
	maxOpenCalls = 10_000  // calls that wait for their results
	maxJobOutput = 1 << 20 // kept of what a running command has printed
)

// conversation pairs calls with their results.
type conversation struct {
	each                   func(Event)
	line                   int
	dir                    string
	sawContent, recognised bool
	// calls wait for a result, by the call's ID or by that of a background job.
	calls map[string]*call
	// fresh are the calls since the last words that may still lack a result.
	fresh map[string]*call
	// Codex writes most things twice, in two forms, and Gemini CLI more often.
	said utterance
	seen []string
}

type utterance struct {
	kind       Kind
	form, text string
}

type call struct {
	Event
	// polls names the background job whose state this call asks for.
	polls      string
	background bool
	// byMCP marks a call of one of claimpin's MCP tools.
	byMCP bool
}

// firstSight reports whether the ID is absent, or not among the last few given.
func (c *conversation) firstSight(id string) bool {
	const remembered = 256
	if id != "" && slices.Contains(c.seen, id) {
		return false
	}
	c.seen = append(c.seen[max(0, len(c.seen)-remembered):], id)
	return true
}

func (c *conversation) emit(e Event) {
	e.Dir = c.dir
	if e.Kind == Command || e.Kind == Edit {
		c.said = utterance{}
	}
	c.each(e)
}

func (c *conversation) say(kind Kind, text string) {
	if text != "" {
		c.reportOpenCalls()
		c.emit(Event{Kind: kind, Line: c.line, Text: text})
	}
}

func (c *conversation) open(id string, k *call) {
	if c.calls == nil || len(c.calls) >= maxOpenCalls {
		c.reportOpenCalls()
		c.calls, c.fresh = map[string]*call{}, map[string]*call{}
	}
	k.Line = cmp.Or(k.Line, c.line)
	if earlier := c.fresh[id]; earlier != nil { // an ID that is absent or used again
		c.reportOpenCalls()
	}
	c.calls[id], c.fresh[id] = k, k
}

// take returns the call that a result answers, or nil.
func (c *conversation) take(id string) *call {
	k := c.calls[id]
	delete(c.calls, id)
	delete(c.fresh, id)
	return k
}

// reportOpenCalls gives the calls that have no result yet, so that they stand
// before the words that follow them. Such an edit is taken as made.
func (c *conversation) reportOpenCalls() {
	open := slices.SortedFunc(maps.Values(c.fresh), func(a, b *call) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	clear(c.fresh)
	for _, k := range open {
		if k.Kind == Command {
			k.Ending = Unfinished
		}
		if k.Kind != "" {
			c.emit(k.Event)
		}
	}
}

// ended gives a command with its ending and output.
func (c *conversation) ended(k *call, ending Ending, output string) {
	k.Ending, k.Output = ending, output
	c.emit(k.Event)
}

// exited gives a command that ended with the status.
func (c *conversation) exited(k *call, status int, output string) {
	k.ExitStatus = status
	ending := Succeeded
	if status != 0 {
		ending = Failed
	}
	c.ended(k, ending, k.Output+output)
}

// erred gives a command that ended in an error with no exit status.
func (c *conversation) erred(k *call, message string) {
	ending := Failed
	if refusal().MatchString(message[:min(len(message), 300)]) {
		ending = Refused
	}
	c.ended(k, ending, message)
}

var refusal = memo.Regexp(`(?i)permission (to|for) |requested permissions|doesn't want to|\b(was|been|is|command) (rejected|denied|blocked)|(rejected|denied|blocked) by|` +
	`requires? approval|<tool_use_error>|PreToolUse|^(error: )?(permission denied|denied|blocked)|for tool use\]`)

// findNumber returns the number in the first group of the pattern.
func findNumber(pattern *regexp.Regexp, text string) (int, bool) {
	n, err := strconv.Atoi(findGroup(pattern, text))
	return n, err == nil
}

func findGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
