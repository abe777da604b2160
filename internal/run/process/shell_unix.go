//go:build unix

package process

import (
	"os/exec"
	"strings"
)

const systemShell = "/bin/sh"

// Shell returns the command that runs script with pipefail, so that a failure
// is not lost behind "| tail": bash where there is one, else sh. An sh without
// pipefail refuses a script that has a pipe, rather than pass it wrongly.
func Shell(script string) []string {
	if _, err := exec.LookPath("bash"); err == nil {
		return []string{"bash", "-o", "pipefail", "-c", script}
	}
	otherwise := ":"
	if strings.Contains(strings.ReplaceAll(script, "||", ""), "|") {
		otherwise = `echo "this sh has no pipefail, so a failure in the pipe would be lost: install bash" >&2; exit 126`
	}
	return []string{systemShell, "-c", "if (set -o pipefail) 2>/dev/null; then set -o pipefail; else " + otherwise + "; fi; " + script}
}
