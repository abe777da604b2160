package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// notesRow compares the prompt hook with a thousand notes and with none. It
// uses two projects of a hundred files, whatever the tree: in a larger one the
// scan would hide what the notes cost.
func (t *tree) notesRow() row {
	with, without := filepath.Join(t.dir, "with-notes"), filepath.Join(t.dir, "without-notes")
	return row{
		name:    "`hook claude` in a small project, 1,000 notes against none",
		setUp:   func() error { return errors.Join(t.makeNotes(with, 1000), t.makeNotes(without, 0)) },
		subject: t.hookIn(with, "UserPromptSubmit"),
		against: new(t.hookIn(without, "UserPromptSubmit")),
	}
}

// hookIn sends an event whose prompt matches some notes.
func (t *tree) hookIn(root, event string) call {
	c := t.claimpin(0, "hook", "claude")
	c.stdin, _ = json.Marshal(map[string]string{
		"session_id": "benchmark", "cwd": root, "hook_event_name": event, "source": "startup",
		"prompt": "Why does the billing worker wait for topic7 and topic8? Please find out and fix it.",
	})
	return c
}

// makeNotes makes a project with one run and notes of some 600 bytes that each
// quote a file, and starts a conversation there.
func (t *tree) makeNotes(root string, count int) error {
	errs := []error{os.RemoveAll(root)}
	for n := range 100 {
		errs = append(errs, write(filepath.Join(root, "src", fmt.Sprintf("f%d.go", n)), fmt.Appendf(nil, "package src\n\nconst limit%d = 2\n", n)))
	}
	subjects := strings.Fields("billing uploads search login export cache queue mail audit sync")
	for n := range count {
		note := fmt.Sprintf("---\nsummary: The %s worker waits for topic%d\nkind: observation\nauthor: benchmark\ncreated: 2026-01-01T00:00:00Z\n"+
			"quotes:\n  - source: src/f%d.go\n    text: limit%[3]d = 2\n---\n\n", subjects[n%10], n, n%100)
		for word := range 50 { // a vocabulary of 5,000 words
			note += fmt.Sprintf("word%d ", (n*37+word*word*11)%5000)
		}
		errs = append(errs, write(filepath.Join(root, ".claimpin", "notes", fmt.Sprintf("lesson-%d.md", n)), []byte(note)))
	}
	errs = append(errs, t.git("-C", root, "init", "-q"), t.git("-C", root, "add", "-A"), t.git("-C", root, "commit", "-qm", "Start"),
		t.pin("-C", root, "run", "unit", "--", "true"))
	time.Sleep(pause)
	_, err := t.time(t.hookIn(root, "SessionStart"))
	return errors.Join(append(errs, err)...)
}
