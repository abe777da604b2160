package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// gateRows compare `gate --run` with `run` of the same checks, in a clone of the
// tree. Each round edits a file, so that every check is stale for the gate.
func (t *tree) gateRows() []row {
	clone := *t
	clone.root = filepath.Join(t.dir, "gate-clone")
	measure := func(name string, checks, exports int) row {
		run := []string{"run"}
		for n := range checks {
			run = append(run, fmt.Sprint("check", n))
		}
		// A store of its own for each keeps one's runs from counting for the other.
		inStore := func(store string, args ...string) call {
			c := t.claimpin(0, append([]string{"-C", clone.root}, args...)...)
			c.env = []string{"CLAIMPIN_DIR=" + t.storeNamed(store)}
			return c
		}
		return row{
			name: name, change: clone.edit, maxRounds: 3,
			setUp: func() error {
				return errors.Join(os.RemoveAll(t.storeNamed("gate")), os.RemoveAll(t.storeNamed("run")), os.RemoveAll(clone.root),
					t.git("clone", "-q", ".", clone.root), clone.commitPolicy(checks, exports))
			},
			subject: inStore("gate", "gate", "--base", "HEAD", "--run"),
			against: new(inStore("run", run...)),
		}
	}
	return []row{
		measure("`gate --run` against `run`, 200 checks", 200, 0),
		measure("`gate --run` against `run`, 11 checks and 500 old exports", 11, 500),
	}
}

// commitPolicy commits required checks, and the exports of as many earlier tasks.
func (t *tree) commitPolicy(checks, exports int) error {
	for n := range exports {
		task := fmt.Sprint("old", n)
		// Each task has content of its own, as merged tasks do.
		if err := errors.Join(t.edit(), t.pin("run", "--task", task, "unit", "--input", t.sample, "--", "true"), t.pin("export", "--task", task), t.forgetRecords()); err != nil {
			return err
		}
	}
	var policy strings.Builder
	for n := range checks {
		fmt.Fprintf(&policy, "checks.check%d = {command = [\"true\"], exclude = [\"**/*.md\"], required = true}\n", n)
	}
	return errors.Join(write(filepath.Join(t.root, "claimpin.toml"), []byte(policy.String())), t.git("add", "-A"), t.git("commit", "-qm", "Policy"))
}

// forgetRecords keeps the caches.
func (t *tree) forgetRecords() error { return os.RemoveAll(filepath.Join(t.store(), "records")) }
