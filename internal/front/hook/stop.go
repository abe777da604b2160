package hook

import (
	"context"
	"maps"
	"strings"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/report"
)

// maxStreak ends a series of blocks even if every try yields a new item.
const maxStreak = 3

// stop saves a checkpoint, and blocks a turn that leaves work unverified.
func (h handler) stop(ctx context.Context, judged judgedTask) (agenthost.Reply, error) {
	err := judged.Autosave(ctx, judged.work.Files != h.Work.Files)
	if h.event.AwaitsSubagents {
		h.StopDeferred = true // their work is half done, and another stop will follow it
		return agenthost.Reply{}, err
	}
	if h.Work == (task.Fingerprint{}) {
		h.Briefed = true // the hooks were silent until this turn made the first record
	}
	worked, turn := judged.work != h.Work, h.Turn
	h.beginTurn(judged)
	h.credit(judged.report)

	reply := h.challengeStop(ctx, judged, worked)
	if reply.Block == "" {
		h.Streak = 0
	} else {
		h.Streak++
		h.Turn = turn // it goes on
	}
	return reply, err
}

// challengeStop returns the block or the warning that the stop calls for, if any.
func (h handler) challengeStop(ctx context.Context, judged judgedTask, worked bool) agenthost.Reply {
	if judged.stop == config.StopOff || h.event.Aborted {
		return agenthost.Reply{}
	}
	pending := (worked || h.ExportAsked) && judged.ExportPending(ctx)
	askExport := pending && worked && !h.ExportAsked
	h.ExportAsked = pending
	var items []report.Item
	var losses []lostTests
	if worked {
		items, losses = h.unchallenged(judged.report), h.unreportedLosses(judged.report)
	}
	// A turn that another hook prolonged may be in a loop that is not counted here.
	mayLoop := h.Streak >= maxStreak || h.event.Prolonged && h.Streak == 0
	notice := strings.TrimSpace(describeLosses(losses, false) + describeWarning(items, askExport))
	switch {
	case len(items)+len(losses) == 0 && !askExport:
		return agenthost.Reply{}
	case judged.stop == config.StopWarn:
		h.challenge(judged.report, items)
		h.noteLosses(losses)
		return agenthost.Reply{Notice: notice}
	case mayLoop:
		return agenthost.Reply{Notice: notice}
	}
	h.challenge(judged.report, items)
	maps.Copy(h.Told, troubles(items))
	h.noteLosses(losses)
	lost := describeLosses(losses, true)
	return agenthost.Reply{Block: lost + describeBlock(items, askExport, h.event.Host.ContextBytes-len(lost))}
}
