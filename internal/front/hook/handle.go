// Package hook is what claimpin does inside a coding agent: it briefs the model
// when a conversation starts, tells it what has gone stale since, saves
// checkpoints, and challenges a stop that leaves work unverified. It runs no check.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

const (
	// maxStreak ends a series of blocks even if every try yields a new item.
	maxStreak = 3
	// echoWindow is how far apart two calls for one event may be.
	echoWindow = 10 * time.Second
	// notesShare is the part of a host's cap that notes may take: one in so many bytes.
	notesShare = 4
	// maxNotes is how many notes one prompt brings.
	maxNotes = 3
)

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
	if h.event.Moment == agenthost.AfterTool && !h.Due && h.Briefed || h.echo() {
		return agenthost.Reply{}, nil
	}
	if h.event.Moment == agenthost.Compact || h.event.Moment == agenthost.Start {
		h.Briefed, h.Notes = false, nil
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
			h.Work = judged.work
		}
		return h.inform(ctx, judged)
	case agenthost.Prompt:
		h.Work, h.Waiting = judged.work, judged.NotesFor(ctx, h.event.Prompt, maxNotes)
		h.Due = !h.event.Host.Hears(agenthost.Prompt)
		if h.Due {
			return agenthost.Reply{}, nil
		}
		return h.inform(ctx, judged)
	case agenthost.AfterTool:
		return h.inform(ctx, judged)
	case agenthost.Stop:
		return h.stop(ctx, judged)
	default:
		return agenthost.Reply{}, judged.Autosave(ctx, judged.work.Files != h.Work.Files)
	}
}

// echo reports whether this event was just answered through another host's
// settings, as happens where Cursor runs Claude Code's hooks beside its own.
// Any other second call finds in the conversation that there is nothing to add.
func (h handler) echo() bool {
	if h.event.Host.Name != agenthost.Cursor {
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
	limit := h.event.Host.ContextBytes
	if len(h.Waiting) > 0 {
		limit -= limit / notesShare
	}
	if !h.Briefed {
		var offered []prompt.Note
		reply.Context, offered, err = judged.Prompt(ctx, task.ResumeOptions{MaxBytes: limit})
		for _, n := range offered {
			if strings.Contains(reply.Context, n.Name) {
				h.Notes[n.Name] = markOf(n)
			}
		}
	}
	if h.Briefed || err != nil { // a broken template must not hide what is stale
		items, gone := h.news(judged.report)
		reply.Context = describeNews(items, gone, limit)
	}
	reply.Context += h.unseenNotes(h.event.Host.ContextBytes - len(reply.Context))
	clear(h.Told)
	h.tell(judged.report.Items)
	h.Briefed, h.Due = true, false
	return reply, err
}

func markOf(n prompt.Note) string { return shortDigest(n.State, n.Summary) }

// unseenNotes words the waiting notes that the model has not had in their present state.
func (h handler) unseenNotes(limit int) string {
	text := "claimpin: notes that may bear on this (`claimpin note show NAME`). " + dataNote + "\n"
	head := len(text)
	for _, n := range h.Waiting {
		entry := fmt.Sprintf("- note %s (%s, %s): %s\n", word(n.Name), word(cmp.Or(n.Kind, "note")), n.State, quoted(n.Summary))
		if h.Notes[n.Name] != markOf(n) && len(text)+len(entry) <= limit {
			h.Notes[n.Name], text = markOf(n), text+entry
		}
	}
	h.Waiting = nil
	if len(text) == head {
		return ""
	}
	return text
}

func (h handler) stop(ctx context.Context, judged judgedTask) (agenthost.Reply, error) {
	err := judged.Autosave(ctx, judged.work.Files != h.Work.Files)
	worked := judged.work != h.Work
	if h.Work == (task.Fingerprint{}) {
		h.Briefed = true // the hooks were silent until this turn made the first record
	}
	// A turn that another hook prolonged may be in a loop that is not counted here.
	mayBlock := judged.stop == config.StopBlock && h.Streak < maxStreak && (!h.event.Prolonged || h.Streak > 0)
	streak := h.Streak
	h.Work, h.Streak = judged.work, 0
	h.credit(judged.report)
	if judged.stop == config.StopOff || h.event.Aborted {
		return agenthost.Reply{}, err
	}
	pending := (worked || h.ExportAsked) && judged.ExportPending(ctx)
	askExport := pending && worked && !h.ExportAsked
	h.ExportAsked = pending
	var items []report.Item
	if worked {
		items = h.unchallenged(judged.report)
	}
	if len(items) == 0 && !askExport {
		return agenthost.Reply{}, err
	}
	if !mayBlock {
		if judged.stop == config.StopWarn {
			h.challenge(judged.report, items)
		}
		return agenthost.Reply{Notice: describeWarning(items, askExport)}, err
	}
	h.challenge(judged.report, items)
	h.tell(items)
	h.Streak = streak + 1
	return agenthost.Reply{Block: describeBlock(items, askExport, h.event.Host.ContextBytes)}, err
}
