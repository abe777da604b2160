// Resume plays claimpin's main job in a temporary repository: a claim is
// verified, a requirement is edited and a report deleted, and the next agent is
// told what no longer holds.
//
//	go run ./examples/resume
package main

import "github.com/claimpin/claimpin/examples/internal/story"

func main() { story.Main(tell) }

func tell(s *story.Story) {
	s.Write("go.mod", "module example.com/retry\n\ngo 1.22\n")
	s.Write(".gitignore", "report.json\n")
	s.Write("SPEC.md", spec)
	s.Write("claimpin.toml", config)
	s.Commit("Write the spec")
	s.Write("retry.go", code)
	s.Write("retry_test.go", test)

	s.Say("An agent implements the retries of SPEC.md. claimpin runs the tests and pins the claim.")
	s.Claimpin(0, "run", "unit", "--claim", "Retry logic is finished", "--id", "retry", "--requirement", "SPEC.md#retries")
	s.Claimpin(0, "save", "--summary", "Do retries a failed request", "--next", "Open the pull request")

	s.Say("The work is committed, and another section of the spec is edited. The claim holds, with no rerun.")
	s.Edit("SPEC.md", "30 seconds", "10 seconds")
	s.Commit("Retry failed requests")
	s.Claimpin(0, "verify").Shows("2 of 2 verified")

	s.Say("Someone edits the requirement. The old tests would still pass.")
	s.Edit("SPEC.md", "at most twice", "at most once")
	s.Claimpin(1, "verify").Shows("changed", "at most twice", "at most once")

	s.Say("The test report is deleted as well.")
	s.Remove("report.json")
	s.Claimpin(1, "verify").Shows("missing", "report.json")

	s.Say("A new session starts from this prompt.")
	s.Claimpin(0, "resume").Shows("at most once", "report.json", "claimpin confirm retry", "Open the pull request")

	s.Say("The agent brings the code and its test in line with the spec, and confirms.")
	s.Edit("retry.go", "retries = 2", "retries = 1")
	s.Edit("retry_test.go", "want = 3", "want = 2")
	s.Claimpin(0, "confirm", "retry")
	s.Claimpin(0, "verify").Shows("2 of 2 verified")
}

const spec = `# Client

## Retries

Retry a failed request at most twice.

## Timeouts

Give up after 30 seconds.
`

// The report is an artifact too, so that it is pinned where it lies.
const config = `exclude = ["**/*.md"]

[checks.unit]
command   = "go test -json ./... > report.json"
report    = "report.json"
artifacts = ["report.json"]
required  = true
`

const code = `package retry

const retries = 2

// Do sends a request, and again while it fails.
func Do(send func() error) error {
	err := send()
	for n := 0; n < retries && err != nil; n++ {
		err = send()
	}
	return err
}
`

const test = `package retry

import (
	"errors"
	"testing"
)

func TestGivesUp(t *testing.T) {
	const want = 3
	calls := 0
	err := Do(func() error { calls++; return errors.New("down") })
	if err == nil || calls != want {
		t.Errorf("%d calls and error %v, want %d calls and an error", calls, err, want)
	}
}

func TestStopsAtSuccess(t *testing.T) {
	calls := 0
	if err := Do(func() error { calls++; return nil }); err != nil || calls != 1 {
		t.Errorf("%d calls and error %v, want one call", calls, err)
	}
}
`
