package evidence

import (
	"errors"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/sandbox"
)

// Refusal is a sign that a command failed because of its surroundings, such as
// an agent's sandbox. The run then says nothing about the code.
type Refusal struct {
	// Sandbox is "claude", "codex" or "gemini", or empty if it is not known.
	Sandbox string `json:"sandbox,omitempty"`
	// Action is "read", "write", "network" or "other".
	Action string `json:"action"`
	// Line is the line of the log that shows it.
	Line string `json:"line"`
}

// findRefusal looks into the redacted log of a run that failed.
func (c *capture) findRefusal(log []byte) {
	if c.Run.ExitStatus == 0 || c.Run.Interrupted {
		return
	}
	if found := sandbox.FindRefusal(log, c.dir()); found != nil {
		c.Run.Refusal = &Refusal{Sandbox: string(found.Sandbox), Action: string(found.Action), Line: found.Line}
	}
}

func hidesInputs(inputs *gitstate.Manifest) bool {
	return slices.ContainsFunc(inputs.Unreadable(), func(file gitstate.Unreadable) bool { return errors.Is(file.Err, sandbox.ErrHidden) })
}
