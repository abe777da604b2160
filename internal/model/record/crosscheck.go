package record

import (
	"errors"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/report"
)

// CrosscheckPrefix and a check's name make the ID of its crosscheck.
const CrosscheckPrefix = "crosscheck:"

// Crosscheck is what a crosscheck found, with all that the result depends on.
type Crosscheck struct {
	Check string `json:"check"`
	// Definition is evidence.Identity.Definition.
	Definition gitstate.Digest     `json:"definition"`
	Env        []evidence.Variable `json:"env,omitempty"`
	Tools      []evidence.Tool     `json:"tools,omitempty"`
	// Inputs is the Merkle root of the new files.
	Inputs gitstate.Digest `json:"inputs"`
	Base   CrosscheckBase  `json:"base"`
	// Patterns and Copy are the check's settings at the time.
	cross.Patterns
	Copy []string `json:"copy,omitempty"`
	cross.Result
}

// CrosscheckBase is where the old files came from.
type CrosscheckBase struct {
	Commit string `json:"commit"`
	// Inputs identifies the check's inputs in that commit, and Tests the tests among them.
	Inputs gitstate.Digest `json:"inputs"`
	Tests  gitstate.Digest `json:"tests"`
	// Default says that this was the default base, or the gate's.
	Default bool `json:"default,omitempty"`
}

func (c *Crosscheck) validate() error {
	kinds := []report.FindingKind{report.Loosened, report.Silenced, report.Rewritten, report.Unbuilt, report.Removed}
	if slices.ContainsFunc(c.Findings, func(f report.Finding) bool { return !slices.Contains(kinds, f.Kind) }) {
		return errors.New("the crosscheck has a finding of an unknown kind")
	}
	if c.Check == "" || c.Outcome == "" || c.Base.Commit == "" || c.Base.Commit[0] == '-' {
		return errors.New("the crosscheck has no check, no outcome or no base")
	}
	return nil
}
