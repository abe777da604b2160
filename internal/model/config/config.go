// Package config parses claimpin.toml. Whatever it returns has been checked:
// keys are known, durations are positive, and paths are slash-separated and
// stay inside the work tree.
package config

import (
	"time"

	"github.com/claimpin/claimpin/evidence"
)

// FileName is the config file's name at the root of the work tree.
const FileName = "claimpin.toml"

// MaxSize is the largest config that is read: room for thousands of checks.
const MaxSize = 1 << 20

// Config is a project's settings. The zero value holds the defaults.
type Config struct {
	Exists    bool     // false where the project has no config file
	Exclude   []string // inputs of no check
	Export    bool     // save also exports
	Checks    map[string]Check
	Gate      Gate
	Resume    Resume
	Hooks     Hooks
	Retention Retention
	Signers   []Signer
}

// Check is a configured command. Exactly one of Script and Argv is set. Every
// path is relative to the root, whatever Dir is.
type Check struct {
	Script    string   // runs in a shell
	Argv      []string // runs directly
	Dir       string   // "." for the root
	Inputs    []string // empty means everything
	Exclude   []string
	Env       []string
	Tools     []string
	Report    string
	Artifacts []string
	Timeout   time.Duration // zero means none
	MaxAge    time.Duration // zero means none
	MinTests  int
	Required  Required

	Cache       evidence.Cache
	Needs       []string // names of checks
	ExtraInputs []string
	Split       evidence.Split

	Crosscheck Crosscheck
}

// Definition returns the keys that decide what a run of the check means.
func (c Check) Definition() evidence.Definition {
	d := evidence.Definition{
		Command: c.Argv, Dir: c.Dir, Inputs: c.Inputs, Exclude: c.Exclude,
		Env: c.Env, Tools: c.Tools, Report: c.Report, Artifacts: c.Artifacts,
		Cache: c.Cache, Needs: c.Needs, ExtraInputs: c.ExtraInputs, Split: c.Split,
	}
	if c.Script != "" {
		d.Command, d.Shell = []string{c.Script}, true
	}
	return d
}

// Required says when a check must have a verified run.
type Required int

// The values of a check's "required" key.
const (
	NotRequired Required = iota
	Always
	Affected // only in the gate, and only where its inputs differ from the base
)

// Gate is what a change must satisfy beyond the required checks.
type Gate struct {
	Require  []string // REFs
	Protect  []string // globs
	Evidence Evidence
}

// Resume holds the settings of the recovery prompt.
type Resume struct {
	Template string // empty for the built-in one
}

// Hooks holds the settings of the agent hooks.
type Hooks struct {
	Stop StopMode
}

// StopMode is what the stop hook does about an item that is not verified.
type StopMode int

// The values of "hooks.stop".
const (
	StopBlock StopMode = iota
	StopWarn
	StopOff
)

// Retention says what gc may remove.
type Retention struct {
	Logs time.Duration // zero keeps the logs that an open task rests on
}

// Signer is someone whose runs the gate accepts: a Key, or an Identity with
// its Issuer.
type Signer struct {
	Name, Key, Identity, Issuer, TrustRoot string
}
