package process

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var cmdPrefix = []string{"cmd", "/d", "/s", "/c"}

// Shell returns the command that runs script with pipefail, so that a failure
// is not lost behind "| tail". It takes the sh of Git for Windows. Failing that
// it takes cmd, which has no pipefail and so refuses a script that has a pipe.
func Shell(script string) []string {
	// Not "bash": on PATH that is often the launcher of another system, WSL.
	candidates := []string{"sh"}
	if git, err := exec.LookPath("git"); err == nil {
		candidates = append(candidates, filepath.Join(git, "..", "..", "bin", "sh.exe"))
	}
	for _, sh := range candidates {
		if _, err := exec.LookPath(sh); err == nil {
			return []string{sh, "-o", "pipefail", "-c", script}
		}
	}
	if strings.Contains(strings.ReplaceAll(script, "||", ""), "|") {
		script = "echo cmd has no pipefail, so a failure in the pipe would be lost: install Git for Windows 1>&2 & exit 126"
	}
	return append(slices.Clone(cmdPrefix), script)
}

// commandLine is the raw command line for a script that Shell gave to cmd,
// which does not read Go's quoting. It is empty for any other command.
func commandLine(argv []string) string {
	if len(argv) != len(cmdPrefix)+1 || !slices.Equal(argv[:len(cmdPrefix)], cmdPrefix) {
		return ""
	}
	return strings.Join(cmdPrefix, " ") + ` "` + argv[len(cmdPrefix)] + `"`
}
