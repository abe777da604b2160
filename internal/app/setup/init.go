package setup

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/internal/app/setup/cisetup"
	"github.com/claimpin/claimpin/internal/app/setup/detect"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// Request is what `claimpin init` was asked for.
type Request struct {
	// Root is absolute, with links resolved.
	Root  string
	Hosts []agenthost.Host
	// CI and From are cisetup's host and source; an empty CI asks for no job.
	CI, From string
	DryRun   bool
	// Split runs the tests package by package, where there are several.
	Split bool
	// Allow adds the allow rules for Claude Code, if that is among the Hosts.
	Allow bool
	// Remove takes claimpin out of the Hosts, or out of all if there are none.
	// It keeps the config, the CI job and the records.
	Remove bool
}

// Result is what was done. Its lists are never nil.
type Result struct {
	DryRun  bool     `json:"dry_run"`
	Changes []Change `json:"changes"`
	// Checks are those of a config that was written now, or those that were split.
	Checks []detect.Check `json:"checks"`
	// Excluded is what a config that was written now leaves out.
	Excluded *detect.Excluded `json:"excluded,omitempty"`
	// Key is the file of this machine's key, if it was made now.
	Key string `json:"key,omitempty"`
	// Allow is nil unless Claude Code is set up.
	Allow *Allowance `json:"allow,omitempty"`
	// Steps are what is left for a person.
	Steps []string `json:"steps"`
}

// Init carries out the request. A file that it must leave alone does not stop
// the others, so the result holds even with an error.
func Init(ctx context.Context, request Request) (Result, error) {
	e := &editor{root: request.Root, dryRun: request.DryRun}
	result := Result{DryRun: request.DryRun, Checks: []detect.Check{}, Steps: []string{}}
	var err error
	if request.Remove {
		err = e.removeFrom(request.Hosts)
	} else {
		err = e.setUp(ctx, request, &result)
	}
	result.Changes = append([]Change{}, e.changes...)
	return result, err
}

func (e *editor) removeFrom(hosts []agenthost.Host) error {
	if len(hosts) == 0 {
		hosts = agenthost.All()
	}
	var failures []error
	for _, host := range hosts {
		failures = append(failures, e.remove(host))
	}
	e.changes = slices.DeleteFunc(e.changes, func(c Change) bool { return c.Action == Unchanged })
	return errors.Join(failures...)
}

func (e *editor) setUp(ctx context.Context, request Request, result *Result) (err error) {
	var jobs map[string][]byte
	var jobSteps []string
	if request.CI != "" {
		jobs, jobSteps, err = cisetup.Plan(e.root, request.CI, request.From)
		if err != nil {
			return err
		}
	}
	failures := []error{e.addConfig(ctx, request.Split, result)}
	if !e.dryRun {
		makeKey(result)
	}
	failures = append(failures, e.addAgents(request, result))
	for _, path := range slices.Sorted(maps.Keys(jobs)) {
		failures = append(failures, e.create(path, jobs[path], "runs the gate"))
	}
	result.Steps = append(result.Steps, jobSteps...)
	return errors.Join(failures...)
}
