// Package recorder runs checks and appends signed records to a task. Every
// operation that records something does it through a Recorder.
package recorder

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/heap"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
)

// maxDirty bounds how many dirty files a record lists.
const maxDirty = 1000

// Recorder is one operation's view of a task. Append moves Task forward, and
// Execute moves Present forward too.
type Recorder struct {
	Project *project.Project
	Task    *ledger.Task
	Present *observe.Present
}

// New reads the current task of the present's project.
func New(ctx context.Context, present *observe.Present) (*Recorder, error) {
	r := &Recorder{Project: present.Project, Present: present}
	return r, r.Reload(ctx)
}

// Reload reads the task again, with what other processes have recorded since.
func (r *Recorder) Reload(ctx context.Context) (err error) {
	r.Task, err = r.Project.LoadTask(ctx)
	return err
}

// Draft is a record that is yet to be signed and stored.
type Draft struct {
	record.Record
	// Blobs and Manifest are what the record names by digest.
	Blobs    map[gitstate.Digest][]byte
	Manifest *gitstate.Manifest
}

// dropBlobs frees the blobs once they are stored, since the task holds on to the draft.
func (d *Draft) dropBlobs() {
	size := 0
	for _, data := range d.Blobs {
		size += len(data)
	}
	clear(d.Blobs)
	heap.Dropped(size)
}

// NewDraft starts a record that follows all of the task's, at the present
// commit and dirty files. The caller sets its body.
func (r *Recorder) NewDraft() (*Draft, error) {
	head, err := r.Project.Tree.Head()
	if err != nil {
		return nil, err
	}
	dirty, err := r.Present.Dirty()
	if err != nil {
		return nil, err
	}
	return &Draft{Record: record.Record{Header: record.Header{
		Task: r.Task.Name, Parents: r.Task.Heads(), Nonce: rand.Text(), Commit: head.Commit, Branch: head.Branch,
		Dirty: list.First(dirty, maxDirty), DirtyCount: len(dirty), Agent: r.Project.Writer(),
	}}}, nil
}

// Append signs and stores a draft, its blobs first. After an error the record
// is not there.
func (r *Recorder) Append(ctx context.Context, d *Draft) error {
	key, err := r.Project.EnsureKey()
	if err != nil {
		return err
	}
	d.At = time.Now().UTC()
	if d.Run == nil && d.Checkpoint == nil {
		d.Dirty = nil
	}
	// What was observed is recorded even if the caller has given up meanwhile.
	envelope, err := d.Seal(context.WithoutCancel(ctx), key)
	if err != nil {
		return err
	}
	store := r.Project.Store
	unlock, err := store.LockForWriting()
	if err != nil {
		return err
	}
	defer unlock()
	if d.Manifest != nil {
		if err := store.PutManifest(d.Manifest); err != nil {
			return err
		}
	}
	for name, data := range d.Blobs {
		if err := store.PutBlob(name, data); err != nil {
			return err
		}
	}
	if err := r.Project.RememberRecord(&d.Record); err != nil {
		return err
	}
	if err := store.Append(&d.Record, envelope); err != nil {
		return err
	}
	d.dropBlobs()
	r.Task = ledger.New(r.Task.Name, append(slices.Clip(r.Task.All), &d.Record), r.Task.Damage)
	return nil
}

// Write appends a record whose body setBody fills in.
func (r *Recorder) Write(ctx context.Context, setBody func(*record.Record)) error {
	draft, err := r.NewDraft()
	if err != nil {
		return err
	}
	setBody(&draft.Record)
	return r.Append(ctx, draft)
}
