package hook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/internal/view/agenthost"
	"github.com/claimpin/claimpin/internal/view/prompt"
)

// maxNotes is how many notes one prompt brings.
const maxNotes = 3

// tree is the project of a real work tree.
type tree struct {
	w    *workspace.Workspace
	task *ledger.Task
}

// openTree writes nothing. A hook lacks the agent's shell, and must not wait
// for a forge at every prompt, so it compares neither.
func openTree(ctx context.Context, dir, task string, host agenthost.Name) (*tree, error) {
	w, err := workspace.Open(workspace.Options{Dir: dir, Task: task, Offline: true, SkipEnvironment: true, Agent: string(host)})
	if err != nil {
		return nil, err
	}
	loaded, err := w.Load(ctx)
	return &tree{w, loaded}, err
}

// inUse keeps hooks that are installed for every project out of those that
// have no config, record or note.
func (t *tree) inUse() bool {
	if t.w.Config.Exists || len(t.task.SinceClose)+len(t.task.Damage) > 0 || len(t.w.Store.OpenTasks()) > 0 {
		return true
	}
	_, err := os.Stat(filepath.Join(t.w.Tree.Root, notes.Dir))
	return err == nil
}

func (t *tree) look(ctx context.Context) (view, error) {
	// Another call may have saved while this one waited for its turn.
	task, err := t.w.Load(ctx)
	if err != nil {
		return view{}, err
	}
	t.task = task
	j, err := t.w.Judge(ctx)
	if err != nil {
		return view{}, err
	}
	r, err := t.w.Verify(ctx, j, task)
	if err != nil {
		return view{}, err
	}
	content := j.Present.Content(gitstate.Scope{})
	settings, _ := t.w.Read(config.FileName) // no input, but editing it is work
	records := sha256.New()
	for _, r := range task.All {
		if r.Checkpoint == nil {
			_, _ = io.WriteString(records, string(r.ID))
		}
	}
	done := work{Files: digest(string(content.Root), string(settings)), Records: hex.EncodeToString(records.Sum(nil))}
	return view{report: r, work: done, stop: t.w.Config.Hooks.Stop}, content.Err
}

func (t *tree) recovery(ctx context.Context, v view, limit int) (string, []prompt.Note, error) {
	template, err := prompt.Load(t.w, "")
	if err != nil {
		return "", nil, err
	}
	offered := prompt.Notes(ctx, t.w.Tree, v.report)
	text, err := template.Render(v.report, offered, limit)
	return text, offered, err
}

func (t *tree) notes(ctx context.Context, v view, asked string) (relevant []prompt.Note) {
	book, err := notes.Open(t.w.Tree)
	if err != nil || book.Empty() {
		return nil // `note check` reports a folder that cannot be read
	}
	book.Offline = true
	about := notes.Work{Text: asked}
	if c := v.report.Checkpoint; c != nil {
		about.Paths = slices.Concat(c.Dirty, c.Drift.Files)
	}
	for _, n := range book.Relevant(ctx, about, maxNotes) {
		relevant = append(relevant, prompt.Note{Name: n.Name, Summary: n.Summary, Kind: string(n.Kind), State: n.Label()})
	}
	return relevant
}

func (t *tree) save(ctx context.Context, v view, edited bool) error {
	if len(t.task.SinceClose) == 0 && (!edited || !t.w.Config.Exists) {
		return nil
	}
	// Save would find this out too, but only by judging the task a second time.
	if c := v.report.Checkpoint; c != nil && len(c.Drift.Files) == 0 && c.Drift.Head == c.Commit &&
		slices.Equal(t.task.Heads(), []record.ID{record.ID(c.ID)}) {
		return nil
	}
	task, err := checkpoint.Open(checkpoint.Options{Dir: t.w.Dir, Task: t.w.Task, Offline: true, SkipEnvironment: true, Agent: t.w.Agent})
	if err == nil {
		_, err = task.Save(ctx, checkpoint.SaveOptions{IfChanged: true})
	}
	return err
}

// exportPending passes over checkpoints: the hook's own would never be in the export.
func (t *tree) exportPending(ctx context.Context) bool {
	if !t.w.Config.Export {
		return false
	}
	exported := func(file string) bool { return filepath.Dir(file) == t.w.Store.Exports }
	if slices.ContainsFunc(t.task.SinceClose, func(r *record.Record) bool { return r.Checkpoint == nil && !slices.ContainsFunc(r.Bundles, exported) }) {
		return true
	}
	out, err := git.Output(ctx, t.w.Tree.Root, "status", "--porcelain", "--untracked-files=all", "--", store.TreeDir+"/*"+bundle.Suffix)
	return err == nil && len(out) > 0
}
