package hook

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// fakeTask is a task in which every edit makes one more check stale.
type fakeTask struct {
	t      rapid.TB
	edits  int
	stored []byte // the conversation, as it would be on disk
}

func (*fakeTask) Prompt(context.Context, task.ResumeOptions) (string, []prompt.Note, error) {
	return "recovery", nil, nil
}
func (*fakeTask) Notes() *notes.Book                   { return nil }
func (*fakeTask) Autosave(context.Context, bool) error { return nil }
func (*fakeTask) ExportPending(context.Context) bool   { return false }

func (f *fakeTask) judge(context.Context) (judgedTask, error) {
	r := &report.Report{Task: "main"}
	for n := range f.edits {
		r.Items = append(r.Items, report.Item{Type: report.TypeCheck, ID: fmt.Sprint("check", n), Verdict: report.Changed,
			Reasons: []report.Reason{{Verdict: report.Changed, Kind: report.KindInput, Subject: fmt.Sprint("file", n), Detail: "was edited"}}})
	}
	return judgedTask{operations: f, report: r, work: task.Fingerprint{Files: fmt.Sprint(f.edits)}, stop: config.StopBlock}, nil
}

// send answers an event of Claude Code's.
func (f *fakeTask) send(event agenthost.Event) agenthost.Reply {
	event.Host, _ = agenthost.Lookup("claude")
	var c conversation
	_ = json.Unmarshal(f.stored, &c) // there is none at first
	reply, err := handler{&c, f.judge, event, time.Now()}.handle(context.Background())
	if err == nil {
		f.stored, err = json.Marshal(c)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	return reply
}

// Whatever comes between a prompt and its stop, the stop is blocked if and only
// if something was edited, and no subagent that had company is blocked.
func TestNothingInMidTurnExcusesAnEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := &fakeTask{t: t}
		f.send(agenthost.Event{Moment: agenthost.Prompt, Turn: "1"})
		turn, hadCompany := "1", map[string]bool{}
		for n, step := range rapid.SliceOf(rapid.SampledFrom([]string{"edit", "prompt", "compact", "wait", "a", "b", "c"})).Draw(t, "steps") {
			company, running := hadCompany[step]
			switch {
			case step == "edit":
				f.edits++
			case step == "prompt":
				f.send(agenthost.Event{Moment: agenthost.Prompt, Turn: turn})
			case step == "compact":
				f.send(agenthost.Event{Moment: agenthost.Compact})
				f.send(agenthost.Event{Moment: agenthost.Start, MidTurn: true})
			case step == "wait":
				if reply := f.send(agenthost.Event{Moment: agenthost.Stop, AwaitsSubagents: true}); reply.Block != "" {
					t.Fatal("a stop that waits for subagents was blocked")
				}
				turn = fmt.Sprint("woken ", n)
				f.send(agenthost.Event{Moment: agenthost.Prompt, Turn: turn})
			case !running:
				f.send(agenthost.Event{Moment: agenthost.SubagentStart, Subagent: step})
				for other := range hadCompany {
					hadCompany[other] = true
				}
				hadCompany[step] = len(hadCompany) > 0
			default:
				stop := agenthost.Event{Moment: agenthost.SubagentStop, Subagent: step}
				if f.send(stop).Block != "" {
					stop.Prolonged = true
					if company || f.send(stop).Block != "" {
						t.Fatalf("subagent %s was blocked twice, or for another's work", step)
					}
				}
				delete(hadCompany, step)
			}
		}
		if blocked := f.send(agenthost.Event{Moment: agenthost.Stop}).Block != ""; blocked != (f.edits > 0) {
			t.Fatalf("after %d edits, blocked is %v", f.edits, blocked)
		}
	})
}

func TestBlocksInARowAreBounded(t *testing.T) {
	f := &fakeTask{t: t}
	f.send(agenthost.Event{Moment: agenthost.Prompt})
	for n := range maxStreak + 1 {
		f.edits++
		reply := f.send(agenthost.Event{Moment: agenthost.Stop, Prolonged: n > 0})
		if last := n == maxStreak; (reply.Block == "") != last || (reply.Notice != "") != last {
			t.Errorf("stop %d: got %+v", n, reply)
		}
	}
}

func TestEachThingIsToldOnce(t *testing.T) {
	f := &fakeTask{t: t}
	for n, step := range []struct {
		event agenthost.Event
		edits int
		want  string
	}{
		{agenthost.Event{Moment: agenthost.Start, DropsContext: true}, 0, ""},
		{agenthost.Event{Moment: agenthost.Prompt}, 0, "recovery"},
		{agenthost.Event{Moment: agenthost.Prompt}, 0, ""},
		{agenthost.Event{Moment: agenthost.Prompt}, 1, "check0"},
		{agenthost.Event{Moment: agenthost.Prompt}, 1, ""},
		{agenthost.Event{Moment: agenthost.Prompt}, 0, "no longer listed"},
		{agenthost.Event{Moment: agenthost.Compact}, 0, ""},
		{agenthost.Event{Moment: agenthost.Prompt}, 0, "recovery"},
	} {
		f.edits = step.edits
		if got := f.send(step.event).Context; !strings.Contains(got, step.want) || (got == "") != (step.want == "") {
			t.Errorf("step %d: got %q, want %q", n, got, step.want)
		}
	}
}
