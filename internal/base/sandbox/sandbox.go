// Package sandbox recognises the sandboxes in which coding agents run commands,
// and what they hide or refuse, so that a message can name the cause and the
// setting. It never tries to get past one.
package sandbox

import (
	"errors"
	"os"
)

// Name identifies a sandbox by its agent. It is stored in records.
type Name string

// The known sandboxes. The empty name stands for none, or for an unknown one.
const (
	Claude Name = "claude"
	Codex  Name = "codex"
	Gemini Name = "gemini"
)

// ErrHidden says that a file is there, but not for this process.
var ErrHidden = errors.New("a sandbox hides it")

// Detect returns the sandbox that announces itself in the environment, if any.
func Detect() Name {
	switch {
	case os.Getenv("SANDBOX_RUNTIME") != "":
		return Claude
	case os.Getenv("CODEX_SANDBOX") != "", os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != "":
		return Codex
	case os.Getenv("SANDBOX") != "" && os.Getenv("GEMINI_CLI") != "":
		return Gemini
	}
	return ""
}

// Suspect is Detect for a caller that has met a sandbox. On Linux, Codex's
// announces itself only while it has the network turned off.
func Suspect() Name {
	name := Detect()
	if name == "" && os.Getenv("CODEX_THREAD_ID") != "" {
		return Codex
	}
	return name
}

// Settings says in words where a sandbox is configured.
type Settings struct {
	// Title names the sandbox in a sentence.
	Title string
	// Hiding is what hides a file, Writing what lets a directory be written,
	// and Network what opens the network.
	Hiding, Writing, Network string
}

// Settings returns the words for the sandbox, and general ones for an unknown name.
func (n Name) Settings() Settings {
	switch n {
	case Claude:
		return Settings{
			Title:   "Claude Code's sandbox",
			Hiding:  "a Read rule in permissions.deny, or sandbox.filesystem.denyRead, in Claude Code's settings",
			Writing: "sandbox.filesystem.allowWrite in Claude Code's settings",
			Network: "sandbox.network in Claude Code's settings",
		}
	case Codex:
		return Settings{
			Title:   "Codex's sandbox",
			Hiding:  "an entry under [permissions] in Codex's config.toml",
			Writing: "writable_roots under [sandbox_workspace_write] in Codex's config.toml",
			Network: "network_access under [sandbox_workspace_write] in Codex's config.toml",
		}
	case Gemini:
		const profile = "the profile or the mounts of Gemini CLI's sandbox (tools.sandbox)"
		return Settings{Title: "Gemini CLI's sandbox", Hiding: profile, Writing: profile, Network: profile}
	}
	return Settings{
		Title:   "a sandbox or a mount",
		Hiding:  "a rule of the sandbox; in Claude Code, a Read rule in permissions.deny",
		Writing: "the sandbox's writable directories",
		Network: "the sandbox's settings",
	}
}
