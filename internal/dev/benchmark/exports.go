package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/signing"
)

// mergedTasks is how many exports the project of the requirements row has. Each
// claims two requirements by their tests.
const mergedTasks = 500

// mergedProject is a repository of its own, since its exports would slow the other rows.
func (t *tree) mergedProject() string { return filepath.Join(t.dir, "merged") }

func numberedRequirement(n int) pin.Requirement {
	return pin.Requirement{Ref: spec.Ref(fmt.Sprintf("SPEC.md#FR-%04d", n)), Text: fmt.Sprintf("FR-%04d: The client must retry request %d at most twice.", n, n)}
}

// mergeTasks makes a project as a new clone sees it after many merges: the exports
// are of older content, and the check has been run once on the present.
func (t *tree) mergeTasks() error {
	root := t.mergedProject()
	var document, results strings.Builder
	fmt.Fprintf(&results, "TAP version 13\n1..%d\n", 2*mergedTasks)
	for n := range 2 * mergedTasks {
		fmt.Fprintln(&document, "-", numberedRequirement(n).Text)
		fmt.Fprintf(&results, "ok %d - test_%d\n", n+1, n)
	}
	const config = "[checks.unit]\ncommand = \"git show :results.tap\"\ninputs = [\"code\"]\n\n[gate]\nrequire = [\"SPEC.md\"]\n"
	put := func(name, content string) error { return write(filepath.Join(root, name), []byte(content)) }
	commit := func() error {
		return errors.Join(t.git("-C", root, "add", "-A"), t.git("-C", root, "commit", "-qm", "Work"))
	}
	err := errors.Join(
		os.RemoveAll(root), put("SPEC.md", document.String()), put("results.tap", results.String()), put("claimpin.toml", config), put("code", "old"),
		t.git("-C", root, "init", "-q", "-b", "main"), commit(),
		t.pin("-C", root, "--task", "model", "run", "unit", "--claim", "It retries", "--test", "test_0"), t.pin("-C", root, "--task", "model", "export"),
	)
	if err != nil {
		return err
	}
	localStore := filepath.Join(root, ".git", "claimpin")
	err = errors.Join(t.copyExport(filepath.Join(root, store.TreeDir), localStore), os.RemoveAll(localStore), put("code", "new"), commit(), t.pin("-C", root, "run", "unit"))
	time.Sleep(pause)
	return err
}

// copyExport writes the one export in dir again for each task, as fill does with a run.
func (t *tree) copyExport(dir, localStore string) error {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"+bundle.Suffix))
	if len(paths) != 1 {
		return fmt.Errorf("%s has %d exports, want one", dir, len(paths))
	}
	data, err := bundle.Read(paths[0])
	if err != nil {
		return err
	}
	model, err := bundle.Decode(data)
	if err != nil {
		return err
	}
	key, err := keys.LoadMachine(localStore)
	for task := 0; task < mergedTasks && err == nil; task++ {
		if data, err = t.exportOf(task, model, key); err == nil {
			err = write(filepath.Join(dir, bundle.Name(data)), data)
		}
	}
	return err
}

func (t *tree) exportOf(task int, model *bundle.Bundle, key signing.Signer) ([]byte, error) {
	records, err := model.Records()
	if err != nil {
		return nil, err
	}
	export := &bundle.Bundle{Task: fmt.Sprint("task", task), Blobs: model.Blobs}
	var parents []record.ID
	for _, r := range records {
		r.Task, r.Parents = export.Task, parents
		if r.Claim != nil {
			r.Claim.Tests = []string{fmt.Sprint("test_", 2*task), fmt.Sprint("test_", 2*task+1)}
			r.Claim.Requirements = []pin.Requirement{numberedRequirement(2 * task), numberedRequirement(2*task + 1)}
		}
		sealed, err := r.Seal(t.ctx, key)
		if err != nil {
			return nil, err
		}
		envelope, err := signing.ParseEnvelope(sealed)
		if err != nil {
			return nil, err
		}
		export.Envelopes, parents = append(export.Envelopes, envelope), []record.ID{r.ID}
	}
	return export.Encode()
}
