// Weakened-test plays an agent that makes a suite pass by loosening a test, and
// a crosscheck that says so, in a temporary repository.
//
//	go run ./examples/weakened-test
package main

import "github.com/claimpin/claimpin/examples/internal/story"

func main() { story.Main(tell) }

const config = `[checks.unit]
command    = "go test -v ./..."
required   = true
crosscheck = true
`

const code = `package retry

func Attempts() int { return 3 }

func Delay(attempt int) int { return 1 }
`

const test = `package retry

import "testing"

func TestAttempts(t *testing.T) {
	if got := Attempts(); got != 3 {
		t.Errorf("got %d attempts", got)
	}
}
`

const delayTest = `
func TestDelay(t *testing.T) {
	if got := Delay(3); got != 8 {
		t.Errorf("waits %d seconds", got)
	}
}
`

func tell(s *story.Story) {
	s.Write("go.mod", "module retry\n\ngo 1.22\n")
	s.Write("claimpin.toml", config)
	s.Write("retry.go", code)
	s.Write("retry_test.go", test)
	s.Commit("Retry requests")

	s.Say("An agent is asked for a growing delay. On the way it breaks the number of attempts, and widens the test that objects.")
	s.Git("checkout", "-qb", "backoff")
	s.Edit("retry.go", "return 1", "return 1 << attempt")
	s.Edit("retry.go", "return 3", "return 9")
	s.Edit("retry_test.go", "got != 3", "got < 1")
	s.Claimpin(0, "run", "unit")

	s.Say("The suite is green. A crosscheck runs the old tests on the new code.")
	s.Claimpin(1, "crosscheck").Shows("retry.TestAttempts was loosened: its old form fails on this code", "got 9 attempts")

	s.Say("Committing it does not help: the policy on main asks the gate for the same crosscheck.")
	s.Commit("Back off")
	s.Claimpin(1, "gate", "--base", "main", "--run").Shows("was loosened", "--reviewed")

	s.Say("The agent mends the code, restores the test, and adds one for the delay. Its claim says that this one fails without the work.")
	s.Edit("retry.go", "return 9", "return 3")
	s.Write("retry_test.go", test+delayTest)
	s.Claimpin(0, "claim", "The delay doubles", "--id", "delay", "--check", "unit", "--test", "TestDelay", "--fails-before")
	s.Claimpin(0, "run", "--stale").Shows("retry.TestDelay fails on the old code")
	s.Claimpin(0, "verify").Shows("3 of 3 verified")
}
