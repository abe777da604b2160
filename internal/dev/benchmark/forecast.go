package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/report"
)

const forecastPolicy = `[checks.unit]
command = "true"
required = "affected"

[gate]
require = ["SPEC.md"]
protect = ["area0/module0"]
`

// forecastRows compare verify with verify --checkpoint, which judges the same
// records and does not foresee the gate. They leave a policy in the tree, so they
// come last.
func (t *tree) forecastRows() []row {
	rowWith := func(name string, status int, change func() error) row {
		without := new(call)
		setUp := func() error {
			saved, err := t.startChange()
			*without = t.claimpin(status, "verify", "--checkpoint", saved)
			return err
		}
		return row{name: name, setUp: setUp, change: change, subject: t.claimpin(status, "verify"), against: without}
	}
	return []row{
		rowWith("`verify` with the forecast against without", 0, nil),
		rowWith("`verify` with the forecast against without, after an edit", 1, t.edit),
	}
}

// startChange commits a policy, and then a change on a branch. It returns the
// ID of a checkpoint in which the change is verified.
func (t *tree) startChange() (string, error) {
	var spec strings.Builder
	for n := range 30 {
		fmt.Fprintf(&spec, "## Requirement %d\n\nThe client does thing %d.\n\n", n, n)
	}
	err := errors.Join(
		t.git("checkout", "-qfB", "master", "start"),
		write(filepath.Join(t.root, "claimpin.toml"), []byte(forecastPolicy)), write(filepath.Join(t.root, "SPEC.md"), []byte(spec.String())),
		t.git("add", "-A"), t.git("commit", "-qm", "policy"), t.git("checkout", "-qB", "change"),
		t.commit(), t.commit(), t.pin("run", "unit"),
	)
	if err != nil {
		return "", err
	}
	out, err := t.command(t.binary, "save", "--json").Output()
	var saved report.Report
	if err := errors.Join(err, json.Unmarshal(out, &saved)); err != nil {
		return "", err
	}
	if saved.Gate == nil {
		return "", errors.New("verify foresees no gate")
	}
	return saved.Checkpoint.ID, nil
}
