package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/plain"
)

// maxLine bounds the line that a Refusal keeps.
const maxLine = 300

// Action is what a sandbox refused. It is stored in records.
type Action string

// The actions. Other is for words that fit more than one.
const (
	Read    Action = "read"
	Write   Action = "write"
	Network Action = "network"
	Other   Action = "other"
)

// Refusal is a sign, in a command's output, that its surroundings stopped it.
type Refusal struct {
	Sandbox Name   `json:"sandbox,omitempty"`
	Action  Action `json:"action"`
	// Line is the line of output that shows it.
	Line string `json:"line"`
}

// FindRefusal looks for the first refusal in the output of a command that ran
// in dir and failed. Words alone count only inside a sandbox that announces
// itself. Elsewhere the line must name a path that really is read-only.
func FindRefusal(output []byte, dir string) *Refusal {
	announced := Detect() != ""
	for line := range bytes.Lines(output) {
		text := strings.TrimSpace(string(line))
		action := actionOf(strings.ToLower(text))
		var refused bool
		switch action {
		case Read:
			refused = slices.ContainsFunc(pathsIn(text, dir), isMaskedFile) && announced
		case Write:
			refused = announced || slices.ContainsFunc(pathsIn(text, dir), ReadOnly)
		case Network, Other:
			refused = announced
		}
		if refused {
			return &Refusal{Sandbox: Suspect(), Action: action, Line: plain.Cut(strings.ToValidUTF8(text, "?"), maxLine)}
		}
	}
	return nil
}

// actionOf returns the action whose refusal the line speaks of, or "".
func actionOf(line string) Action {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
	}
	notPermitted := says("operation not permitted", "eperm:", "eperm ")
	switch {
	case says("read-only file system", "erofs:"):
		return Write
	case says("network is unreachable", "temporary failure in name resolution", "could not resolve host", "eai_again", "enetunreach", "blocked by network allowlist"),
		notPermitted && says("socket", "listen", "connect", "bind", "dial "):
		return Network
	case notPermitted:
		return Other
	case says("permission denied"):
		return Read
	}
	return ""
}

// pathsIn takes each word of a line for a path.
func pathsIn(line, dir string) []string {
	const most = 50
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t:,'\"`‘’()[]", r) })
	words = words[:min(len(words), most)]
	for n, word := range words {
		if !filepath.IsAbs(word) {
			words[n] = filepath.Join(dir, word)
		}
	}
	return words
}

func isMaskedFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// String says what happened.
func (r *Refusal) String() string {
	what := map[Action]string{Read: "a read", Write: "a write", Network: "the network"}[r.Action]
	if what == "" {
		what = "an operation"
	}
	return r.Sandbox.Settings().Title + " refused " + what
}

// Advice names the setting that lifts the refusal.
func (r *Refusal) Advice() string {
	settings := r.Sandbox.Settings()
	way := "allow it with " + settings.Writing + ", or with " + settings.Network
	switch r.Action {
	case Read:
		way = "take out what hides the file (" + settings.Hiding + ")"
	case Write:
		way = "add the directory to " + settings.Writing
	case Network:
		way = "allow it with " + settings.Network
	}
	return "have the user run the check outside the sandbox, or " + way
}
