package judge

import (
	"path/filepath"

	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// inputWarnings name what a run depends on and does not pin.
func (cj *checkJudge) inputWarnings(r *record.Record) []report.Warning {
	var warnings []report.Warning
	warn := func(kind report.WarningKind, detail string) {
		warnings = append(warnings, report.Warning{Kind: kind, Detail: detail})
	}
	pinDirs := "name what it reads with --input"
	if cj.defined.From == nil {
		pinDirs = "list what it reads under extra_inputs"
	}
	switch dirs := r.Run.Inputs.Unpinned; {
	case len(dirs) > 0:
		warn(report.WarnUnpinned, "the files in "+firstFew(dirs)+" are ignored or left out, so no edit there makes the check stale; "+pinDirs)
	case r.Run.Inputs.Files == 0:
		warn(report.WarnUnpinned, "the check has no input file, so no edit makes it stale; "+pinDirs)
	}
	match := cj.matchInputs(r)
	if match.same && len(match.unpinned) > 0 {
		warn(report.WarnUnpinned, "the run is from an older release, which did not pin "+firstFew(match.unpinned)+"; run the check again to pin that too")
	}
	if match.same && len(match.uninstalled) > 0 {
		warn(report.WarnNotCompared, firstFew(match.uninstalled)+" is not installed here, so the lock file stands for what the run had there")
	}
	for _, other := range r.Run.OtherCheckouts {
		warn(report.WarnOtherCheckout, other.Through+" leads to the worktree "+other.Root+", so the run may have tested the code there")
	}
	if detail := cj.otherProgram(r); detail != "" {
		warn(report.WarnOtherProgram, detail)
	}
	return warnings
}

// otherProgram says how the command's name now resolves, if not to the program
// that ran. Only a shell on the machine that ran it has a PATH worth comparing.
func (cj *checkJudge) otherProgram(r *record.Record) string {
	ran := r.Run.Executable
	if ran == nil || cj.justRun || cj.SkipEnvironment || !r.SignedBy(cj.Key) || r.Run.Redacted != nil || !cj.sameDefinition(r.Run) {
		return ""
	}
	switch now, same := cj.Present.Program(cj.defined.Definition, ran.Path); {
	case same:
		return ""
	case now == "":
		return "the run started " + ran.Path + ", and " + filepath.Base(ran.Path) + " is no longer found"
	default:
		return "the run started " + ran.Path + ", and the command would now start " + now
	}
}
