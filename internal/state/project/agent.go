package project

import (
	"cmp"
	"os"
)

// Writer names the coding agent that new records are credited to, if any.
func (p *Project) Writer() string { return cmp.Or(p.Agent, detectAgent()) }

// detectAgent goes by the variables that hosts give to the commands they run.
func detectAgent() string {
	if name := os.Getenv("CLAIMPIN_AGENT"); name != "" {
		return name
	}
	for _, host := range [][2]string{
		{"CLAUDE_CODE_SESSION_ID", "claude"}, {"CLAUDECODE", "claude"}, {"CODEX_THREAD_ID", "codex"},
		{"CODEX_SANDBOX", "codex"}, {"GEMINI_CLI", "gemini"}, {"CURSOR_AGENT", "cursor"},
	} {
		if os.Getenv(host[0]) != "" {
			return host[1]
		}
	}
	return ""
}
