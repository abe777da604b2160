// Publish plays an interrupted release in a temporary repository: the upload
// arrives and its answer does not, and the next agent is kept from sending it
// twice. The registry is a file, and the upload a POSIX shell script.
//
//	go run ./examples/publish
package main

import (
	"strings"

	"github.com/claimpin/claimpin/examples/internal/story"
)

func main() { story.Main(tell) }

const upload = `echo "uploading widget 1.2.0"
echo "widget 1.2.0" >>../registry.txt
echo "connection lost before the registry answered" >&2
kill -9 $$
`

func tell(s *story.Story) {
	s.Write("../registry.txt", "widget 1.1.0\n")
	s.Write("publish.sh", upload)
	s.Commit("Prepare 1.2.0")
	publish := []string{
		"effect", "publish", "--destination", "widget 1.2.0 in ../registry.txt",
		"--probe", `grep -qx "widget 1.2.0" ../registry.txt`, "--", "sh", "publish.sh",
	}

	s.Say("An agent publishes a release. The upload is killed, and nobody knows whether it arrived.")
	s.Claimpin(137, publish...).Shows("unknown")

	s.Say("The next session is told so, with where to look and how.")
	s.Claimpin(0, "resume").Shows("Do not repeat", "../registry.txt", "claimpin effect publish --inspect")

	s.Say("If it tries again all the same, it is refused.")
	s.Claimpin(125, publish...).Shows("outcome is unknown")

	s.Say("The probe asks the registry. The release is there.")
	s.Claimpin(0, "effect", "publish", "--inspect")
	s.Claimpin(0, "verify").Shows("1 of 1 verified")

	s.Expect(strings.Count(s.Read("../registry.txt"), "widget 1.2.0") == 1, "the registry has the release once")
	s.Say("The registry has widget 1.2.0 exactly once.")
}
