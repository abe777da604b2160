package crosscheck

import (
	"context"
	"errors"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
)

// Base is the commit that holds the old files.
type Base struct {
	Commit string
	// Default says that it is the default base, or the gate's.
	Default bool
}

// chooseBase returns where HEAD left the named commit or, without a name, the default branch.
func chooseBase(ctx context.Context, rec *recorder.Recorder, check, name string) (Base, error) {
	tree := rec.Project.Tree
	if tree.GitDir == "" {
		return Base{}, hint.Wrap(errors.New("a crosscheck compares with a commit, and this is not a git repository"), "commit the old code with git first")
	}
	usual, err := baseline.Default(ctx, tree.Root)
	switch {
	case name != "":
		return namedBase(ctx, tree.Root, name, usual.Commit)
	case err != nil:
		return Base{}, err
	case usual.OnBranch:
		return Base{Commit: keptBase(ctx, rec, check, usual.Commit), Default: true}, nil
	default:
		return Base{Commit: usual.Commit, Default: true}, nil
	}
}

// namedBase takes the named commit for the default base where there is no other.
func namedBase(ctx context.Context, root, name, defaultCommit string) (Base, error) {
	named, err := baseline.Open(ctx, root, name)
	if err != nil {
		return Base{}, err
	}
	defer named.Close()
	return Base{Commit: named.Fork.Commit, Default: defaultCommit == "" || named.Fork.Commit == defaultCommit}, nil
}

// keptBase is for the default branch, where each commit moves the base. The last
// crosscheck's base stays while that one fails or is current, so that a commit
// neither hides a finding nor undoes a result.
func keptBase(ctx context.Context, rec *recorder.Recorder, check, head string) string {
	j, err := rec.Present.Judge()
	if err != nil {
		return head
	}
	for _, r := range slices.Backward(rec.Task.Undropped(record.KindCrosscheck, record.CrosscheckPrefix+check)) {
		c := r.Crosscheck
		if !c.Base.Default {
			continue
		}
		judged := j.Crosscheck(rec.Task, r)
		if c.Base.Commit == head || !judged.Fails && !judged.Current {
			break
		}
		earlier, err := baseline.Open(ctx, rec.Project.Tree.Root, c.Base.Commit)
		if err != nil {
			break // the commit is gone
		}
		earlier.Close()
		return earlier.Fork.Commit
	}
	return head
}

// changedFiles lists the inputs at which the work tree is not the base.
func changedFiles(base *baseline.Base, dirty []gitstate.DirtyFile, inputs *gitstate.Manifest) []cross.File {
	var files []cross.File
	for _, d := range base.Differences(dirty) {
		if d.Among(inputs) {
			files = append(files, cross.File{Path: d.Path, Added: !base.Tip.Has(d.Path), Deleted: d.How == gitstate.Deleted, Submodule: d.Submodule})
		}
	}
	return files
}

// BaseInputs identifies a check's inputs as a commit has them.
func BaseInputs(commit *baseline.Tree, inputs *gitstate.Manifest) gitstate.Digest {
	return gitstate.Digest(commit.Digest(inputs.Covers))
}

// describe lists changed files for the progress log.
func describe(files []cross.File) string {
	const most = 10
	if len(files) == 0 {
		return "none"
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return plain.Some(paths, most)
}
