package task

import (
	"context"
	"os"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/config"
)

// This file has what a hook needs to know about an agent's turn.

// InUse reports whether the project has a config, a record or a note.
func (t *Task) InUse(ctx context.Context) (bool, error) {
	p := t.Project
	task, err := p.LoadTask(ctx)
	if err != nil {
		return false, err
	}
	if p.Config.Exists || len(task.SinceClose)+len(task.Damage) > 0 || len(p.Store.OpenTasks()) > 0 {
		return true, nil
	}
	_, err = os.Stat(p.InTree(notes.Dir))
	return err == nil, nil
}

// Fingerprint differs between two moments if any work was done between them.
type Fingerprint struct {
	// Files identifies the work tree's files, the config among them.
	Files string `json:"files"`
	// Records identifies every record but the checkpoints.
	Records string `json:"records"`
}

// Fingerprint identifies the judged files and records.
func (j *Judgement) Fingerprint() (Fingerprint, error) {
	content := j.op.Present.Content(gitstate.Scope{})
	settings, _ := j.op.Project.Read(config.FileName) // it is no input, but editing it is work
	var ids strings.Builder
	for _, r := range j.op.Task.All {
		if r.Checkpoint == nil {
			ids.WriteString(string(r.ID))
		}
	}
	return Fingerprint{Files: digest.Short(string(content.Root) + string(settings)), Records: digest.Short(ids.String())}, content.Err
}

// Autosave writes a checkpoint if anything changed since the last one. It never
// exports, since nobody asked to write to the work tree. A task without records
// gets a checkpoint only in a configured project in which a file was edited.
func (j *Judgement) Autosave(ctx context.Context, edited bool) error {
	if len(j.op.Task.SinceClose) == 0 && (!edited || !j.op.Project.Config.Exists) {
		return nil
	}
	return j.writeCheckpoint(ctx, SaveOptions{IfChanged: true})
}

// ExportPending reports whether the config asks for exports, and one is still
// to be made or committed.
func (j *Judgement) ExportPending(ctx context.Context) bool {
	return j.op.Project.Config.Export && exchange.Pending(ctx, j.op.Project, j.op.Task)
}
