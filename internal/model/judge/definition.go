package judge

import (
	"maps"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/signing"
)

// Defined is a check's present definition and where it comes from.
type Defined struct {
	evidence.Definition
	Identity evidence.Identity
	// From is the run that defines the check, or nil where the config does.
	From *record.Record
}

// Definitions returns a check's present definition: that in the config, else
// that of the task's newest run. There are several where concurrent runs
// disagree, and none for a check that does not exist.
func Definitions(c *config.Config, task *ledger.Task, name string) []Defined {
	if check, ok := c.Checks[name]; ok {
		definition := check.Definition()
		return []Defined{{Definition: definition, Identity: definition.Identity()}}
	}
	var all []Defined
	for _, r := range task.Latest(record.KindRun, name) {
		identity := r.Run.Identity()
		if !slices.ContainsFunc(all, func(d Defined) bool { return d.Identity == identity }) {
			all = append(all, Defined{Definition: r.Run.Definition, Identity: identity, From: r})
		}
	}
	return all
}

func (cj *checkJudge) sameDefinition(run *evidence.Run) bool {
	return run.Identity() == cj.defined.Identity
}

func subset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(s string) bool { return !slices.Contains(whole, s) })
}

// Settings returns all of a definition but its command, by config key.
func Settings(d evidence.Definition) map[string][]string {
	return map[string][]string{
		"inputs": d.Inputs, "exclude": d.Exclude, "env": d.Env, "tools": d.Tools, "report": {d.Report}, "artifacts": d.Artifacts,
		"cache": {string(d.Cache)}, "needs": d.Needs, "extra_inputs": d.ExtraInputs, "split": {string(d.Split)},
	}
}

// difference says in words how two definitions differ.
func difference(old, now evidence.Definition) string {
	var parts []string
	if record.CommandLine(old) != record.CommandLine(now) || old.Shell != now.Shell {
		parts = append(parts, "the command `"+record.CommandLine(old)+"` is now `"+record.CommandLine(now)+"`")
	}
	before, after := Settings(old), Settings(now)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if !subset(before[key], after[key]) || !subset(after[key], before[key]) {
			parts = append(parts, key+" went from ["+strings.Join(before[key], " ")+"] to ["+strings.Join(after[key], " ")+"]")
		}
	}
	if len(parts) == 0 {
		return "it differs from what was run"
	}
	return strings.Join(parts, "; ")
}

// OwnRun returns a run of that definition which the key signed, or nil. Only
// the command in such a record may be executed unasked.
func OwnRun(task *ledger.Task, name string, identity evidence.Identity, key signing.KeyID) *record.Record {
	for _, r := range slices.Backward(task.RecordsOf(record.KindRun, name)) {
		if r.SignedBy(key) && r.Run.Identity() == identity {
			return r
		}
	}
	return nil
}
