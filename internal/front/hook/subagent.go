package hook

import (
	"context"

	"github.com/claimpin/claimpin/internal/app/audit"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/report"
)

// subagents is what a conversation remembers of its subagents.
//
// A subagent is blocked only for trouble that is surely its own. Where several
// share the work tree, nobody can tell whose an edit is, so none is blocked.
// Whatever they leave is still held against the main agent at its stop.
type subagents struct {
	// Running says of each one at work whether another has run beside it.
	Running map[string]bool `json:"running,omitempty"`
	// Known holds each item's trouble as it was when a subagent last started or
	// stopped. It is nil if none has in this turn.
	Known map[itemKey]string `json:"known,omitzero"`
}

func (s *subagents) start(id string, r *report.Report) {
	if _, running := s.Running[id]; !running {
		s.add(id)
		s.Known = troubles(r.Items)
	}
}

// add notes that the subagent is at work.
func (s *subagents) add(id string) {
	if s.Running == nil {
		s.Running = map[string]bool{}
	}
	if _, running := s.Running[id]; !running {
		s.Running[id] = false
	}
	if len(s.Running) > 1 {
		for other := range s.Running {
			s.Running[other] = true
		}
	}
}

// stopSubagent saves a checkpoint, and blocks once a subagent that worked alone
// and made items go bad.
func (h handler) stopSubagent(ctx context.Context, judged judgedTask) (agenthost.Reply, error) {
	err := judged.Autosave(ctx, judged.work.Files != h.Work.Files)
	id, before := h.event.Subagent, h.Subagents.Known
	if before == nil {
		before = h.Told // its start was not seen
	}
	h.Subagents.add(id)
	h.Subagents.Known = troubles(judged.report.Items)
	items := list.Filter(judged.report.Items, func(item report.Item) bool {
		trouble := troubleOf(item)
		return trouble != "" && trouble != before[keyOf(item)]
	})
	alone := id != "" && !h.Subagents.Running[id]
	mayBlock := judged.stop == config.StopBlock && !h.event.Prolonged && !h.event.Aborted
	// One that only read may have run in the background while the main agent edited.
	if len(items) > 0 && alone && mayBlock && !audit.ShowsNoEdit(h.event.SubagentTranscript) {
		return agenthost.Reply{Block: describeBlock(items, false, h.event.Host.ContextBytes)}, err
	}
	delete(h.Subagents.Running, id)
	return agenthost.Reply{}, err
}
