package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// mergedTasks is how many exports the project of the requirements row has.
const mergedTasks = 500

// mergedProject is a repository of its own, since its exports would slow the other rows.
func (t *tree) mergedProject() string { return filepath.Join(t.dir, "merged") }

// mergeTasks plays a project's history: each task edits a file, claims two
// requirements by their tests, and exports. The store is then deleted, as in a
// new clone, and the check is run once on the final content.
func (t *tree) mergeTasks() error {
	root := t.mergedProject()
	if _, err := os.Stat(filepath.Join(root, ".git", "finished")); err == nil {
		return nil
	}
	var spec, results strings.Builder
	fmt.Fprintf(&results, "TAP version 13\n1..%d\n", 2*mergedTasks)
	for n := range 2 * mergedTasks {
		fmt.Fprintf(&spec, "- **FR-%04d**: The client must retry request %d at most twice.\n", n, n)
		fmt.Fprintf(&results, "ok %d - test_%d\n", n+1, n)
	}
	const config = "[checks.unit]\ncommand = \"git show :results.tap\"\ninputs = [\"src/**\"]\n\n[gate]\nrequire = [\"SPEC.md\"]\n"
	err := errors.Join(os.RemoveAll(root), write(filepath.Join(root, "SPEC.md"), []byte(spec.String())),
		write(filepath.Join(root, "results.tap"), []byte(results.String())), write(filepath.Join(root, "claimpin.toml"), []byte(config)),
		t.git("-C", root, "init", "-q", "-b", "main"), t.git("-C", root, "add", "-A"), t.git("-C", root, "commit", "-qm", "Start"))
	for n := 0; n < mergedTasks && err == nil; n++ {
		task := fmt.Sprint("task", n)
		claim := []string{"-C", root, "--task", task, "run", "unit", "--claim", "It retries"}
		for _, part := range []int{2 * n, 2*n + 1} {
			claim = append(claim, "--test", fmt.Sprint("test_", part), "--requirement", fmt.Sprintf("SPEC.md#FR-%04d", part))
		}
		err = errors.Join(write(filepath.Join(root, "src", task), []byte(task)), t.pin(claim...), t.pin("-C", root, "--task", task, "export"))
	}
	if err != nil {
		return err
	}
	err = errors.Join(os.RemoveAll(filepath.Join(root, ".git", "claimpin")), t.git("-C", root, "add", "-A"), t.git("-C", root, "commit", "-qm", "Merge"),
		t.pin("-C", root, "run", "unit"))
	time.Sleep(pause)
	if err != nil {
		return err
	}
	return write(filepath.Join(root, ".git", "finished"), nil)
}
