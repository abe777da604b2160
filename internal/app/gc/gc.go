// Package gc frees the space that a store no longer needs. It removes blobs and
// whole closed tasks, never a record that a verdict could depend on, and in an
// order that leaves the store sound wherever it is killed.
package gc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/store"
)

// Options says what may go.
type Options struct {
	// KeepLogs is how long an open task's logs and reports stay; zero is for ever.
	KeepLogs time.Duration
	Now      time.Time
	// DryRun only reports.
	DryRun bool
}

// Tally counts files.
type Tally struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

// Result says what was removed or, in a dry run, would be.
type Result struct {
	DryRun bool `json:"dry_run"`
	// Tasks are the closed tasks whose Records went.
	Tasks   []string `json:"tasks"`
	Records Tally    `json:"records"`
	// Expired are logs and reports past the retention, Unused the blobs that no
	// open task names, and Damaged those that are of no use any more.
	Expired Tally `json:"expired"`
	Unused  Tally `json:"unused"`
	Damaged Tally `json:"damaged"`
	// Litter is what killed writers left, and caches long out of use.
	Litter Tally `json:"litter"`
	Total  Tally `json:"total"`
	// Rerun lists the checks whose newest run loses its log, and so is missing.
	Rerun []Check `json:"rerun"`
	// HeldBack says that sound blobs were kept, because a record that cannot be
	// read may name any of them.
	HeldBack bool `json:"held_back"`
}

// Check names a check in a task.
type Check struct {
	Task  string `json:"task"`
	Check string `json:"check"`
}

// Collect collects in the directory that s writes to. Writers wait meanwhile.
// After an error the store is sound, and another call carries on.
func Collect(ctx context.Context, s *store.Store, options Options) (*Result, error) {
	result := &Result{DryRun: options.DryRun, Tasks: []string{}, Rerun: []Check{}}
	dir := s.Home()
	if dir == "" {
		return result, nil
	}
	// Reading every blob is the slow part, so it is done before writers are held up.
	files, err := store.TakeInventory(dir)
	if err != nil {
		return nil, fmt.Errorf("list the store: %w", err)
	}
	suspects := damaged(files.Blobs)
	if !options.DryRun {
		// The lock is taken without a trial write, which a full disk would refuse.
		unlock, err := store.LockForGC(dir)
		if err != nil {
			return nil, hint.Wrap(err, "gc needs a store that it can write to, on a file system with locks")
		}
		defer unlock()
		if files, err = store.TakeInventory(dir); err != nil {
			return nil, fmt.Errorf("list the store: %w", err)
		}
	}
	for name := range suspects {
		suspects[name] = files.Blobs[name] // A writer may have replaced it.
	}
	s.Refresh()
	p := plan{Options: options, store: s, dir: dir, files: files, damaged: damaged(suspects), result: result}
	for _, r := range p.removals() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !options.DryRun {
			if err := os.Remove(r.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, hint.Wrap(err, "check the store's permissions, then run gc again")
			}
		}
		r.tally.add(r.File)
		result.Total.add(r.File)
	}
	s.Refresh()
	return result, nil
}

func (t *Tally) add(file store.File) { t.Files, t.Bytes = t.Files+1, t.Bytes+file.Size }

func damaged(blobs map[gitstate.Digest]store.File) map[gitstate.Digest]store.File {
	found := map[gitstate.Digest]store.File{}
	for name, file := range blobs {
		if file.Path != "" && errors.Is(store.CheckBlob(name, file), store.ErrBadBlob) {
			found[name] = file
		}
	}
	return found
}
