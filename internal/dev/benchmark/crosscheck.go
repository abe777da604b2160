package main

import (
	"errors"
	"os"
	"path/filepath"
)

// crosscheckRows time a crosscheck's copy, with a check that takes no time,
// against making and removing one with cp and rm.
func (t *tree) crosscheckRows() []row {
	record := func() error { return t.pin("run", "unit", "--", "printf", `TAP version 13\nok 1 - a\n1..1\n`) }
	cp := &call{argv: []string{"sh", "-ec", `copy=$(mktemp -d); cp -a ./* "$copy"; rm -rf "$copy"`}}
	// With the store's cache gone the base runs too, which makes three trees.
	editAndForgetBase := func() error {
		cached, _ := filepath.Glob(filepath.Join(t.root, ".git", "claimpin", "cache", "crosscheck-*")) // the pattern is valid
		err := t.edit()
		for _, file := range cached {
			err = errors.Join(err, os.Remove(file))
		}
		return err
	}
	return []row{
		{name: "`crosscheck --inputs`: one tree, against `cp -a`", setUp: record, subject: t.claimpin(0, "crosscheck", "--inputs", "unit"), against: cp, maxRounds: 5},
		{name: "`crosscheck`: three trees, against one `cp -a`", setUp: record, change: editAndForgetBase, subject: t.claimpin(0, "crosscheck", "unit"), against: cp, maxRounds: 5},
	}
}
