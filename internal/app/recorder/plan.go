package recorder

import (
	"fmt"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// maxChecksNamed bounds the list of checks in an error.
const maxChecksNamed = 20

// Plan is a check that may be executed.
type Plan struct {
	Name       string
	Definition evidence.Definition
	Timeout    time.Duration
	// Parts names those of a split check to run. None means all.
	Parts []string
}

// Defined returns a check's definition: the config's, else that of its last run.
func (r *Recorder) Defined(name string) (judge.Defined, bool) {
	definitions := judge.Definitions(r.Project.Config, r.Task, name)
	if len(definitions) == 0 {
		return judge.Defined{}, false
	}
	return definitions[len(definitions)-1], true
}

// Plan returns the way to run a check by its name. A command from a record is
// taken only if this machine signed it, or if the caller trusts it.
func (r *Recorder) Plan(name string) (Plan, error) {
	defined, ok := r.Defined(name)
	if !ok {
		return Plan{}, r.NoSuchCheck(name)
	}
	if defined.From == nil {
		return Plan{Name: name, Definition: defined.Definition, Timeout: r.Project.Config.Checks[name].Timeout}, nil
	}
	key, err := r.Project.KeyID()
	if err != nil {
		return Plan{}, err
	}
	from := judge.OwnRun(r.Task, name, defined.Identity, key)
	if from == nil && !r.Present.Options.Trust {
		return Plan{}, untrusted(name, defined.Definition)
	}
	if from == nil {
		from = defined.From
	}
	if from.Run.Redacted != nil {
		problem := fmt.Sprintf("check %s cannot be run from its record, since a secret was taken out of it: `%s`", name, record.CommandLine(from.Run.Definition))
		return Plan{}, fault.New(fault.ErrInvalid, problem, "give the command again after --; better, pass the secret in a variable")
	}
	return Plan{Name: name, Definition: from.Run.Definition, Timeout: from.Run.Timeout}, nil
}

// NoSuchCheck is the error for a name that nothing defines.
func (r *Recorder) NoSuchCheck(name string) error {
	problem := fmt.Sprintf("there is no check %q in task %s or in %s", name, r.Task.Name, config.FileName)
	if names := r.Project.CheckNames(r.Task); len(names) > 0 {
		problem += " (there are: " + report.Command(list.First(names, maxChecksNamed)).String() + ")"
	}
	return fault.New(fault.ErrNotFound, problem, "define it: claimpin run "+name+" -- COMMAND")
}

func untrusted(name string, definition evidence.Definition) error {
	problem := fmt.Sprintf("check %s was recorded by another machine, and would run `%s`", name, record.CommandLine(definition))
	for _, tool := range definition.Tools {
		problem += fmt.Sprintf(" and `%s`", tool)
	}
	return fault.New(fault.ErrUntrusted, problem, "if you want that, add --trust")
}
