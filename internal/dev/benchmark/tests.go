package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

// recordManyTests gives two tasks a run that names 200,000 tests. One claims a
// single test, and the other the whole check.
func (t *tree) recordManyTests() error {
	const packages, each = 200, 1000
	var output []byte
	for p := range packages {
		for n := range each {
			output = fmt.Appendf(output, "=== RUN   TestCase%d_%d\n--- PASS: TestCase%[1]d_%[2]d (0.00s)\n", p, n)
		}
		output = fmt.Appendf(output, "PASS\nok  \texample.com/project/package%d\t0.01s\n", p)
	}
	file := filepath.Join(t.dir, "tests.txt")
	return errors.Join(write(file, output),
		t.pin("run", "--task", "whole", "unit", "--claim", "It works", "--", "cat", file),
		t.pin("run", "--task", "test", "unit", "--claim", "It works", "--test", "TestCase100_500", "--", "cat", file))
}
