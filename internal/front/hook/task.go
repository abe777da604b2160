package hook

import (
	"context"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

// operations is what a handler does with a judged task. A *task.Judgement has them.
type operations interface {
	Prompt(ctx context.Context, options task.ResumeOptions) (string, []prompt.Note, error)
	Notes() *notes.Book
	Autosave(ctx context.Context, edited bool) error
	ExportPending(ctx context.Context) bool
}

// judgedTask is the task as it stands at an event.
type judgedTask struct {
	operations
	report *report.Report
	work   task.Fingerprint
	stop   config.StopMode
}

// openTask returns nil where claimpin is not used, so that hooks which are
// installed for every project stay silent there. A hook lacks the agent's
// shell, and must not wait for a forge at every prompt, so it compares neither.
func openTask(ctx context.Context, dir, name string, event agenthost.Event) (*task.Task, error) {
	t, err := task.Open(task.Options{Dir: dir, Task: name, Offline: true, SkipEnvironment: true, Agent: string(event.Host.Name)})
	if err != nil {
		return nil, err
	}
	used, err := t.InUse(ctx)
	if err != nil || !used && !hasNotesToWithdraw(t, event) {
		return nil, err
	}
	return t, nil
}

// hasNotesToWithdraw reports whether the conversation was given notes in a
// project that has none now, as on another branch, and can be told so at this event.
func hasNotesToWithdraw(t *task.Task, event agenthost.Event) bool {
	if event.Moment != agenthost.Prompt && !event.Host.Hears(event.Moment) {
		return false
	}
	home := t.Project.Store.Home()
	if home == "" {
		return false
	}
	m := memory{path: memoryPath(home, t, event)}
	return m.load() && len(m.Given) > 0
}

// judgeWith returns the function with which a handler judges a real task.
func judgeWith(t *task.Task) func(context.Context) (judgedTask, error) {
	return func(ctx context.Context) (judgedTask, error) {
		judged, err := t.Judge(ctx)
		if err != nil {
			return judgedTask{}, err
		}
		work, err := judged.Fingerprint()
		return judgedTask{operations: judged, report: judged.Report, work: work, stop: t.Project.Config.Hooks.Stop}, err
	}
}
