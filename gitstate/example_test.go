package gitstate_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/gitstate"
)

// Pin the Go files of a tree, and later name those that changed.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	write := func(name, text string) { check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	write("retry.go", "package retry\n")

	worktree, err := gitstate.Open(dir)
	check(err)
	inputs := func() *gitstate.Manifest {
		snapshot, err := worktree.Scan(context.Background(), gitstate.ScanOptions{})
		check(err)
		manifest, err := snapshot.Select(gitstate.Scope{Include: []string{"**/*.go"}})
		check(err)
		return manifest
	}

	pinned, stored := inputs(), map[gitstate.Digest][]byte{}
	check(pinned.Store(
		func(d gitstate.Digest) bool { return stored[d] != nil },
		func(d gitstate.Digest, node []byte) error { stored[d] = node; return nil },
	))

	write("README.md", "Not an input.\n")
	fmt.Println("same:", inputs().Root() == pinned.Root())

	write("retry.go", "package retry // edited\n")
	load := func(d gitstate.Digest) ([]byte, error) { return stored[d], nil }
	for _, change := range inputs().Diff(pinned.Root(), load) {
		fmt.Println(change.Path, change.Op)
	}
	// Output:
	// same: true
	// retry.go edited
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
