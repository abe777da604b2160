// Package evidence runs a check and captures what it left: exit status, test
// counts, log, and digests of all that the result depended on. It stores
// nothing and passes no verdict; package checkpoint does both.
package evidence

import (
	"slices"
	"strconv"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// Definition says what a check runs and what its result depends on. Paths are
// slash-separated and relative to the root of the work tree.
type Definition struct {
	// Command is a program and its arguments or, with Shell, one script.
	Command []string `json:"command"`
	Shell   bool     `json:"shell,omitempty"`
	// Dir is where the command runs; "." is the root.
	Dir string `json:"dir"`
	// Inputs are glob patterns; none means every file.
	Inputs  []string `json:"inputs,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Env names the variables whose values are pinned.
	Env []string `json:"env,omitempty"`
	// Tools are shell commands whose output is pinned.
	Tools []string `json:"tools,omitempty"`
	// Report is a glob for the test reports that the command writes.
	Report string `json:"report,omitempty"`
	// Artifacts are the files or directories that the command produces.
	Artifacts []string `json:"artifacts,omitempty"`
	// Cache says whether a runner may answer with a result that it has cached.
	Cache Cache `json:"cache,omitempty"`
	// Needs names the checks whose inputs and artifacts are inputs of this one.
	Needs []string `json:"needs,omitempty"`
	// ExtraInputs are glob patterns for inputs beside the others, ignored or
	// not. They may match nothing.
	ExtraInputs []string `json:"extra_inputs,omitempty"`
	// Split names the tool by whose packages the check is divided into parts.
	Split Split `json:"split,omitempty"`
}

// Cache is a check's rule for the result caches of test runners.
type Cache string

// The values of Definition.Cache.
const (
	// CacheOff turns those caches off where a variable can. A result that is
	// replayed all the same is no run.
	CacheOff Cache = ""
	// CacheAllow leaves them on, and accepts a replayed result.
	CacheAllow Cache = "allow"
)

// Split is a tool that knows a project's packages.
type Split string

// The values of Definition.Split.
const (
	NoSplit    Split = ""
	SplitGo    Split = "go"
	SplitNPM   Split = "npm"
	SplitPNPM  Split = "pnpm"
	SplitCargo Split = "cargo"
)

// Identity tells definitions apart.
type Identity struct {
	// Command covers the command and its directory, which a claim pins.
	Command gitstate.Digest `json:"command"`
	// Definition covers every field. The order of a list plays no part, except
	// in the command and the tools.
	Definition gitstate.Digest `json:"definition"`
}

// Identity returns the digests that runs of this definition share.
func (d Definition) Identity() Identity {
	command := digest.AppendLists(nil, d.Command, []string{strconv.FormatBool(d.Shell), d.Dir})
	whole := digest.AppendLists(command, list.SortedSet(d.Inputs), list.SortedSet(d.Exclude), list.SortedSet(d.Env), d.Tools, []string{d.Report}, list.SortedSet(d.Artifacts))
	// A key that is absent adds nothing, so stored runs without it keep their digest.
	if d.Cache != CacheOff {
		whole = digest.AppendLists(whole, []string{"cache"}, []string{string(d.Cache)})
	}
	if len(d.Needs) > 0 {
		whole = digest.AppendLists(whole, []string{"needs"}, list.SortedSet(d.Needs))
	}
	if len(d.ExtraInputs) > 0 {
		whole = digest.AppendLists(whole, []string{"extra_inputs"}, list.SortedSet(d.ExtraInputs))
	}
	if d.Split != NoSplit {
		whole = digest.AppendLists(whole, []string{"split"}, []string{string(d.Split)})
	}
	return Identity{Command: digestOf(command), Definition: digestOf(whole)}
}

// Scope returns the files that count as inputs: the project's scope with this
// definition's Inputs in place of its Include, and with the definition's
// excludes, outputs and extra inputs added.
func (d Definition) Scope(project gitstate.Scope) gitstate.Scope {
	outputs := slices.Concat(project.Outputs, d.Artifacts)
	if d.Report != "" {
		outputs = append(outputs, d.Report)
	}
	scope := project
	scope.Include, scope.Outputs = list.SortedSet(d.Inputs), list.SortedSet(outputs)
	scope.Exclude = list.SortedSet(slices.Concat(project.Exclude, d.Exclude))
	scope.Extra = list.SortedSet(slices.Concat(project.Extra, d.ExtraInputs))
	return scope
}

func (d Definition) redacted(r *redact.Redactor) Definition {
	d.Command = r.Args(d.Command)
	d.Tools = slices.Clone(d.Tools)
	for i, tool := range d.Tools {
		d.Tools[i] = r.Args([]string{tool})[0]
	}
	return d
}

func digestOf(data []byte) gitstate.Digest { return gitstate.Digest(digest.Hex(data)) }
