package record

import (
	"github.com/claimpin/claimpin/evidence"
)

// Version ends a record's predicate type. A reader refuses a version that it
// does not know, and ignores an unknown field in one that it does.
type Version string

// The versions that this release reads and writes.
const (
	V1 Version = "v1"
	V2 Version = "v2"
)

// Version returns the lowest version whose readers judge the record correctly.
// A field needs V2 if a reader that ignores it could pass what should not pass.
// A field that only informs, or only adds a warning, does not.
func (r *Record) Version() Version {
	var needsV2 bool
	switch r.Kind() {
	case KindRun:
		needsV2 = runNeedsV2(r.Run)
	case KindClaim:
		needsV2 = len(r.Claim.Tests) > 0 || len(r.Claim.AbandonedTests) > 0 || r.Claim.FailsBefore
	case KindTodo, KindRequire, KindDrop, KindEffect, KindCheckpoint, KindClose:
	default:
		needsV2 = true // version 1 has no such kind
	}
	if needsV2 {
		return V2
	}
	return V1
}

func runNeedsV2(run *evidence.Run) bool {
	// A reader of version 1 knows only these keys, and would take the run for
	// one of a definition without the others.
	d := run.Definition
	known := evidence.Definition{
		Command: d.Command, Shell: d.Shell, Dir: d.Dir, Inputs: d.Inputs, Exclude: d.Exclude,
		Env: d.Env, Tools: d.Tools, Report: d.Report, Artifacts: d.Artifacts,
	}
	if run.Replayed() {
		return true // it would take the replay for a pass
	}
	// It would also choose fewer inputs, and borrow a run of another worktree's code.
	return known.Identity() != d.Identity() || run.Inputs.Scope != nil || len(run.OtherCheckouts) > 0
}
