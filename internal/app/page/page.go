// Package page writes a result as an HTML page. It gathers what the page shows
// beside the result, and says where the file itself would make checks stale.
package page

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/claimpin/claimpin/internal/app/gate"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/view/html"
	"github.com/claimpin/claimpin/report"
)

// Page is a result that can be written to a File.
type Page struct {
	present *observe.Present
	// task is the current one, and items hold the runs that the result rests on.
	task   string
	items  []report.Item
	base   string
	render func(html.Setting) ([]byte, error)
}

// OfVerify returns the page for the report that the task has just made.
func OfVerify(t *task.Task, r *report.Report) Page {
	name, present := t.Last()
	render := func(s html.Setting) ([]byte, error) { return html.Verify(r, s) }
	return Page{present: present, task: name, items: r.WithForecast(), render: render}
}

// OfGate returns the page for the gate's result.
func OfGate(result *gate.Result) Page {
	r := result.Report
	render := func(s html.Setting) ([]byte, error) { return html.Gate(r, s) }
	return Page{present: result.Present, task: r.Task, items: r.Items, base: result.Base, render: render}
}

// OfRequirements returns the page for the overview that the task has just made.
func OfRequirements(t *task.Task, r *report.Requirements) Page {
	name, present := t.Last()
	render := func(s html.Setting) ([]byte, error) { return html.Requirements(r, s) }
	return Page{present: present, task: name, items: r.Checks, render: render}
}

// Write replaces the file with the page. It warns if that edits the inputs of a check.
func (p Page) Write(ctx context.Context, file File) (warnings []string, err error) {
	runs := p.runs()
	setting, err := p.setting(runs)
	if err != nil {
		return nil, err
	}
	content, err := p.render(setting)
	if err != nil {
		return nil, err
	}
	if err := file.write(content); err != nil {
		return nil, err
	}
	return p.staleWarnings(ctx, file, runs), nil
}

func (p Page) setting(runs []*record.Record) (html.Setting, error) {
	project := p.present.Project
	head, err := project.Tree.Head()
	if err != nil {
		return html.Setting{}, err
	}
	s := html.Setting{Project: filepath.Base(project.Tree.Root), Commit: head.Commit, Branch: head.Branch, Base: p.base, Now: time.Now(), Logs: map[string]html.Log{}}
	if head.Commit != "" {
		dirty, err := p.present.Dirty()
		if err != nil {
			return html.Setting{}, err
		}
		s.Uncommitted = len(dirty)
	}
	for _, r := range runs {
		if tests := r.Run.Tests; r.Run.ExitStatus != 0 || tests != nil && (tests.Failed > 0 || len(tests.Problems) > 0) {
			s.Logs[string(r.ID)] = logOf(project.Store, r)
		}
	}
	return s, nil
}

// runs finds the records of the items' runs. Most are the current task's, so
// other tasks are read only while one is lacking.
func (p Page) runs() []*record.Record {
	lacking := map[record.ID]bool{}
	for _, item := range p.items {
		if item.Run != nil {
			lacking[record.ID(item.Run.ID)] = true
		}
	}
	var runs []*record.Record
	records := p.present.Project.Store
	for _, name := range append([]string{p.task}, records.TaskNames()...) {
		if len(lacking) == 0 {
			break
		}
		ledger := records.Task(name)
		for id := range lacking {
			if r := ledger.Record(id); r != nil && r.Run != nil {
				runs = append(runs, r)
				delete(lacking, id)
			}
		}
	}
	return runs
}

// logOf reads a run's output, whose secrets were redacted when it was stored.
func logOf(records *store.Store, r *record.Record) html.Log {
	if r.Run.Log == "" {
		return html.Log{}
	}
	text, err := records.Blob(r.Run.Log)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !r.Stored:
		return html.Log{Missing: "stayed on the machine that ran it"}
	case err != nil:
		return html.Log{Missing: "is gone or damaged"}
	default:
		return html.Log{Text: string(text)}
	}
}
