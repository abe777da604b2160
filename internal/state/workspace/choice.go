package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/tree/git"
)

const (
	defaultTask = "default"
	maxTaskName = 255
)

// Origin says why a task is the current one.
type Origin string

// The origins of the current task, in the order in which they are tried.
const (
	ByFlag     Origin = "flag"
	ByVariable Origin = "variable"
	ByUse      Origin = "use"
	ByBranch   Origin = "branch"
	ByFollow   Origin = "continued"
	ByDefault  Origin = "default"
)

// Choice is the current task.
type Choice struct {
	Name   string
	Origin Origin
}

// CheckTaskName refuses a name that could not be typed or printed.
func CheckTaskName(name string) error {
	if name == "" || len(name) > maxTaskName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return hint.Wrap(fmt.Errorf("%q is no name for a task", name), fmt.Sprintf("use printable text of at most %d bytes", maxTaskName))
	}
	return nil
}

// Choice returns the current task. It stays the same for the life of w.
func (w *Workspace) Choice(ctx context.Context) (Choice, error) {
	if w.task == nil {
		choice, err := w.choose(ctx)
		if err = cmp.Or(err, CheckTaskName(choice.Name)); err != nil {
			return Choice{}, err
		}
		w.task = &choice
	}
	return *w.task, nil
}

func (w *Workspace) choose(ctx context.Context) (Choice, error) {
	if w.Task != "" {
		return Choice{w.Task, ByFlag}, nil
	}
	if name := strings.TrimSpace(os.Getenv("CLAIMPIN_TASK")); name != "" {
		return Choice{name, ByVariable}, nil
	}
	state, stateErr := w.readState()
	head, headErr := w.Tree.Head()
	if err := errors.Join(stateErr, headErr); err != nil {
		return Choice{}, err
	}
	branch := strings.ToValidUTF8(head.Branch, "?")
	switch {
	case state.Bound != "":
		return Choice{state.Bound, ByUse}, nil
	case branch == "" && state.Last.Task != "" && head.Commit != "":
		return Choice{w.detachedTask(ctx, state), ByFollow}, nil
	case state.Continues[branch] != "":
		return Choice{state.Continues[branch], ByFollow}, nil
	case branch != "" && w.Store.HasTask(branch):
		return Choice{branch, ByBranch}, nil
	case branch != "" && w.tookAlong(ctx, branch, state.Last):
		return Choice{state.Last.Task, ByFollow}, nil
	}
	if name := w.newlyExported(ctx); name != "" {
		return Choice{name, ByFollow}, nil
	}
	if branch != "" {
		return Choice{branch, ByBranch}, nil
	}
	return Choice{defaultTask, ByDefault}, nil
}

// detachedTask returns the task of the branch that HEAD left, if the worktree
// went there after its last record; else the task of that record.
func (w *Workspace) detachedTask(ctx context.Context, s state) string {
	if s.Last.Branch == "" {
		return s.Last.Task
	}
	left, err := os.ReadFile(filepath.Join(w.Tree.GitDir, "rebase-merge", "head-name"))
	if err != nil {
		left, _ = git.Output(ctx, w.Tree.Root, "rev-parse", "--symbolic-full-name", "@{-1}")
	}
	branch, isBranch := strings.CutPrefix(strings.TrimSpace(string(left)), "refs/heads/")
	if task := cmp.Or(s.Continues[branch], branch); isBranch && branch != s.Last.Branch && w.Store.HasTask(task) {
		return task
	}
	return s.Last.Task
}

// tookAlong reports whether the branch was made while the last record's
// uncommitted work was in the tree, or is that record's branch renamed.
func (w *Workspace) tookAlong(ctx context.Context, branch string, last lastRecord) bool {
	if last.Commit == "" || last.Branch == branch {
		return false
	}
	out, _ := git.Output(ctx, w.Tree.Root, "reflog", "show", "--format=%H %gs", "refs/heads/"+branch, "--")
	if strings.Contains(string(out), " Branch: renamed refs/heads/"+last.Branch+" to refs/heads/"+branch+"\n") {
		return true
	}
	entries := strings.Split(strings.TrimSpace(string(out)), "\n")
	// The branch that a repository began with was not made from anything.
	start, how, _ := strings.Cut(entries[len(entries)-1], " ")
	return last.Dirty && start == last.Commit && !strings.HasPrefix(how, "commit (initial)") && !strings.HasPrefix(how, "clone:")
}

// newlyExported returns the one open task with an export that the remote's
// default branch lacks.
func (w *Workspace) newlyExported(ctx context.Context) string {
	exported := w.Store.Exported()
	if len(exported) == 0 || w.Tree.GitDir == "" {
		return ""
	}
	refs, _ := git.Output(ctx, w.Tree.Root, "for-each-ref", "--format=%(refname)", "refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master")
	candidates := strings.Fields(string(refs))
	if len(candidates) == 0 {
		return ""
	}
	base := candidates[max(0, slices.IndexFunc(candidates, func(ref string) bool { return strings.HasPrefix(ref, "refs/remotes/origin/") }))]
	old, err := git.Output(ctx, w.Tree.Root, "ls-tree", "-z", "--name-only", base, store.TreeDir+"/")
	if err != nil {
		return ""
	}
	for name := range strings.SplitSeq(string(old), "\x00") {
		delete(exported, path.Base(name))
	}
	tasks := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(exported))), func(task string) bool {
		return len(w.Store.Task(task).SinceClose) == 0
	})
	if len(tasks) != 1 {
		return ""
	}
	return tasks[0]
}
