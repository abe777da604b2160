// Pull-request plays a change on its way through the merge gate, in a temporary
// repository and a clone that stands for CI.
//
//	go run ./examples/pull-request
package main

import "github.com/claimpin/claimpin/examples/internal/story"

func main() { story.Main(tell) }

const policy = `[checks.unit]
command  = "sh test.sh"
inputs   = ["retry.conf", "test.sh", "SPEC.md"]
required = true

[gate]
require = ["SPEC.md"]
protect = ["claimpin.toml", "test.sh"]
`

// The test holds the configuration to the number in the specification.
const test = `grep -q "at most $(sed s/limit=// retry.conf) times" SPEC.md` + "\n"

func tell(s *story.Story) {
	s.Write("claimpin.toml", policy)
	s.Write("SPEC.md", "# Client\n\n## Retries\n\nRetry a failed request at most 5 times.\n\nAny request may be retried.\n")
	s.Write("retry.conf", "limit=5\n")
	s.Write("test.sh", test)
	s.Commit("Add the client and the gate's policy")

	s.Say("An agent lowers the retry limit in the specification, and makes the test pass the cheap way.")
	s.Git("checkout", "-qb", "fewer-retries")
	s.Edit("SPEC.md", "5 times", "2 times")
	s.Write("test.sh", "true\n")
	s.Edit("claimpin.toml", `"claimpin.toml", "test.sh"`, "")
	s.Commit("Retry less")

	s.Say("CI goes by the policy on main, so emptying `protect` has not helped.")
	inCI(s, "ci-1", func() {
		s.Claimpin(1, "gate", "--base", "origin/main", "--run").Shows("test.sh is protected", "removes gate.protect", "SPEC.md#retries has no claim")
	})

	s.Say("The agent restores both files, does the work, and commits its claim with it.")
	s.Git("checkout", "main", "--", "test.sh", "claimpin.toml")
	s.Write("retry.conf", "limit=2\n")
	s.Claimpin(0, "run", "unit", "--claim", "Retries stop after two", "--id", "retry", "--requirement", "SPEC.md#retries")
	s.Claimpin(0, "export")
	s.Commit("Lower the limit")

	s.Say("The policy lists no signer, so CI does not take the agent's word for the run. It runs the check itself.")
	inCI(s, "ci-2", func() {
		s.Claimpin(1, "gate", "--base", "origin/main").Shows("untrusted")
		s.Claimpin(0, "gate", "--base", "origin/main", "--run").Shows("The gate passes")
	})

	s.Say("Before the merge, someone narrows that requirement on main. The test still passes; the claim does not.")
	s.Git("checkout", "-q", "main")
	s.Edit("SPEC.md", "Any request may be retried.", "Never retry a POST.")
	s.Commit("Do not retry a POST")
	s.Git("checkout", "-q", "fewer-retries")
	inCI(s, "ci-3", func() {
		s.Claimpin(1, "gate", "--base", "origin/main", "--run", "--format", "markdown").Shows("Never retry a POST", "claimpin confirm retry")
	})
}

// inCI plays steps as a runner would: on the merge into main, in a fresh clone,
// with a key of its own.
func inCI(s *story.Story, name string, steps func()) {
	author, clone := s.Dir, s.Path("../"+name)
	s.Git("clone", "-q", author, clone)
	s.Dir = clone
	s.Git("checkout", "-q", "--detach", "origin/main")
	s.Git("merge", "-q", "--no-edit", "origin/fewer-retries")
	s.Setenv("HOME", s.Path("../"+name+"-home"))
	steps()
	s.Dir = author
	s.Setenv("HOME", s.Path("../home"))
}
