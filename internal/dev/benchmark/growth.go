package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/claimpin/claimpin/internal/state/store"
)

// growthRows compare a task of 10,000 runs with one of 1,000. Work that is
// linear in the runs gives a ratio of at most ten.
func (t *tree) growthRows() []row {
	in := func(store string, args ...string) call {
		c := t.claimpin(0, append(args, "--task", "task0")...)
		c.env = []string{"CLAIMPIN_DIR=" + t.storeNamed(store)}
		return c
	}
	exportFile := func(store string) string { return filepath.Join(t.dir, store+".intoto.jsonl") }
	export := func(store string) call { return in(store, "export", "-o", exportFile(store)) }
	fill := func() error {
		model, key, err := t.modelRun()
		if err != nil {
			return err
		}
		return errors.Join(t.fill("long", 1, 10_000, model, key), t.fill("short", 1, 1000, model, key))
	}
	removeCaches := func() error {
		return errors.Join(os.RemoveAll(filepath.Join(t.storeNamed("long"), store.CacheDir)), os.RemoveAll(filepath.Join(t.storeNamed("short"), store.CacheDir)))
	}

	// The reader has another key, and lists the author's as a signer.
	reader := filepath.Join(t.dir, "reader")
	asReader := func(store string, args ...string) call {
		c := in(store+"-imported", append(args, "-C", reader)...)
		c.env = append(c.env, "HOME="+filepath.Join(t.dir, "reader-home"), "AppData="+filepath.Join(t.dir, "reader-home"))
		return c
	}
	importBoth := func() error {
		if err := fill(); err != nil {
			return err
		}
		signer, err := t.command(t.binary, "key", "show").Output()
		err = errors.Join(err, write(filepath.Join(reader, "claimpin.toml"), signer))
		for _, store := range []string{"long", "short"} {
			err = errors.Join(err, os.RemoveAll(t.storeNamed(store+"-imported")), t.callAll(export(store), asReader(store, "import", exportFile(store))))
		}
		time.Sleep(pause)
		return err
	}
	return []row{
		{name: "`export`, 10,000 runs against 1,000", setUp: fill, subject: export("long"), against: new(export("short")), maxRounds: 3},
		{name: "`export`, 10,000 runs against 1,000, no cache", setUp: fill, change: removeCaches, subject: export("long"), against: new(export("short")), maxRounds: 3},
		{name: "`history`, 10,000 imported runs against 1,000", setUp: importBoth, subject: asReader("long", "history"), against: new(asReader("short", "history")), maxRounds: 3},
	}
}

func (t *tree) callAll(calls ...call) error {
	for _, c := range calls {
		if _, err := t.time(c); err != nil {
			return fmt.Errorf("set up: %w", err)
		}
	}
	return nil
}
