package checkpoint_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/evidence"
)

// A claim holds until the requirement that it answers is edited.
func Example() {
	ctx := context.Background()
	dir, leave := exampleProject()
	defer leave()
	spec := filepath.Join(dir, "SPEC.md")
	_ = os.WriteFile(spec, []byte("# Retries\n\nAt most twice.\n"), 0o644)

	task, err := checkpoint.Open(checkpoint.Options{Dir: dir, Task: "retries"})
	if err != nil {
		log.Panic(err)
	}
	_, err = task.Run(ctx, checkpoint.RunOptions{
		Checks:     []string{"unit"},
		Definition: &evidence.Definition{Command: []string{"go", "version"}, Exclude: []string{"*.md"}},
		Claim:      &checkpoint.Claim{Text: "Retries work", Requirements: []string{"SPEC.md#retries"}},
	})
	if err != nil {
		log.Panic(err)
	}

	_ = os.WriteFile(spec, []byte("# Retries\n\nAt most once.\n"), 0o644)
	report, err := task.Verify(ctx)
	if err != nil {
		log.Panic(err)
	}
	for _, item := range report.Items {
		fmt.Println(item.ID, item.Verdict, len(item.Reasons))
	}
	fmt.Println(report.Items[0].Fix)
	// Output:
	// retries-work changed 1
	// unit verified 0
	// claimpin confirm retries-work --task retries
}

// exampleProject makes an empty project, and keeps the key out of the user's home.
func exampleProject() (dir string, leave func()) {
	top, _ := os.MkdirTemp("", "example")
	dir = filepath.Join(top, "project")
	_ = os.Mkdir(dir, 0o700)
	old := map[string]string{}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		old[name] = os.Getenv(name)
		_ = os.Setenv(name, top)
	}
	return dir, func() {
		for name, value := range old {
			_ = os.Setenv(name, value)
		}
		_ = os.RemoveAll(top)
	}
}
