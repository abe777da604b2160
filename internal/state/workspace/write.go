package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"slices"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

// MaxDirty bounds how many dirty files a record lists.
const MaxDirty = 1000

// Draft is a record that is yet to be signed and stored.
type Draft struct {
	record.Record
	// Blobs and Manifest are what the record names by digest.
	Blobs    map[gitstate.Digest][]byte
	Manifest *gitstate.Manifest
}

// NewDraft starts a record that follows all of the task's, at the present
// commit and dirty files. The caller sets its body.
func (w *Workspace) NewDraft(ctx context.Context, task *ledger.Task) (*Draft, error) {
	head, err := w.Tree.Head()
	if err != nil {
		return nil, err
	}
	snapshot, err := w.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if w.dirtyOf != snapshot {
		if w.dirty, err = snapshot.Dirty(ctx); err != nil {
			return nil, err
		}
		w.dirtyOf = snapshot
	}
	return &Draft{Record: record.Record{Header: record.Header{
		Task: task.Name, Parents: task.Heads(), Nonce: rand.Text(), Commit: head.Commit, Branch: head.Branch,
		Dirty: w.dirty[:min(len(w.dirty), MaxDirty)], DirtyCount: len(w.dirty), Agent: cmp.Or(w.Agent, DetectAgent()),
	}}}, nil
}

// Append signs and stores a draft, its blobs first, and returns the task with
// it. After an error the record is not there.
func (w *Workspace) Append(ctx context.Context, task *ledger.Task, d *Draft) (*ledger.Task, error) {
	key, err := w.Signer()
	if err != nil {
		return nil, err
	}
	r := &d.Record
	r.At = time.Now().UTC()
	if r.Run == nil && r.Checkpoint == nil {
		r.Dirty = nil
	}
	// What was observed is recorded even if the caller has given up meanwhile.
	envelope, err := r.Seal(context.WithoutCancel(ctx), key)
	if err != nil {
		return nil, err
	}
	unlock, err := w.Store.LockForWriting()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if d.Manifest != nil {
		if err := w.Store.PutManifest(d.Manifest); err != nil {
			return nil, err
		}
	}
	for name, data := range d.Blobs {
		if err := w.Store.PutBlob(name, data); err != nil {
			return nil, err
		}
	}
	if err := w.remember(r, r.DirtyCount > 0); err != nil {
		return nil, err
	}
	if err := w.Store.Append(r, envelope); err != nil {
		return nil, err
	}
	return ledger.New(task.Name, append(slices.Clip(task.All), r), task.Damage), nil
}

// Write stores a record whose body set fills in.
func (w *Workspace) Write(ctx context.Context, task *ledger.Task, set func(*record.Record)) (*ledger.Task, error) {
	draft, err := w.NewDraft(ctx, task)
	if err != nil {
		return nil, err
	}
	set(&draft.Record)
	return w.Append(ctx, task, draft)
}

// DetectAgent names the coding agent at work, if any. It goes by the variables
// that hosts give to the commands they run.
func DetectAgent() string {
	if name := os.Getenv("CLAIMPIN_AGENT"); name != "" {
		return name
	}
	for _, host := range [][2]string{
		{"CLAUDE_CODE_SESSION_ID", "claude"}, {"CLAUDECODE", "claude"}, {"CODEX_THREAD_ID", "codex"},
		{"CODEX_SANDBOX", "codex"}, {"GEMINI_CLI", "gemini"}, {"CURSOR_AGENT", "cursor"},
	} {
		if os.Getenv(host[0]) != "" {
			return host[1]
		}
	}
	return ""
}
