// Release plays a release in a temporary repository: one machine builds and
// signs, and another ships only the very file that the build produced.
//
//	go run ./examples/release
package main

import "github.com/claimpin/claimpin/examples/internal/story"

func main() { story.Main(tell) }

const policy = `[checks.build]
command   = "mkdir -p dist && cat src/widget.sh >dist/widget && sh dist/widget"
inputs    = ["src/**"]
artifacts = ["dist/widget"]
required  = true

`

func tell(s *story.Story) {
	s.Say("The policy lists the builder's key.")
	s.Write("claimpin.toml", policy+s.Claimpin(0, "key", "show").Text)
	s.Write("src/widget.sh", "echo widget 1.2.0\n")
	s.Write(".gitignore", "dist/\n")
	s.Commit("Prepare 1.2.0")

	s.Say("The builder runs the check, and uploads the file with its evidence.")
	s.Claimpin(0, "run", "build")
	s.Claimpin(0, "export", "-o", "../evidence.intoto.jsonl")
	built := s.Read("dist/widget")

	s.Say("The release job has a clone and a key of its own. It builds nothing.")
	s.Git("clone", "-q", s.Dir, s.Path("../release"))
	s.Dir = s.Path("../release")
	s.Setenv("HOME", s.Path("../release-home"))
	gate := []string{"gate", "--base", "origin/main", "--artifact", "dist/widget"}
	s.Write("dist/widget", built)
	s.Claimpin(1, gate...).Shows("never-run")
	s.Claimpin(0, "import", "../evidence.intoto.jsonl")
	s.Claimpin(0, gate...).Shows("trusted signer", "is the output of build")

	s.Say("A file that was altered on the way is refused.")
	s.Write("dist/widget", built+"echo surprise\n")
	s.Claimpin(1, gate...).Shows("which no verified run of build produced")

	s.Say("So is the true file, once the sources are no longer those that it was built from.")
	s.Write("dist/widget", built)
	s.Write("src/widget.sh", "echo widget 1.2.1\n")
	s.Claimpin(1, gate...).Shows("src/widget.sh was edited", "an output of build, which is changed")
}
