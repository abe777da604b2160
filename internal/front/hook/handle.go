// Package hook is what claimpin does inside a coding agent: it briefs the model
// when a conversation starts, tells it what has gone stale since, saves
// checkpoints, and challenges a stop that leaves work unverified. It runs no check.
package hook

import (
	"context"
	"time"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/internal/view/prompt"
)

// echoWindow is how far apart two calls for one event may be.
const echoWindow = 10 * time.Second

// call is one call of the hook.
type call struct {
	Moment agenthost.Moment `json:"moment"`
	Via    agenthost.Name   `json:"via"`
	At     time.Time        `json:"at"`
}

// handler answers one event and updates the conversation to match.
type handler struct {
	*conversation
	judge func(context.Context) (judgedTask, error)
	event agenthost.Event
	now   time.Time
}

// handle returns the reply, which stands even if there is also an error.
func (h handler) handle(ctx context.Context) (agenthost.Reply, error) {
	nothingDue := h.event.Moment == agenthost.AfterTool && !h.Due && h.Briefed
	if nothingDue || h.echo() {
		return agenthost.Reply{}, nil
	}
	if h.event.Moment == agenthost.Compact || h.event.Moment == agenthost.Start {
		h.Briefed, h.Offered = false, nil
	}
	judged, err := h.judge(ctx)
	if err != nil {
		if h.event.Moment == agenthost.AfterTool {
			h.Due, h.Briefed = false, true // or the failure would follow every tool call
		}
		return agenthost.Reply{}, err
	}
	h.observe(judged.report)
	switch h.event.Moment {
	case agenthost.Start:
		if !h.event.MidTurn || h.Work == (task.Fingerprint{}) {
			h.beginTurn(judged)
			clear(h.Subagents.Running)
		}
		if h.event.DropsContext {
			return agenthost.Reply{}, nil // the first prompt brings the recovery prompt
		}
		return h.inform(ctx, judged)
	case agenthost.Prompt:
		if !h.inTurn() {
			h.beginTurn(judged)
		}
		h.Turn = h.event.Turn
		h.noteTeller(ctx, judged).choose(h.event.Prompt, judged.report.Checkpoint)
		h.Due = !h.event.Host.Hears(agenthost.Prompt)
		if h.Due {
			return agenthost.Reply{}, nil
		}
		return h.inform(ctx, judged)
	case agenthost.AfterTool:
		return h.inform(ctx, judged)
	case agenthost.Stop:
		return h.stop(ctx, judged)
	case agenthost.SubagentStart:
		h.Subagents.start(h.event.Subagent, judged.report)
		return agenthost.Reply{}, nil
	case agenthost.SubagentStop:
		return h.stopSubagent(ctx, judged)
	default:
		return agenthost.Reply{}, judged.Autosave(ctx, judged.work.Files != h.Work.Files)
	}
}

// inTurn reports whether a prompt has come before the turn's work was judged:
// the user typed meanwhile, or a command or subagent ended in the background.
func (h handler) inTurn() bool {
	return h.StopDeferred || h.Turn != "" && h.Turn == h.event.Turn
}

// beginTurn takes the work as it is for what the agent starts from.
func (h handler) beginTurn(judged judgedTask) {
	h.Work, h.Turn, h.StopDeferred = judged.work, "", false
	h.Subagents.Known = nil
}

// echo reports whether this event was just answered through another host's
// settings, as happens where Cursor or Copilot runs Claude Code's hooks beside its own.
// Any other second call finds in the conversation that there is nothing to add.
func (h handler) echo() bool {
	runsBothSets := h.event.Host.Name == agenthost.Cursor || h.event.Host.Name == agenthost.Copilot
	if !runsBothSets || h.event.Moment.OfSubagent() {
		return false
	}
	last := h.Last
	if last.Moment == h.event.Moment && last.Via != h.event.Via && h.now.Sub(last.At).Abs() < echoWindow {
		h.Last = call{}
		return true
	}
	h.Last = call{h.event.Moment, h.event.Via, h.now}
	return false
}

// inform gives the recovery prompt to a model that lacks it, and otherwise the news.
func (h handler) inform(ctx context.Context, judged judgedTask) (reply agenthost.Reply, err error) {
	limit, teller := h.event.Host.ContextBytes, h.noteTeller(ctx, judged)
	noteNews := teller.news(limit / 2)
	limit -= len(noteNews)
	if !h.Briefed {
		var offered []prompt.Note
		reply.Context, offered, err = judged.Prompt(ctx, task.ResumeOptions{MaxBytes: limit - teller.indexRoom(limit)})
		teller.rememberRecovery(reply.Context, offered)
	}
	if h.Briefed || err != nil { // a broken template must not hide what is stale
		items, gone := h.news(judged.report)
		reply.Context = describeNews(items, gone, limit)
	}
	if !h.Briefed {
		reply.Context += teller.index(min(limit/2, limit-len(reply.Context)))
	}
	reply.Context += noteNews
	h.Told = troubles(judged.report.WithForecast())
	h.Briefed, h.Due = true, false
	return reply, err
}
