package evidence_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
)

// A command that exits 0 may still have failed tests.
func ExampleCapture() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)

	tree, err := gitstate.Open(dir)
	if err != nil {
		log.Panic(err)
	}
	before, err := tree.Scan(ctx, gitstate.ScanOptions{})
	if err != nil {
		log.Panic(err)
	}
	result, err := evidence.Capture(ctx, tree, before, evidence.Request{Check: "unit", Definition: evidence.Definition{
		Command: []string{`printf '1..2\nok 1 - adds\nnot ok 2 - divides\n' >unit.tap`}, Shell: true, Report: "unit.tap",
	}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("exit status:", result.Run.ExitStatus)
	fmt.Println("failing:", result.Run.Tests.Failing)
	fmt.Println("inputs held still:", result.Run.Inputs.Before == result.Run.Inputs.After)
	// Output:
	// exit status: 0
	// failing: [divides]
	// inputs held still: true
}
