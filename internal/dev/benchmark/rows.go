package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// row is one situation to measure.
type row struct {
	name      string
	setUp     func() error // once, in a tree without records
	change    func() error // before each round
	subject   call
	against   *call // nil means git status
	maxRounds int   // for slow rows
}

func (t *tree) rowList() []row {
	if t.name == partsTree {
		return t.partRows()
	}
	run := t.claimpin(0, "run", "unit", "--", "true")
	record := func() error { return t.pin("run", "unit", "--", "true") }
	// The exit status shows that the verdict was the one that the row is about.
	verified, changed := t.claimpin(0, "verify"), t.claimpin(1, "verify")
	inTask := func(status int, task string) *call {
		c := t.claimpin(status, "verify", "--task", task)
		return &c
	}
	return slices.Concat([]row{
		{name: "`verify`, nothing changed", setUp: record, subject: verified},
		{name: "`verify` after an edit", setUp: record, change: t.edit, subject: changed},
		{name: "`verify` after a new file", setUp: record, change: t.add, subject: changed},
		{name: "`verify` after a commit", setUp: record, change: t.commit, subject: changed},
		{name: "`run unit -- true`", setUp: record, subject: run},
		{name: "`run unit -- true` after an edit", setUp: record, change: t.edit, subject: run},
		{name: "`run unit -- true` after a commit", setUp: record, change: t.commit, subject: run},
		{name: "`hook claude`, nothing to say", setUp: func() error { return errors.Join(record(), t.startConversation()) }, subject: t.hook("UserPromptSubmit", true)},
		t.notesRow(),
		{name: "first `run`, no cache", change: t.forget, subject: run, maxRounds: 3},
		{name: "ten scoped checks against one", setUp: t.recordScopes, subject: *inTask(0, "ten"), against: inTask(0, "one")},
		{name: "ten scoped checks against one, after an edit", setUp: t.recordScopes, change: t.edit, subject: *inTask(1, "ten"), against: inTask(1, "one")},
		{name: "`requirements`, 500 merged exports", setUp: t.mergeTasks, subject: t.claimpin(0, "-C", t.mergedProject(), "requirements")},
		{name: "a claim on one of 200,000 tests against one on the check", setUp: t.recordManyTests, subject: *inTask(0, "test"), against: inTask(0, "whole")},
		{name: "10,000 records, 1,000 in the task, against ten", setUp: t.fillStores, subject: t.inStore("large"), against: new(t.inStore("small"))},
	}, t.gateRows(), t.growthRows(), t.crosscheckRows(), t.forecastRows())
}

func (t *tree) recordScopes() error {
	err := t.pin("run", "--task", "one", "check0", "--input", t.scopes[0], "--", "true")
	for i, scope := range t.scopes {
		err = errors.Join(err, t.pin("run", "--task", "ten", fmt.Sprint("check", i), "--input", scope, "--", "true"))
	}
	return err
}

func (t *tree) hook(event string, silent bool) call {
	c := t.claimpin(0, "hook", "claude")
	c.stdin, _ = json.Marshal(map[string]string{"session_id": "benchmark", "cwd": t.root, "hook_event_name": event, "source": "startup", "prompt": "go on"})
	c.silent = silent
	return c
}

func (t *tree) startConversation() error {
	_, err := t.time(t.hook("SessionStart", false))
	return err
}
