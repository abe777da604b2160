package task

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
)

// define checks a definition that a caller gave for a name, and makes its paths
// relative to the root.
func (op *operation) define(name string, d evidence.Definition) (evidence.Definition, error) {
	if _, configured := op.Project.Config.Checks[name]; configured {
		return d, fault.New(fault.ErrIDInUse, fmt.Sprintf("check %s is defined in %s, so it cannot be given another command", name, config.FileName),
			"run it as it is with `claimpin run "+name+"`, or choose another name")
	}
	if err := op.checkID(name, record.KindRun); err != nil {
		return d, err
	}
	for _, variable := range d.Env {
		if variableName, _, hasValue := strings.Cut(variable, "="); variable == "" || hasValue {
			return d, fault.New(fault.ErrInvalid, fmt.Sprintf("the variable %s is pinned by its name, without a value", variableName),
				"set the value in the shell, before claimpin, and give --env only the name")
		}
	}
	var errs [5]error
	d.Dir, errs[0] = op.Project.Path(cmp.Or(d.Dir, "."))
	d.Inputs, errs[1] = list.Convert(d.Inputs, op.Project.Glob)
	d.Exclude, errs[2] = list.Convert(d.Exclude, op.Project.Glob)
	d.Artifacts, errs[3] = list.Convert(d.Artifacts, op.outputGlob)
	if d.Report != "" {
		d.Report, errs[4] = op.outputGlob(d.Report)
	}
	return d, cmp.Or(errs[:]...)
}

// outputGlob refuses the whole tree, which would leave the check without inputs.
func (op *operation) outputGlob(typed string) (string, error) {
	pattern, err := op.Project.Glob(typed)
	if pattern == "**" {
		err = fault.New(fault.ErrInvalid, fmt.Sprintf("%q is the whole work tree, and cannot be a report or an artifact", typed),
			"name the file or directory that the command writes")
	}
	return pattern, err
}
