package judge

import (
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/installed"
)

// Files is the part of a Present that answers for the work tree's files.
type Files interface {
	// Content identifies the files in a scope.
	Content(gitstate.Scope) Content
	// Changes names how the files in a scope differ from an earlier Content.Root.
	Changes(scope gitstate.Scope, since gitstate.Digest) []gitstate.Change
	// Covers reports whether a file, which may be deleted, belongs to a scope.
	Covers(scope gitstate.Scope, path string) bool
	// Beyond lists the files that are in a scope and not in another.
	Beyond(scope, other gitstate.Scope) []string
	// ChangedSince compares files that a run did not pin with what else its
	// record says of them. Those in neither list are as they were.
	ChangedSince(run *record.Record, paths []string) (changed, unknown []string)
	// RecentPasses returns passing runs of a check in any task, newest first. No
	// verdict may rest on them.
	RecentPasses(check string) []*record.Record
}

// Content is the identity of some files.
type Content struct {
	// Root is empty where Err is set.
	Root       gitstate.Digest
	Files      int
	Unreadable []gitstate.Unreadable
	Err        error
}

// Scope returns the inputs of a check with that definition.
func (j *Judge) Scope(d evidence.Definition) gitstate.Scope {
	if j.project == nil {
		j.project = inputs.NewProject(j.Config)
	}
	return j.project.Of(d)
}

// inputMatch says whether a run's inputs are the present ones, and with which limits.
type inputMatch struct {
	same bool
	// unpinned are inputs that a run of the first release left out, where it
	// cannot be told whether they have changed.
	unpinned []string
	// uninstalled are directories of dependencies that the run had, and this checkout lacks.
	uninstalled []string
}

func (cj *checkJudge) sameInputs(r *record.Record) bool { return cj.matchInputs(r).same }

func (cj *checkJudge) matchInputs(r *record.Record) inputMatch {
	if cj.split != nil {
		return cj.matchPartInputs(r)
	}
	now := cj.Present.Content(cj.scope)
	if now.Err != nil || r.Run.Inputs.Before == now.Root {
		return inputMatch{same: now.Err == nil}
	}
	recorded := r.Run.RecordedScope()
	if !slices.Equal(recorded.Include, cj.scope.Include) {
		return inputMatch{}
	}
	if cj.Present.Content(recorded).Root != r.Run.Inputs.Before {
		return cj.matchWithoutBuilding(r)
	}
	// Nothing that the run pinned has changed, so a new exclude costs no rerun.
	// But more files may count now.
	if !cj.sameDefinition(r.Run) || cj.excludesLess(r.Run) {
		return inputMatch{}
	}
	changed, unknown := cj.Present.ChangedSince(r, cj.unpinnedBy(r.Run))
	return inputMatch{same: len(changed) == 0, unpinned: unknown}
}

// unpinnedBy returns the files that are inputs now, and that the run's scope leaves out.
func (cj *checkJudge) unpinnedBy(run *evidence.Run) []string {
	return list.Filter(cj.Present.Beyond(cj.scope, run.RecordedScope()), func(path string) bool {
		return !slices.Contains(run.Inputs.Produced, path)
	})
}

// excludesLess reports whether the config has lost an exclude, a report or an
// artifact since the run.
func (cj *checkJudge) excludesLess(run *evidence.Run) bool {
	return !subset(run.Inputs.Exclude, cj.scope.Exclude) || !subset(run.Inputs.Outputs, slices.Concat(cj.scope.Outputs, cj.scope.Generated))
}

// matchWithoutBuilding lets a run count in a fresh checkout, which has neither
// the installed dependencies nor the artifacts of the needed checks. Both
// follow from files that the run pins: the lock file, and those checks' inputs.
func (cj *checkJudge) matchWithoutBuilding(r *record.Record) inputMatch {
	madeHere := r.Stored && r.SignedBy(cj.Key)
	if len(cj.scope.Extra) == 0 || madeHere && !cj.Policy.SkipArtifacts || !cj.sameDefinition(r.Run) {
		return inputMatch{}
	}
	var uninstalled []string
	changes := cj.changes(cj.scope, r)
	for _, change := range changes {
		switch dir := installed.Dir(change.Path); {
		case change.Op != gitstate.Deleted:
			return inputMatch{}
		case cj.Policy.SkipArtifacts && cj.isVerifiedArtifact(r.Run, change.Path):
		case dir != "" && !madeHere && !slices.Contains(r.Run.Inputs.DiffersFromLock, dir) && cj.lacksInstall(dir, change):
			uninstalled = append(uninstalled, dir)
		default:
			return inputMatch{}
		}
	}
	return inputMatch{same: len(changes) > 0, uninstalled: list.Distinct(uninstalled)}
}

// lacksInstall reports whether what was deleted is an extra input in a directory
// of dependencies, and none of them is left there.
func (cj *checkJudge) lacksInstall(dir string, deleted gitstate.Change) bool {
	markers := gitstate.Scope{Exclude: []string{"**"}, Extra: list.Filter(cj.defined.ExtraInputs, func(pattern string) bool { return installed.Dir(pattern) == dir })}
	for _, need := range cj.scope.Also {
		markers.Extra = append(markers.Extra, list.Filter(need.Extra, func(pattern string) bool { return installed.Dir(pattern) == dir })...)
	}
	now := cj.Present.Content(markers)
	return len(markers.Extra) > 0 && now.Err == nil && now.Files == 0 && (deleted.Dir || cj.Present.Covers(markers, deleted.Path))
}

// isVerifiedArtifact reports whether path lay in an artifact that the run found
// just as a verified run of a needed check left it.
func (cj *checkJudge) isVerifiedArtifact(run *evidence.Run, path string) bool {
	at := slices.IndexFunc(run.Inputs.Built, func(built evidence.Artifact) bool { return built.Digest != "" && within(path, built.Path) })
	// Only a configured check's needs are known to have no cycle.
	if at < 0 || cj.defined.From != nil {
		return false
	}
	return slices.ContainsFunc(inputs.Needs(cj.Config, cj.defined.Definition), func(need string) bool {
		return slices.ContainsFunc(cj.VerifyingRuns(need), func(r *record.Record) bool { return slices.Contains(r.Run.Artifacts, run.Inputs.Built[at]) })
	})
}
