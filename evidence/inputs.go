package evidence

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/installed"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// inputRules is this release's Inputs.Rules.
const inputRules = 2

// maxUntrackedRecorded bounds the untracked artifacts that a run names. With
// more, committing them costs a rerun.
const maxUntrackedRecorded = 200

// fileClockLag is how far the times of files may lag behind the clock.
const fileClockLag = 10 * time.Millisecond

// RecordedScope returns the scope whose root is Inputs.Before.
func (r *Run) RecordedScope() gitstate.Scope {
	if r.Inputs.Scope != nil {
		return *r.Inputs.Scope
	}
	return gitstate.Scope{Include: list.SortedSet(r.Definition.Inputs), Exclude: r.Inputs.Exclude, Outputs: r.Inputs.Outputs}
}

// pinInputs reads the inputs, ignored ones too, before the command can change them.
func (c *capture) pinInputs(before *gitstate.Snapshot) (err error) {
	scope := c.scope
	c.Inputs, err = before.Select(scope)
	if err != nil {
		return err
	}
	unmatched := c.Inputs.Unmatched()
	if len(unmatched) > 0 {
		return hint.Wrap(errors.New("no file matches the input pattern "+strings.Join(unmatched, ", ")), unmatchedAdvice(scope, unmatched[0]))
	}
	c.Run.Inputs = Inputs{Rules: inputRules, Exclude: scope.Exclude, Outputs: list.SortedSet(slices.Concat(scope.Outputs, scope.Generated))}
	plain, err := before.Select(c.Run.RecordedScope())
	if err != nil {
		return err
	}
	c.plainRoot = plain.Root()
	c.Run.Inputs.Built = c.digestArtifacts(before, c.extras.Built)
	c.Run.Inputs.Unpinned = c.unpinnedDirs(scope)
	return nil
}

func unmatchedAdvice(scope gitstate.Scope, pattern string) string {
	overlaps := func(patterns []string) bool {
		state, _ := pathglob.Compile(patterns) // Select has checked them
		return pathglob.Matches(state, pattern)
	}
	switch {
	case overlaps(scope.Outputs):
		return "a check's own report and artifacts are never its inputs; remove the pattern"
	case overlaps(scope.Generated):
		return "another check writes it; run that first, or name it under needs"
	default:
		return "correct or remove it; a glob skips ignored and excluded files, a literal path does not"
	}
}

// compareInputs completes Run.Inputs once the command has ended.
func (c *capture) compareInputs() error {
	after, err := c.After.Select(c.scope)
	if err != nil {
		return err
	}
	inputs := &c.Run.Inputs
	inputs.Produced = c.producedFiles(after)
	if len(inputs.Produced) > 0 {
		c.Inputs, after = without(c.Inputs, inputs.Produced), without(after, inputs.Produced)
	}
	written, touched := changedPaths(c.Inputs, after), after.Touched(c.Inputs)

	// A command may install its own dependencies, as `uv run` does. It then ran with those.
	extra, _ := pathglob.Compile(c.scope.Extra) // Select has checked them
	isInstalled := func(path string) bool { return installed.Dir(path) != "" && pathglob.Matches(extra, path) }
	if len(written) > 0 && len(list.Filter(written, isInstalled)) == len(written) {
		c.Inputs, written = after, nil
	}
	inputs.Before, inputs.After, inputs.Files = c.Inputs.Root(), after.Root(), c.Inputs.Len()
	inputs.Written, inputs.Touched = first(written), first(slices.DeleteFunc(touched, isInstalled))
	inputs.Unreadable, inputs.Hidden = first(unreadablePaths(c.Inputs, after)), hidesInputs(after)
	inputs.Unpinned = first(slices.DeleteFunc(inputs.Unpinned, c.isOutputDir))
	inputs.DiffersFromLock = c.installsThatDiffer()
	if inputs.Before != c.plainRoot || len(c.scope.Extra)+len(c.scope.Also) > 0 {
		inputs.Scope = new(c.scopeToRecord())
	}
	return nil
}

// producedFiles returns the files that count only because the command names them,
// and that it wrote. They are its outputs.
func (c *capture) producedFiles(after *gitstate.Manifest) []string {
	named := list.SortedSet(slices.Concat(selected(c.Inputs).Named(), selected(after).Named()))
	if len(named) == 0 {
		return nil
	}
	written := slices.Concat(changedPaths(c.Inputs, after), after.Touched(c.Inputs))
	return list.Filter(named, func(name string) bool { return slices.Contains(written, name) && !c.keptItsTime(name) })
}

func unreadablePaths(before, after *gitstate.Manifest) []string {
	var paths []string
	for _, file := range slices.Concat(before.Unreadable(), after.Unreadable()) {
		paths = append(paths, file.Path)
	}
	return list.SortedSet(paths)
}

// keptItsTime reports whether a file has a modification time from before the
// run, as a script has that the command only made executable.
func (c *capture) keptItsTime(name string) bool {
	info, err := os.Lstat(c.inTree(name))
	return err == nil && slices.Contains(selected(c.Inputs).Named(), name) && info.ModTime().Before(c.Run.StartedAt.Add(-fileClockLag))
}

// scopeToRecord returns a scope that chooses the files which the run pinned.
func (c *capture) scopeToRecord() gitstate.Scope {
	// The command's other words may hold a secret.
	scope := withoutNamed(c.scope)
	for _, named := range selected(c.Inputs).Named() {
		scope.Named = append(scope.Named, pathglob.Escape(named))
	}
	// Committing an artifact that git did not track must not change this scope's root.
	if len(scope.Include) == 0 && len(scope.Generated) > 0 {
		withArtifacts := scope
		withArtifacts.Generated = nil
		more, err := c.After.Select(withArtifacts)
		if err == nil && more.Len()-c.Inputs.Len() <= maxUntrackedRecorded {
			scope.Outputs = slices.Clip(scope.Outputs)
			generated, _ := pathglob.Compile(scope.Generated) // Select has checked them
			for _, change := range more.DiffFrom(c.Inputs) {
				if change.Op == gitstate.Added && pathglob.Matches(generated, change.Path) {
					scope.Outputs = append(scope.Outputs, pathglob.Escape(change.Path))
				}
			}
		}
	}
	return scope
}

func selected(m *gitstate.Manifest) *selection.Selection { return (*selection.Selection)(m) }

func without(m *gitstate.Manifest, paths []string) *gitstate.Manifest {
	return (*gitstate.Manifest)(selected(m).Without(paths))
}

func changedPaths(before, after *gitstate.Manifest) []string {
	var paths []string
	for _, change := range after.DiffFrom(before) {
		paths = append(paths, change.Path)
	}
	return paths
}

func withoutNamed(scope gitstate.Scope) gitstate.Scope {
	scope.Named, scope.Also = nil, slices.Clone(scope.Also)
	for i, other := range scope.Also {
		scope.Also[i] = withoutNamed(other)
	}
	return scope
}

// installsThatDiffer returns the directories of installed dependencies, among
// the extra inputs, that do not match their lock file.
func (c *capture) installsThatDiffer() []string {
	var dirs []string
	for _, pattern := range c.scope.Extra {
		dirs = append(dirs, installed.Dir(pattern))
	}
	return slices.DeleteFunc(list.SortedSet(dirs), func(dir string) bool { return dir == "" || !installed.DiffersFromLock(os.DirFS(c.tree.Root), dir) })
}
