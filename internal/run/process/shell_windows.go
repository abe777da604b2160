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
// it takes cmd, and refuses a script in which cmd could lose a failure.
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
	script = strings.TrimSpace(script)
	if why := whyCmdLosesFailures(script); why != "" {
		script = "echo " + why + ", so a failure could be lost: join commands with ^&^&, or install Git for Windows 1>&2 & exit 126"
	}
	return append(slices.Clone(cmdPrefix), script)
}

// whyCmdLosesFailures says how cmd would misread a script that was written for sh, if it would.
func whyCmdLosesFailures(script string) string {
	operators := withoutCmdQuotes(script)
	switch {
	case strings.Contains(script, "\n"):
		return "cmd runs only the first line of a script"
	case strings.Contains(strings.ReplaceAll(operators, "||", ""), "|"):
		return "cmd has no pipefail"
	case strings.Contains(operators, "; "):
		return "cmd does not end a command at a semicolon"
	}
	return ""
}

// withoutCmdQuotes leaves out what stands in double quotes or after cmd's escape character, ^.
func withoutCmdQuotes(script string) string {
	var rest []byte
	quoted := false
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '^':
			i++
		default:
			rest = append(rest, c)
		}
	}
	return string(rest)
}

// commandLine is the raw command line for a script that Shell gave to cmd,
// which does not read Go's quoting. It is empty for any other command.
func commandLine(argv []string) string {
	if len(argv) != len(cmdPrefix)+1 || !slices.Equal(argv[:len(cmdPrefix)], cmdPrefix) {
		return ""
	}
	return strings.Join(cmdPrefix, " ") + ` "` + argv[len(cmdPrefix)] + `"`
}
