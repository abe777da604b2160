package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/signing"
)

func (t *tree) storeNamed(name string) string { return filepath.Join(t.dir, "store-"+name) }

// inStore is a verify of task0 in a store of its own.
func (t *tree) inStore(name string) call {
	c := t.claimpin(0, "verify", "--task", "task0")
	c.env = []string{"CLAIMPIN_DIR=" + t.storeNamed(name)}
	return c
}

// fillStores gives one store ten runs, and another ten tasks of a thousand.
// Starting claimpin for each would take minutes, so they are copies of one real
// run, signed with the same key.
func (t *tree) fillStores() error {
	model, key, err := t.modelRun()
	if err != nil {
		return err
	}
	err = errors.Join(t.fill("small", 1, 10, model, key), t.fill("large", 10, 1000, model, key), t.forget())
	time.Sleep(pause)
	return err
}

// fill makes each run follow the last, and all but a task's newest be of other content.
func (t *tree) fill(name string, tasks, runs int, model record.Record, key signing.Signer) error {
	if err := os.RemoveAll(t.storeNamed(name)); err != nil {
		return err
	}
	for task := range tasks {
		var parents []record.ID
		for n := range runs {
			r, run := model, *model.Run
			r.Task, r.Parents, r.Nonce, r.Run = fmt.Sprint("task", task), parents, rand.Text(), &run
			if n < runs-1 {
				run.Inputs.Before = gitstate.Digest(digest.Hex([]byte(r.Nonce)))
				run.Inputs.After = run.Inputs.Before
			}
			envelope, err := r.Seal(t.ctx, key)
			if err == nil {
				err = write(filepath.Join(t.storeNamed(name), store.RecordsDir, store.TaskDir(r.Task), string(r.ID)+".json"), envelope)
			}
			if err != nil {
				return err
			}
			parents = []record.ID{r.ID}
		}
	}
	return nil
}

// modelRun makes one real run, and returns it with the key that signed it.
func (t *tree) modelRun() (record.Record, signing.Signer, error) {
	if err := t.pin("run", "--task", "model", "unit", "--", "true"); err != nil {
		return record.Record{}, nil, err
	}
	worktree, err := gitstate.Open(t.root)
	if err != nil {
		return record.Record{}, nil, err
	}
	models, err := store.Open(worktree)
	if err != nil {
		return record.Record{}, nil, err
	}
	key, err := keys.LoadMachine(t.store())
	if err != nil {
		return record.Record{}, nil, err
	}
	return *models.Task("model").All[0], key, nil
}
